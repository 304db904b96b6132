"""Keccak-f[1600] at one round a cycle, and SHAKE and cSHAKE over it."""

from collections.abc import Sequence
from functools import reduce
from operator import xor

from amaranth.hdl import Cat, Const, Elaboratable, Module, Mux, Signal, Value

from .logic import WORD, Stream, connect, rom, signals, wire

ROUNDS = 24
RATE_128, RATE_256 = 21, 17  # In words.


def round_constants() -> list[int]:
    constants, lfsr = [], 1
    for _ in range(ROUNDS):
        constant = 0
        for bit in range(7):
            constant |= (lfsr & 1) << ((1 << bit) - 1)
            lfsr = (lfsr << 1) ^ (0x171 if lfsr & 0x80 else 0)
        constants.append(constant)
    return constants


def rotations() -> dict[tuple[int, int], int]:
    offsets, (x, y) = {(0, 0): 0}, (1, 0)
    for step in range(24):
        offsets[x, y] = (step + 1) * (step + 2) // 2 % WORD
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def keccak_round(m: Module, state: Sequence[Value], constant: Value) -> list[Value]:
    parity = [wire(m, reduce(xor, state[x::5]), f"parity{x}") for x in range(5)]
    theta = [
        wire(m, parity[x - 1] ^ parity[(x + 1) % 5].rotate_left(1), f"theta{x}") for x in range(5)
    ]
    moved = {}
    for (x, y), offset in rotations().items():
        mixed = wire(m, state[x + 5 * y] ^ theta[x], f"mixed{x}{y}")
        moved[y, (2 * x + 3 * y) % 5] = wire(m, mixed.rotate_left(offset), f"moved{x}{y}")
    lanes = [
        moved[x, y] ^ (~moved[(x + 1) % 5, y] & moved[(x + 2) % 5, y])
        for y in range(5)
        for x in range(5)
    ]
    return [lanes[0] ^ constant, *lanes[1:]]


class Sponge(Elaboratable):
    """A block fills or drains while the next permutation runs: 25 cycles a block in, 24 out.

    `start` abandons any hash under way. The caller appends the first padding byte, zeros the rest
    of that word and marks it `last`.
    """

    def __init__(self) -> None:
        self.start = Signal()
        self.shake256 = Signal()
        self.customised = Signal()
        self.domain = Signal(16)
        self.absorbed = Stream("absorbed")
        self.squeezed = Stream("squeezed")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        state, block = signals("state", 25, WORD), signals("block", RATE_128, WORD)
        shake256 = Signal()
        full = Signal()
        closed = Signal()
        squeezing = Signal()
        filled = Signal(range(RATE_128))
        left = Signal(range(RATE_128 + 1))
        round_ = Signal(range(ROUNDS))
        running = Signal()
        rate = wire(m, Mux(shake256, RATE_256, RATE_128), "rate")

        m.d.comb += [
            self.absorbed.ready.eq(~full),
            self.squeezed.valid.eq(left != 0),
            self.squeezed.data.eq(block[0]),
        ]
        absorb = wire(m, full & ~running, "absorb")
        unload = wire(m, squeezing & ~running & (left == 0), "unload")

        constant = rom(m, "constants", WORD, round_constants(), round_, "logic")
        permuted = keccak_round(m, state, constant)
        closing_bit = {RATE_256 - 1: closed & shake256, RATE_128 - 1: closed & ~shake256}
        with m.If(absorb | running | unload):
            for index, lane in enumerate(state):
                entered = lane ^ block[index] if index < RATE_128 else lane
                if index in closing_bit:
                    entered ^= closing_bit[index] << (WORD - 1)
                m.d.sync += lane.eq(Mux(absorb, entered, permuted[index]))
        with m.If(absorb):
            m.d.sync += [running.eq(1), full.eq(0), squeezing.eq(closed)]
        with m.Elif(running | unload):
            more = round_ != ROUNDS - 1
            m.d.sync += [running.eq(more), round_.eq(Mux(more, round_ + 1, 0))]

        taken, given = wire(m, self.absorbed.moves, "taken"), wire(m, self.squeezed.moves, "given")
        for index, word in enumerate(block):
            following = block[min(index + 1, RATE_128 - 1)]
            with m.If(unload | given | (taken & (filled == index))):
                squeezed = Mux(unload, state[index], following)
                m.d.sync += word.eq(Mux(squeezing, squeezed, self.absorbed.data))
        with m.If(taken):
            m.d.sync += filled.eq(filled + 1)
            with m.If(self.absorbed.last | (filled == rate - 1)):
                m.d.sync += [filled.eq(0), full.eq(1), closed.eq(self.absorbed.last)]
        with m.If(unload):
            m.d.sync += left.eq(rate)
        with m.Elif(given):
            m.d.sync += left.eq(left - 1)

        with m.If(absorb | self.start):
            m.d.sync += connect(block, [0] * RATE_128)
        with m.If(self.start):
            m.d.sync += [each.eq(0) for each in (*state, closed, squeezing, filled, left)]
            m.d.sync += [round_.eq(0), running.eq(0)]
            m.d.sync += [shake256.eq(self.shake256), full.eq(self.customised)]
            with m.If(self.customised):
                m.d.sync += block[0].eq(self._cshake_header())
        return m

    def _cshake_header(self) -> Value:
        """SP 800-185's first block, for no function name and a string of two bytes."""
        rate_bytes = Mux(self.shake256, 8 * RATE_256, 8 * RATE_128)
        return Cat(Const(1, 8), rate_bytes, Const(0x10_01_00_01, 32), self.domain)
