"""The page that goes with a core's Verilog."""

from pathlib import Path

from ..design import Design, MessageForm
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
SIGNING = """\
| 0, keygen | seed (32) | public key ({p.public_key_bytes}), secret key ({p.secret_key_bytes}) |
| 1, sign | secret key ({p.secret_key_bytes}), randomness (32), message ({message}) \
| signature ({p.signature_bytes}) |
"""
AGAIN = "| 3, verify again | signature ({p.signature_bytes}), message ({message}) | none |\n"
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
prefix**, and never take it from outside. The driver of `--bus` does.
"""
MU = """## External mu

Each message packet is the 64 bytes of FIPS 204's mu. Any other length is an error, and so is an
empty packet. With SHAKE256 giving 64 bytes, and one byte each for the 0 and the length:

    mu = SHAKE256(SHAKE256(public key) || 0 || the context's length || context || message)

The core cannot tell which key and message mu came from, so **compute it yourself**, and never take
it from whoever sent the signature.
"""
VERIFIER = """## Verifying only, and faults

`operation` 0 and 1 give `status` 7, `attempts` stays 0, and `m_axis` is silent.

The module holds two cores, which share no register. `done` is high only if both are done, and
`status` is 0 only if both say so. One flipped bit, in any register or memory, therefore cannot make
a forgery valid. It can give a valid signature any other `status`, or stall the core: time out, and
use `rst`. There is no defence against a fault that strikes both cores, such as a glitch of the
clock, or against one in the logic that reads the ports.

Both instances have the attribute `keep_hierarchy`. Check in your tool's report that it kept both.
"""


def describe(design: Design) -> str:
    p, ports = design.params, Ports()
    rows = [
        f"| `{port.name}` | {way} | {len(port)} | {PURPOSES[port.name.rsplit('_', 1)[0]]} |"
        for way, group in (("in", ports.inputs), ("out", ports.outputs))
        for port in group
    ]
    context, form = {
        MessageForm.PLAIN: ("an empty context", []),
        MessageForm.CONTEXT: ("a context string", [CONTEXT]),
        MessageForm.MU: ("external mu", [MU]),
    }[design.message]
    mode = f"It uses FIPS 204's pure mode, with {context}." if isinstance(p, MlDsa) else ""
    options = [VERIFIER] * design.verifies_only + [KEPT_KEY] * design.keeps_key + form
    message = 64 if design.message is MessageForm.MU else "any"
    lanes = f"{design.point.lanes} butterflies" if design.point.lanes > 1 else "one butterfly"
    kind = f"The {design.point.name} core for {p.name}, with {lanes}."
    template = Path(__file__).with_name("ports.md").read_text("utf-8")
    return template.format(
        module=design.name,
        about=f"{kind} {mode or p.warning}".strip(),
        ports="\n".join(rows),
        statuses="\n".join(f"| {status:d} | {text} |" for status, text in MEANINGS.items()),
        p=p,
        message=message,
        signing="" if design.verifies_only else SIGNING.format(p=p, message=message),
        again=AGAIN.format(p=p, message=message) * design.keeps_key,
        undefended="power analysis" + " or induced faults" * (not design.verifies_only),
        options="".join(f"\n{text}" for text in options),
        wipe_cycles=wipe_cycles(design),
    )
