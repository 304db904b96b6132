"""Cycle counts over many inputs."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from hashlib import sha256, shake_128
from pathlib import Path
from statistics import fmean, linear_regression, stdev

from ..flow.build import BENCH, build
from ..flow.simulator import Simulator
from ..flow.tools import ToolError, cached, fingerprint
from ..interface import Status

BATCH = 50  # An interrupted sweep loses at most this many inputs.
INPUT_LABEL = "qtesla-hw input {}"


@dataclass(frozen=True)
class Run:
    """One key, one signature and its verification."""

    keygen: int
    draws: int
    sign: int
    attempts: int
    verify: int
    digest: str  # Of the public key, the secret key and the signature.


@dataclass(frozen=True)
class Cycles:
    """Means. A figure that the runs are too few to give is `None`."""

    keygen: float
    sign: float
    verify: float
    sign_standard_error: float | None
    draws: float
    attempts: float
    first_attempt: float | None  # A whole signature that needs only one.
    further_attempt: float | None


def study_input(index: int) -> tuple[bytes, bytes, bytes]:
    """A seed, randomness and a message."""
    data = shake_128(INPUT_LABEL.format(index).encode()).digest(96)
    return data[:32], data[32:64], data[64:]


def measure(verilog: str, inputs: int, cache: Path) -> list[Run]:
    def simulate(indices: range, folder: Path) -> Path:
        with Simulator(build(verilog, cache)) as core:
            batch = [asdict(_run(core, index)) for index in indices]
        (folder / "runs.json").write_text(json.dumps(batch))
        return folder / "runs.json"

    name = fingerprint(verilog, BENCH.read_text(), INPUT_LABEL)
    runs: list[Run] = []
    for first in range(0, inputs, BATCH):
        indices = range(inputs)[first : first + BATCH]
        path = cache / f"cycles-{name}-{indices.start}-{indices.stop}.json"
        batch = json.loads(cached(path, partial(simulate, indices)).read_text())
        runs += [Run(**fields) for fields in batch]
    return runs


def _run(core: Simulator, index: int) -> Run:
    seed, randomness, message = study_input(index)
    keys = core.keygen(seed)
    if keys.status == Status.OK:
        signed = core.sign(keys.packets[1], randomness, message)
        if signed.status == Status.OK:
            verified = core.verify(keys.packets[0], signed.packets[0], message)
            if verified.status == Status.OK:
                digest = sha256(b"".join(keys.packets + signed.packets)).hexdigest()
                counts = (keys.cycles, keys.attempts, signed.cycles, signed.attempts)
                return Run(*counts, verified.cycles, digest)
    raise ToolError(f"a core could not sign and verify input {index}")


def summarise(runs: Sequence[Run]) -> Cycles:
    signing, attempts = [run.sign for run in runs], [run.attempts for run in runs]
    at_once = [run.sign for run in runs if run.attempts == 1]
    varied = len(set(attempts)) > 1
    return Cycles(
        keygen=fmean(run.keygen for run in runs),
        sign=fmean(signing),
        verify=fmean(run.verify for run in runs),
        sign_standard_error=stdev(signing) / len(runs) ** 0.5 if len(runs) > 1 else None,
        draws=fmean(run.draws for run in runs),
        attempts=fmean(attempts),
        first_attempt=fmean(at_once) if at_once else None,
        further_attempt=linear_regression(attempts, signing).slope if varied else None,
    )
