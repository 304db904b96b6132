"""`qtesla-hw simulate`: makes a key, signs and verifies on a simulated core."""

from pathlib import Path

from ..design import Design
from ..flow.build import build
from ..flow.simulator import Outcome, Simulator
from ..flow.tools import ToolError
from ..flow.verilog import verilog_of
from ..interface import MEANINGS, Status
from .files import make_folder, save


def simulate(
    design: Design, inputs: tuple[bytes, bytes, bytes], prefix: Path, force: bool, cache: Path
) -> int:
    seed, randomness, message = inputs
    make_folder(prefix.parent)
    with Simulator(build(verilog_of(design, cache), cache)) as core:
        keys = _finished("keygen", core.keygen(seed))
        public_key, secret_key = keys.packets
        signed = _finished("sign", core.sign(secret_key, randomness, message))
        verified = _finished("verify", core.verify(public_key, signed.packets[0], message))

    paths = [Path(f"{prefix}.{suffix}") for suffix in ("pub", "key", "sig")]
    save(dict(zip(paths, keys.packets + signed.packets, strict=True)), force, secret=[paths[1]])
    accepted = verified.status == Status.OK
    print(f"{design.params.name}, {design.point.name}")
    print(f"keygen {keys.cycles:9} cycles")
    print(f"sign   {signed.cycles:9} cycles, accepted at attempt {signed.attempts}")
    print(f"verify {verified.cycles:9} cycles, signature {'valid' if accepted else 'INVALID'}")
    return 0 if accepted else 1


def _finished(operation: str, outcome: Outcome) -> Outcome:
    if outcome.status is None:
        raise ToolError(f"{operation} had not ended after {outcome.cycles} cycles")
    if outcome.error:
        raise ToolError(f"{operation} failed: {MEANINGS[outcome.status]}")
    return outcome
