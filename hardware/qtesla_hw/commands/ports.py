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
KEPT_KEY = """## A kept key

After a verification with `status` 0 or 1, the core keeps the public key, and `operation` 3 verifies
with it: send only the signature and the message. Any other ending, a keygen, a signature or `rst`
clears the key, and `operation` 3 then gives `status` 2.

While a key is kept, the wipe leaves the memories of polynomials and seeds alone. They hold no
secret then, but they do hold the last signature and the digest of its message.
"""
CONTEXT = """## The context

Each message packet starts with FIPS 204's prefix: a zero byte, a byte with the length of the
context, and the context. The core hashes the packet as it comes, so **the sender must form that
prefix**, and never take it from outside. The driver of `--bus axi-lite` does.
"""


def describe(design: Design) -> str:
    p, ports = design.params, Ports()
    rows = [
        f"| `{port.name}` | {way} | {len(port)} | {PURPOSES[port.name.rsplit('_', 1)[0]]} |"
        for way, group in (("in", ports.inputs), ("out", ports.outputs))
        for port in group
    ]
    context = "a context string" if design.has_context else "an empty context"
    mode = f"It uses FIPS 204's pure mode, with {context}." if isinstance(p, MlDsa) else ""
    options = [KEPT_KEY] * design.keeps_key + [CONTEXT] * design.has_context
    template = Path(__file__).with_name("ports.md").read_text("utf-8")
    return template.format(
        module=design.name,
        about=f"The {design.point.name} core for {p.name}. {mode or p.warning}".strip(),
        ports="\n".join(rows),
        statuses="\n".join(f"| {status:d} | {text} |" for status, text in MEANINGS.items()),
        p=p,
        options="".join(f"\n{text}" for text in options),
        wipe_cycles=wipe_cycles(design),
    )
