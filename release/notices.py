"""Prints the licences of the crates and C runtimes that the artefacts contain."""

import csv
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

SHIPPED = [f"qtesla-{name}" for name in ["cli", "c", "jni", "js", "openssl", "python"]]
# Where the linker's package keeps each runtime's licence.
RUNTIMES = {
    "musl": "lib/libc/musl/COPYRIGHT",
    "LLVM's libunwind": "lib/libunwind/LICENSE.TXT",
    "the MinGW-w64 runtime": "lib/libc/mingw/COPYING",
    "Zig's runtime": "LICENSE",
}


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def linked_crates() -> set[str]:
    """Each as `name vVERSION`."""
    with Path(__file__).with_name("platforms.tsv").open(encoding="utf-8") as table:
        targets = [
            f"--target={row['Rust target']}" for row in csv.DictReader(table, delimiter="\t")
        ]
    targets.append("--target=wasm32-unknown-unknown")
    packages = [f"--package={name}" for name in SHIPPED]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *packages, *targets)
    return {" ".join(line.split()[:2]) for line in tree.splitlines()}


def licences() -> Iterator[tuple[str, str]]:
    """A work, and one of its licence texts."""
    linked = linked_crates()
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if crate["source"] and name in linked:
            folder = Path(crate["manifest_path"]).parent
            prefixes = ("LICEN", "COPYING", "COPYRIGHT", "NOTICE")
            paths = [path for path in folder.iterdir() if path.name.upper().startswith(prefixes)]
            texts = [path.read_text(encoding="utf-8") for path in sorted(paths)]
            for text in texts or ["The package names its licence, and holds no text of it."]:
                yield f"{name} ({crate['license']})", text
    for runtime, place in RUNTIMES.items():
        yield runtime, (files("ziglang") / place).read_text(encoding="utf-8")


def main() -> None:
    works = defaultdict(list)
    for work, text in licences():
        works[text.strip()].append(work)
    sections = ["Each artefact contains some of these works. RUST.html covers Rust's library."]
    sections += ["\n".join(["=" * 79, *names, "", text]) for text, names in works.items()]
    sys.stdout.buffer.write("\n\n".join(sections).encode() + b"\n")


if __name__ == "__main__":
    main()
