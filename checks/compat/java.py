"""The Java provider's exported package, as javap shows it."""

from collections.abc import Iterator

from .tools import ROOT, output

CLASSES = ROOT / "java" / "target" / "classes" / "qtesla"


def facts() -> Iterator[str]:
    for path in CLASSES.glob("*.class"):
        for line in output("javap", "-public", path).splitlines():
            if line.strip().startswith("public"):
                yield f"{path.stem}: {line.strip(' ;{')}"
