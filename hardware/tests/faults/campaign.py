"""Runs a core or a wrapper with one bit of its state flipped."""

import ctypes as c
import re
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np

from qtesla_hw.bus import files
from qtesla_hw.bus.registers import STREAM
from qtesla_hw.flow.build import build
from qtesla_hw.flow.simulator import beats_of
from qtesla_hw.flow.tools import default_cache
from qtesla_hw.flow.verilog import verilog_of

HERE = Path(__file__).parent
FLIP = np.dtype([("store", "u8"), ("bit", "u8"), ("cycle", "u8")])
NAME = r"(\\\S+|\w+)"
REG = re.compile(rf"^  reg ((?:signed )?(?:\[\d+:0\] )?){NAME}( +\[\d+:\d+\])? *(=.*)?;", re.M)
CLOCKED = re.compile(rf"^ +{NAME}(?= +<= )", re.M)
PUBLIC, OWN = "/* verilator public_flat_rd */", "_stored"
POINTER, COUNT = c.c_void_p, c.c_uint64


class Ending(IntEnum):
    VALID = 0
    SAME = 1  # As without the flip.
    OTHER_STATUS = 2
    STALLED = 3


@dataclass(frozen=True)
class Store:
    """A register or a memory."""

    index: int
    name: str  # As Yosys has it after flattening.
    width: int
    rows: int


class Message(c.Structure):
    _fields_ = (("bytes", c.c_char_p), ("length", c.c_size_t))


def exposed(verilog):
    """Has Verilator keep and list every register and memory. Other `reg`s are only wires.

    Each register gets a new name, behind a wire with its old one. Verilator would otherwise list a
    copy of any register that is also a port, and a flip of that copy would change nothing.
    """

    def expose(module):
        clocked = set(CLOCKED.findall(module[0]))

        def declare(reg):
            shape, name, rows, start = reg.groups("")
            if rows:
                return f"  reg {shape}{name}{rows} {PUBLIC};"
            if name not in clocked:
                return reg[0]
            own = f"{name}{OWN} "
            return f"  reg {shape}{own}{PUBLIC}{start}; wire {shape}{name} ; assign {name} = {own};"

        return CLOCKED.sub(lambda name: name[0] + OWN, REG.sub(declare, module[0]))

    return re.sub(r"^module .*?^endmodule", expose, verilog, flags=re.M | re.S)


def compiled(verilog, bench, top):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "bench.cpp")
        source.write_text((HERE / "flips.h").read_text() + bench)
        return c.CDLL(str(build(verilog, default_cache(), source, top).absolute()))


def call(library, name, result, *arguments):
    function = getattr(library, name)
    function.restype = result
    return function(*arguments)


@contextmanager
def opened(library):
    model = POINTER(call(library, "model_open", POINTER))
    yield model
    call(library, "model_close", None, model)


def stores_of(library):
    with opened(library) as model:
        lines = call(library, "model_stores", c.c_char_p, model).decode().splitlines()
    return [
        Store(
            index, name.split(".", 2)[2].replace("\\", "").removesuffix(OWN), int(width), int(rows)
        )
        for index, (name, width, rows) in enumerate(map(str.split, lines))
    ]


class AtPorts:
    def __init__(self, design):
        self.verilog = verilog_of(design, default_cache())
        bench = (HERE / "ports.cpp").read_text()
        self.library = compiled(exposed(self.verilog), bench, design.name)
        self.stores = stores_of(self.library)

    def endings(self, valid, request, flips_within):
        """`flips_within` gets the request's cycles. Returns its flips, and how each trial ended.

        Before each trial the core has accepted `valid`, and still says so.
        """

        def span(array):
            return POINTER(array.ctypes.data), COUNT(len(array))

        earlier, beats = beats_of(*valid), beats_of(*request)
        with opened(self.library) as model:

            def run(flips):
                endings = np.zeros(len(flips), "u1")
                arguments = (*span(beats), *span(flips), span(endings)[0])
                return call(self.library, "ports_trials", COUNT, model, *arguments), endings

            assert call(self.library, "ports_prepare", c.c_bool, model, *span(earlier))
            flips = np.array(flips_within(run(np.array([], FLIP))[0]), FLIP)
            return flips, run(flips)[1]


class Driver:
    """Only the wrapper's own registers can be flipped."""

    def __init__(self, design, bus):
        header, source = files.driver(design, bus).values()
        driver = source.replace(f'#include "{design.name}.h"', header)
        verilog = verilog_of(design, default_cache()) + exposed(files.wrapper_verilog(design, bus))
        parts = {"driver": driver, "has_streams": int(bus is STREAM)}
        bench = files.filled(HERE / "driver.cpp", design, bus, **parts)
        self.name, self.library = design.name, compiled(verilog, bench, bus.wrapper_name(design))
        self.stores = stores_of(self.library)

    @contextmanager
    def session(self, most_polls=1_000_000):
        """Gives the driver's `base`, for this thread."""
        with opened(self.library) as model:
            base = POINTER(call(self.library, "driver_open", POINTER, model, COUNT(most_polls)))
            yield base
            call(self.library, "driver_close", None, base)

    def pause(self, base, cycles):
        """From now on, that many cycles pass before each access to a register."""
        call(self.library, "driver_pause", None, base, COUNT(cycles))

    def run(self, operation, *arguments):
        return call(self.library, f"{self.name}_{operation}", c.c_int, *arguments)

    def trial(self, base, request, flip=None):
        """The result of a verification that leaves no trace, and its cycles."""
        key, signature, message = request
        cycles, flips = COUNT(), flip and np.array([flip], FLIP).tobytes()
        arguments = (key, signature, message_of(message), flips, c.byref(cycles))
        return call(self.library, "driver_trial", c.c_int, base, *arguments), cycles.value


def message_of(data):
    return c.byref(Message(data, len(data)))
