"""Fails if the modules of a crate form a cycle, other than between a parent and its children."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Module = tuple[str, ...]

ROOT = Path(__file__).resolve().parents[1]
USE = re.compile(r"^ *(?:pub\S* )?use ([\w\s:{},*]+);", re.MULTILINE)
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")
INNERMOST_GROUP = re.compile(r"([\w:]*)\{([^{}]*)\}")
TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.DOTALL | re.MULTILINE)


def paths(code: str) -> Iterator[list[str]]:
    """Each path in a `use`, or elsewhere from `crate` or `super`."""
    code = re.sub(r"//.*", "", TESTS.sub("", code))
    for tree in USE.findall(code):
        flat = re.sub(r"\s+as\s+\w+|\s", "", tree)
        while "{" in flat:
            flat = INNERMOST_GROUP.sub(
                lambda group: ",".join(group[1] + item for item in group[2].split(",") if item),
                flat,
            )
        yield from (path.split("::") for path in flat.split(","))
    yield from (path.split("::") for path in INLINE_PATH.findall(USE.sub("", code)))


def find_cycle(sources: dict[Module, str]) -> list[str]:
    named = {module: list(paths(code)) for module, code in sources.items()}

    def home(module: Module, path: list[str]) -> Module:
        """The module that defines what `path` names, past any re-export."""
        first, *rest = path or [""]
        steps = {"crate": (), "super": module[:-1], "self": module}
        step = steps.get(first, (*module, first))
        if step in named:
            return home(step, rest)
        for other in named[module]:
            if other[-1] == first and (*module, other[0]) in named:
                return home(module, other)
        return module

    needs = defaultdict(set)
    for module, used in named.items():
        for target in (home(module, path) for path in used):
            # An edge counts between the two siblings under which its ends lie.
            for depth, (own, other) in enumerate(zip(module, target, strict=False), 1):
                if own != other:
                    needs["::".join(module[:depth])].add("::".join(target[:depth]))
                    break
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def read_crate(folder: Path) -> dict[Module, str]:
    sources = {}
    for file in folder.rglob("*.rs"):
        parts = file.relative_to(folder).with_suffix("").parts
        if parts[-1] not in ("tests", "testing"):
            sources[parts[:-1] if parts[-1] in ("lib", "main", "mod") else parts] = file.read_text()
    return sources


def main() -> int:
    planted: dict[Module, str] = {
        (): "pub use a::A;",
        ("a",): "use crate::{b::{self, B}};",
        ("b",): "fn f(_: crate::A) {}",
    }
    if not find_cycle(planted):
        sys.exit("the check missed a planted cycle")
    failed = False
    for folder in [*sorted(ROOT.glob("crates/*/src")), ROOT / "python/src"]:
        if cycle := find_cycle(read_crate(folder)):
            print(f"{folder.relative_to(ROOT)}: {' uses '.join(cycle)}", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
