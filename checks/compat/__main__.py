"""`make compat`. It fails unless every released fact still holds. `--record` adds today's."""

import sys
from pathlib import Path

from . import c, cli, java, python, studies

RELEASED = Path(__file__).with_name("released")
PARTS = {
    part.__name__.removeprefix("compat."): part.facts for part in (c, cli, java, python, studies)
}


def main() -> int:
    status = 0
    for part, facts in PARTS.items():
        path, today = RELEASED / f"{part}.txt", set(facts())
        released = set(path.read_text("utf-8").splitlines())
        if lost := sorted(released - today):
            print(f"{part}: these released facts no longer hold:", *lost, sep="\n  ")
            status = 1
            continue
        print(f"{part}: all {len(released)} released facts hold; {len(today - released)} are new")
        if sys.argv[1:] == ["--record"]:
            path.write_text("".join(f"{fact}\n" for fact in sorted(today)), "utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
