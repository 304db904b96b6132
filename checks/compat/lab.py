"""`qtesla-lab`: its command line, the JSON of a quick run of each command, and `run`."""

import os
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr
from io import StringIO
from tempfile import TemporaryDirectory
from unittest.mock import patch

import qtesla_lab
from qtesla_lab import cli
from qtesla_lab.studies import STUDIES
from qtesla_lab.timing import bounds, contenders

from .python import package_facts
from .shapes import accepted, json_facts, parser_facts
from .tools import ROOT

COMMANDS = [*STUDIES, "report"]


def facts() -> Iterator[str]:
    yield from package_facts("qtesla_lab", ROOT / "lab")
    yield from parser_facts("qtesla-lab", parser())
    yield from accepted("qtesla-lab", parser(), COMMANDS)
    for command in COMMANDS:
        yield from result_facts(command)


def parser() -> ArgumentParser:
    with patch.object(ArgumentParser, "parse_args", autospec=True) as parse_args:
        cli.parse([])
    found: ArgumentParser = parse_args.call_args.args[0]
    return found


def result_facts(command: str) -> list[str]:
    rsa = contenders.rsa
    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        patch.dict(os.environ, XDG_CACHE_HOME=folder),
        # A real RSA-6144 key takes many seconds, and changes no field.
        patch.object(contenders, "rsa", lambda _, message_bytes: rsa(1024, message_bytes)),
        # The facts must not depend on whether an extra is installed.
        patch.object(bounds, "has_extra_p", return_value=False),
        redirect_stderr(StringIO()),
    ):
        result = qtesla_lab.run(command, "--quick")
    return list(json_facts(f"qtesla-lab {command} --json $", result))
