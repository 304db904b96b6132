"""`qtesla-hw`: its command line, its table, and what a user's design wires up."""

import json
import re
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path
from unittest.mock import patch

from qtesla_hw import cli
from qtesla_hw.bus.files import driver, wrapper_name
from qtesla_hw.bus.wrapper import BusPorts
from qtesla_hw.commands import route
from qtesla_hw.design import DESIGNS, Design
from qtesla_hw.engines.core import Ports
from qtesla_hw.flow.routing import CELLS, Routed
from qtesla_hw.flow.synthesis import Area
from qtesla_hw.interface import Operation, Status
from qtesla_hw.study.cycles import Run, summarise
from qtesla_hw.study.sweep import Result
from qtesla_hw.study.table import csv_of

from .shapes import accepted, json_facts, parser_facts
from .tools import gcc

SHORTEST = [
    "generate",
    "simulate --message m --out k",
    "simulate --message m --pub k --sig s",
    "route",
    "boot --pub k --sig s image",
    "explore",
]


def facts() -> Iterator[str]:
    sets = {f"generate --params {design.params.name}" for design in DESIGNS}
    yield from parser_facts("qtesla-hw", cli._parser())
    yield from accepted("qtesla-hw", cli._parser(), [*SHORTEST, *sets])
    yield from (f"module {design.name}" for design in DESIGNS)
    yield from _ports("", Ports())
    yield from _ports("the wrapper's ", BusPorts())
    yield from (f"operation {code.name} = {code.value}" for code in Operation)
    yield from (f"status {code.name} = {code.value}" for code in Status)
    yield from (f"designs.csv has the column {column}" for column in _columns())
    yield from json_facts("qtesla-hw route --json $", _route_json())
    plain = next(design for design in DESIGNS if design.params.name == "ML-DSA-65")
    for design in (plain, replace(plain, keeps_key=True, has_context=True)):
        yield f"module {wrapper_name(design)}"
        yield from _driver(design)


def _ports(owner: str, ports: Ports | BusPorts) -> Iterator[str]:
    yield from (f"{owner}input {port.name}, width {len(port)}" for port in ports.inputs)
    yield from (f"{owner}output {port.name}, width {len(port)}" for port in ports.outputs)


def _driver(design: Design) -> Iterator[str]:
    """Its header has the registers' numbers too."""
    header, name = driver(design)[f"{design.name}.h"], design.name
    yield from re.findall(rf"#define {name.upper()}_\w+ .+", gcc(header, "-E", "-dM"))
    one_line = " ".join(gcc(header, "-E", "-P").split())
    yield from re.findall(rf"struct {{[^}}]*}} {name}_\w+", one_line)
    yield from re.findall(r"extern .*\)", gcc(header, "-fsyntax-only", "-aux-info", "/dev/stdout"))


def _route_json() -> object:
    """The fields do not depend on the figures, so no core is routed."""
    routed = Routed(1, dict.fromkeys(CELLS.values(), 1), 1, 1, ["net"])
    with (
        patch.object(route, "verilog_of"),
        patch.object(route, "place_and_route", return_value=routed),
        redirect_stderr(StringIO()),
        redirect_stdout(StringIO()) as printed,
    ):
        route.route(DESIGNS[0], seed=1, as_json=True, cache=Path())
    return json.loads(printed.getvalue())


def _columns() -> list[str]:
    """The heading does not depend on the figures, so no core is synthesised."""
    cycles = summarise([Run(keygen=1, draws=1, sign=1, attempts=1, verify=1, digest="")])
    result = Result(DESIGNS[0], 1, cycles, Area(1, 1, 1, 1, delay_ns=1), outputs="")
    return csv_of([result]).splitlines()[0].split(",")
