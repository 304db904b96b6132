"""A core's ports over time, as a VCD file."""

import io

import numpy as np
from numpy.typing import NDArray
from vcd import VCDWriter

from ..engines.core import Ports

# As in bench.cpp. `port` counts the inputs, without the clock, and then the outputs.
CHANGE = np.dtype([("cycle", "<u8"), ("port", "<u8"), ("value", "<u8")])
PERIOD_NS = 10


def vcd_of(module: str, changes: NDArray[np.void]) -> bytes:
    """The period is arbitrary. Each value is the one that the next rising edge finds."""
    ports, text = Ports(), io.StringIO()
    with VCDWriter(text, timescale="1 ns", date="") as writer:
        clock, *others = (
            writer.register_var(module, port.name, "wire", len(port), init=0)
            for port in (*ports.inputs, *ports.outputs)
        )
        reached = 0
        for cycle, port, value in changes.tolist():
            for passed in range(reached, cycle):
                writer.change(clock, passed * PERIOD_NS + PERIOD_NS // 2, 0)
                writer.change(clock, (passed + 1) * PERIOD_NS, 1)
            reached = cycle
            writer.change(others[port], cycle * PERIOD_NS, value)
    return text.getvalue().encode()
