"""The `qtesla` program, from its help and from running it."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .tools import TARGET, output

PROGRAM = TARGET / "release" / "qtesla"
OTHER_SCHEMES = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "ECDSA-P-256", "ECDSA-P-384", "Ed25519"]
# The shortest form of each command, which a newly required argument would stop, and the forms
# that repeat an argument, which the help does not show.
RUNS = [
    "keygen --out a",
    "keygen --out b",
    "sign --key a.key m",
    "verify --pub a.pub m",
    "verify --pub b.pub m",
    "verify --pub a.pub absent",
    "sign --key a.key --key b.key m a.pub",
    "verify --pub a.pub --pub b.pub m a.pub",
    "inspect a.pub",
    "convert a.pub --out c.pub",
    "params",
    "kat --params qTESLA-p-I",
    "completions bash",
    "sign --key a.key --manifest list m",
    "verify --pub a.pub --manifest list",
    "verify --trusted a.pub m",
    *(f"keygen --params {scheme} --out {scheme}" for scheme in OTHER_SCHEMES),
]
JSON_RUNS = ["params", "inspect a.pub", "bench --operation verify --seconds 0.1"]
# These print an object a line. A missing file shows the fields of an error.
JSON_LINES_RUNS = [
    "sign --key a.key b.pub absent",
    "sign --key a.key --manifest other-list m",
    "verify --pub a.pub b.pub absent",
    "migrate --pub a.pub --key ML-DSA-65.key b.pub absent",
    "inspect a.pub b.pub.sig absent",
]
JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}


def facts() -> Iterator[str]:
    yield from _help([])
    with TemporaryDirectory() as name:
        folder = Path(name)

        def run(line: str) -> subprocess.CompletedProcess[bytes]:
            return subprocess.run([PROGRAM, *line.split()], cwd=folder, capture_output=True)

        (folder / "m").write_text("message")
        yield from (f"qtesla {line} exits with {run(line).returncode}" for line in RUNS)
        for line in JSON_RUNS:
            printed = json.loads(output(PROGRAM, *line.split(), "--json", folder=folder))
            yield from _fields(f"qtesla {line.split()[0]} --json $", printed)
        for line in JSON_LINES_RUNS:
            for printed in map(json.loads, run(f"{line} --json").stdout.splitlines()):
                yield from _fields(f"qtesla {line.split()[0]} --json $", printed)
    for each in json.loads(output(PROGRAM, "params", "--json")):
        yield f"qtesla params lists {each['name']}, with the identifier {each.get('oid')}"


def _help(words: list[str]) -> Iterator[str]:
    command, text = " ".join(["qtesla", *words]), output(PROGRAM, *words, "-h")
    yield command
    for section in re.findall(r"^Commands:\n((?:  .*\n)+)", text, re.M):
        for name in re.findall(r"^  (\S+)", section, re.M):
            if name != "help":
                yield from _help([*words, name])

    # An entry is a line that starts with an option or an argument, and the lines indented below it.
    for entry in re.findall(r"^(?:  [-<[]| {6}--).*(?:\n {8}.*)*", text, re.M):
        head = re.split(r"\s{2,}", entry.strip())[0]
        flags = re.findall(r"(?<![\w<[])--?[\w-]+", head)
        about = " ".join(entry.split())
        for name in flags or ["ARGUMENT"]:
            yield f"{command} {name}" + (" VALUE" if flags and "<" in head else "")
            for values in re.findall(r"\[possible values: (.*?)\]", about):
                yield from (f"{command} {name} {value}" for value in values.split(", "))
            for default in re.findall(r"\[default: (\S*)\]", about):
                yield f"{command} {name} defaults to {default}"


def _fields(path: str, value: object) -> Iterator[str]:
    """Each field of some JSON, and its type unless it is null."""
    yield path
    if isinstance(value, dict):
        for name, field in value.items():
            yield from _fields(f"{path}.{name}", field)
    elif isinstance(value, list):
        for element in value:
            yield from _fields(f"{path}[]", element)
    elif value is not None:
        yield f"{path}: {JSON_TYPES[type(value)]}"
