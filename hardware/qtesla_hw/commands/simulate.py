"""`qtesla-hw simulate`: makes a key, signs and verifies on a simulated core."""

from dataclasses import dataclass
from pathlib import Path

from ..design import Design
from ..flow.build import build
from ..flow.simulator import Outcome, Simulator
from ..flow.tools import ToolError
from ..flow.verilog import verilog_of
from ..flow.waveform import vcd_of
from ..interface import MEANINGS, Status
from .files import make_folder, save

SEED_BYTES = 32


@dataclass(frozen=True)
class Job:
    """The core makes whichever of the keys and the signature it needs and is not given."""

    message: bytes
    seed: bytes
    randomness: bytes
    secret_key: bytes | None
    public_key: bytes | None
    signature: bytes | None


def simulate(
    design: Design, job: Job, prefix: Path | None, waveform: Path | None, force: bool, cache: Path
) -> int:
    for path in filter(None, (prefix, waveform)):
        make_folder(path.parent)
    with Simulator(build(verilog_of(design, cache), cache), bool(waveform)) as core:
        made, lines, accepted = _run(core, job)
        files = {Path(f"{prefix}.{suffix}"): contents for suffix, contents in made.items()}
        if waveform:
            files[waveform] = vcd_of(design.name, core.changes())
    # The ports carry the secret key.
    secret = [Path(f"{prefix}.key"), *([waveform] if waveform and job.signature is None else [])]
    save(files, force, secret)
    print(f"{design.params.name}, {design.point.name}: {design.name}", *lines, sep="\n")
    return 0 if accepted else 1


def _run(core: Simulator, job: Job) -> tuple[dict[str, bytes], list[str], bool]:
    """What it made by suffix, a line for each operation, and whether no signature was refused."""
    secret_key, public_key, signature = job.secret_key, job.public_key, job.signature
    made, lines = {}, []
    if signature is None:
        if secret_key is None or len(secret_key) == SEED_BYTES:
            keys = _finished("keygen", core.keygen(secret_key or job.seed))
            lines.append(f"keygen {keys.cycles:9} cycles")
            if secret_key is None:
                made["pub"], made["key"] = keys.packets
            public_key, secret_key = public_key or keys.packets[0], keys.packets[1]
        signed = _finished("sign", core.sign(secret_key, job.randomness, job.message))
        lines.append(f"sign   {signed.cycles:9} cycles, accepted at attempt {signed.attempts}")
        made["sig"] = signature = signed.packets[0]
    if public_key is None:
        return made, lines, True

    verified = core.verify(public_key, signature, job.message)
    # The key's length was checked, so a wrong one is the signature's.
    is_malformed = verified.status in (Status.SHORT_PACKET, Status.LONG_PACKET)
    accepted = not is_malformed and _finished("verify", verified).status == Status.OK
    verdict = "valid" if accepted else "INVALID" + ": its length is wrong" * is_malformed
    return made, [*lines, f"verify {verified.cycles:9} cycles, signature {verdict}"], accepted


def _finished(operation: str, outcome: Outcome) -> Outcome:
    if outcome.status is None:
        raise ToolError(f"{operation} had not ended after {outcome.cycles} cycles")
    if outcome.error:
        raise ToolError(f"{operation} failed: {MEANINGS[outcome.status]}")
    return outcome
