"""Cores other than the one that the `core` fixture gives."""

from qtesla_hw.flow.build import build
from qtesla_hw.flow.simulator import Simulator
from qtesla_hw.flow.tools import default_cache
from qtesla_hw.flow.verilog import verilog_of


def simulator(design):
    return Simulator(build(verilog_of(design, default_cache()), default_cache()))
