"""Runs operations on a compiled core."""

import ctypes as c
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..interface import Operation, Status
from .tools import ToolError
from .waveform import CHANGE

BEAT = np.dtype([("data", "<u8"), ("keep", "u1"), ("last", "u1")], align=True)
Beats = NDArray[np.void]

# More than the slowest core needs to use up every nonce, and than any needs for a beat.
CYCLES, CYCLES_PER_BEAT = 200_000_000, 1000


class _Request(c.Structure):
    _fields_ = (
        ("input", c.c_void_p),
        ("input_beats", c.c_uint64),
        ("operation", c.c_uint64),
        ("stall_percent", c.c_uint64),
        ("stall_seed", c.c_uint64),
        ("cycle_limit", c.c_uint64),
    )


class _Reply(c.Structure):
    _fields_ = (
        *((name, c.c_uint64) for name in ("done", "status", "error", "attempts", "cycles")),
        *((name, c.c_uint64) for name in ("input_beats", "output_beats", "protocol_faults")),
        ("output", c.c_void_p),
    )


@dataclass(frozen=True)
class Outcome:
    status: Status | None  # None if the cycles ran out first.
    error: bool
    attempts: int
    cycles: int
    packets: list[bytes]
    unread_beats: int


def beats_of(*packets: bytes) -> Beats:
    """An empty packet is one beat that keeps no byte."""
    counts = [max(1, -(-len(packet) // 8)) for packet in packets]
    beats = np.zeros(sum(counts), BEAT)
    beats["keep"] = 0xFF
    end = 0
    for packet, count in zip(packets, counts, strict=True):
        # The bytes that are not kept are not zero, so a core that reads them is found out.
        beats["data"][end : end + count] = np.frombuffer(packet.ljust(8 * count, b"\xa5"), "<u8")
        end += count
        beats["keep"][end - 1] = (1 << (len(packet) - 8 * (count - 1))) - 1
        beats["last"][end - 1] = 1
    return beats


def _packets_of(beats: Beats) -> list[bytes]:
    packets, start = [], 0
    for end in (np.flatnonzero(beats["last"]) + 1).tolist():
        data = beats["data"][start:end].tobytes()
        kept = np.unpackbits(beats["keep"][start:end], bitorder="little").astype(bool)
        packets.append(np.frombuffer(data, np.uint8)[kept].tobytes())
        start = end
    return packets


class Simulator:
    def __init__(self, library: Path, recording: bool = False) -> None:
        self._library = c.CDLL(str(library.absolute()))
        for name, result, arguments in (
            ("open", c.c_void_p, [c.c_bool]),
            ("close", None, [c.c_void_p]),
            ("reset", None, [c.c_void_p]),
            ("await_ready", c.c_uint64, [c.c_void_p, c.c_uint64]),
            ("run", None, [c.c_void_p] * 3),
            ("state", c.c_void_p, [c.c_void_p] * 2),
            ("changes", c.c_void_p, [c.c_void_p] * 2),
        ):
            function = getattr(self._library, f"bench_{name}")
            function.restype, function.argtypes = result, arguments
        self._bench = self._library.bench_open(recording)
        self.reset()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            self.await_ready()
        finally:
            self._library.bench_close(self._bench)

    def reset(self) -> None:
        """Raises `rst` for one cycle."""
        self._library.bench_reset(self._bench)

    def await_ready(self) -> int:
        """Returns the cycles that the wipe took."""
        cycles: int = self._library.bench_await_ready(self._bench, CYCLES)
        if cycles == CYCLES:
            raise ToolError("the core never became ready")
        return cycles

    def state(self) -> bytes:
        return self._bytes_of(self._library.bench_state)

    def changes(self) -> NDArray[np.void]:
        """Of the ports, if they are being recorded."""
        return np.frombuffer(self._bytes_of(self._library.bench_changes), CHANGE)

    def _bytes_of(self, function: Callable[..., int]) -> bytes:
        size = c.c_uint64()
        address = function(self._bench, c.byref(size))
        return c.string_at(address, size.value)

    def run(
        self,
        operation: int,
        request: Sequence[bytes] | Beats,
        stalls: tuple[int, int] = (0, 0),
        cycle_limit: int | None = None,
    ) -> Outcome:
        """`stalls` is the percentage of cycles in which each stream pauses, and a seed."""
        beats = request if isinstance(request, np.ndarray) else beats_of(*request)
        reply = _Reply()
        limit = cycle_limit or CYCLES + CYCLES_PER_BEAT * len(beats)
        self.await_ready()
        asked = _Request(beats.ctypes.data, len(beats), operation, *stalls, limit)
        self._library.bench_run(self._bench, c.byref(asked), c.byref(reply))
        if reply.protocol_faults:
            raise ToolError("the core broke the AXI4-Stream protocol")
        sent = np.frombuffer(c.string_at(reply.output, reply.output_beats * BEAT.itemsize), BEAT)
        if reply.done and len(sent) and not sent["last"][-1]:
            raise ToolError("the core left a packet without TLAST")
        return Outcome(
            status=Status(reply.status) if reply.done else None,
            error=bool(reply.error),
            attempts=reply.attempts,
            cycles=reply.cycles,
            packets=_packets_of(sent),
            unread_beats=len(beats) - reply.input_beats,
        )

    def keygen(self, seed: bytes) -> Outcome:
        return self.run(Operation.KEYGEN, [seed])

    def sign(self, secret_key: bytes, randomness: bytes, message: bytes) -> Outcome:
        return self.run(Operation.SIGN, [secret_key, randomness, message])

    def verify(self, public_key: bytes, signature: bytes, message: bytes) -> Outcome:
        return self.run(Operation.VERIFY, [public_key, signature, message])
