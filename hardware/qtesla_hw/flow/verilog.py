"""A design as one Verilog file."""

import re

from amaranth.back import verilog

from ..design import Design
from ..engines.core import Core

# A RAM is wiped before use, and the tools spend long on thousands of initial zeros.
_ZEROED_MEMORY = re.compile(r"  initial begin\n(?:    \S+ ?\[\d+\] = \d+'h0+;\n)+  end\n")
# Sign extension comes out bit by bit, and Verilator would compute it so.
_REPEATED_BIT = re.compile(r"(?<=\{ )([^\s,{}]+ ?(?:\[\d+\])?)((?:, \1(?=,| \})){2,})")


def _replicated(match: re.Match[str]) -> str:
    return f"{{{match[2].count(',') + 1}{{{match[1]}}}}}"


def verilog_of(design: Design) -> str:
    core = Core(design)
    ports = [*core.inputs, *core.outputs]
    text: str = verilog.convert(
        core, name=design.name, ports=ports, emit_src=False, strip_internal_attrs=True
    )
    return _REPEATED_BIT.sub(_replicated, _ZEROED_MEMORY.sub("", text))
