"""The page that goes with a core's Verilog."""

from pathlib import Path

from ..design import Design
from ..engines.core import Ports, wipe_cycles
from ..interface import MEANINGS, Status
from ..params import MlDsa

PURPOSES = {
    "clk": "the only clock; everything happens at its rising edge",
    "rst": "synchronous and active high; one cycle is enough",
    "start": "begins `operation`; ignored unless `ready`",
    "operation": "read together with `start`",
    "ready": "idle and wiped",
    "done": "the operation has ended, and its last beat has been taken",
    "status": "the result, once `done`",
    "error": f"`status` is above {Status.INVALID:d}",
    "attempts": "signing attempts, or Gaussian draws in keygen, once `done`",
    "s_axis": "AXI4-Stream, into the core",
    "m_axis": "AXI4-Stream, out of the core",
}


def describe(design: Design) -> str:
    p, ports = design.params, Ports()
    rows = [
        f"| `{port.name}` | {way} | {len(port)} | {PURPOSES[port.name.rsplit('_', 1)[0]]} |"
        for way, group in (("in", ports.inputs), ("out", ports.outputs))
        for port in group
    ]
    mode = "It uses FIPS 204's pure mode, with an empty context." if isinstance(p, MlDsa) else ""
    template = Path(__file__).with_name("ports.md").read_text("utf-8")
    return template.format(
        module=design.name,
        about=f"The {design.point.name} core for {p.name}. {mode or p.warning}".strip(),
        ports="\n".join(rows),
        statuses="\n".join(f"| {status:d} | {text} |" for status, text in MEANINGS.items()),
        p=p,
        wipe_cycles=wipe_cycles(design),
    )
