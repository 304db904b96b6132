"""`qtesla-lab` and `qtesla-hw`: their commands and flags, and what a user's design wires up."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from qtesla_hw.bus.files import driver
from qtesla_hw.bus.registers import LITE
from qtesla_hw.bus.wrapper import BusPorts
from qtesla_hw.design import PIPELINED, Design, MessageForm
from qtesla_hw.engines.core import Ports
from qtesla_hw.params import named

from .tools import gcc, output


def facts() -> Iterator[str]:
    for name in ("qtesla-lab", "qtesla-hw"):
        program = Path(sys.executable).with_name(name)
        for command in re.findall(r"^ {4}(\w+)", output(program, "--help"), re.M):
            flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", output(program, command, "--help"), re.M)
            yield from (f"{name} {command} {flag}" for flag in flags)
    for ports in (Ports(), BusPorts()):
        yield from (f"input {port.name}, width {len(port)}" for port in ports.inputs)
        yield from (f"output {port.name}, width {len(port)}" for port in ports.outputs)
    design = Design(named("ML-DSA-65"), PIPELINED, keeps_key=True, message=MessageForm.CONTEXT)
    header = driver(design, LITE)[f"{design.name}.h"]
    yield from re.findall(r"#define ML_DSA_65_\w+ .+", gcc(header, "-E", "-dM"))
    yield from re.findall(r"extern .*\)", gcc(header, "-fsyntax-only", "-aux-info", "/dev/stdout"))
