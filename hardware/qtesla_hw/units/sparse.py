"""Polynomials with few nonzero coefficients: challenges, and ML-DSA's hints."""

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal, signed

from ..params import MlDsa, Params, Qtesla
from .logic import SmallRam, Wipe, select, signals, wire


class Access:
    """A request for one coefficient of a `SparsePoly`, which answers in `old`."""

    def __init__(self) -> None:
        self.index = Signal(11)
        self.write = Signal()
        self.new = Signal(signed(2))
        self.old = Signal(signed(2))


class SparsePoly(Elaboratable):
    """Coefficients in {-1, 0, 1}. Draining hands out a word a cycle, and leaves zeros behind."""

    def __init__(self, length: int, lanes: int, wipe: Wipe) -> None:
        self.length, self.lanes, self.wipe = length, lanes, wipe
        self.access = Access()
        self.rewind = Signal()
        self.draining = Signal()
        self.advance = Signal()
        self.values = signals("value", lanes, signed(2))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        access, lane_bits = self.access, self.lanes.bit_length() - 1
        row = Signal(range(self.length // self.lanes))
        address = wire(m, Mux(self.draining, row, access.index[lane_bits:]), "address")
        for lane, value in enumerate(self.values):
            ram = SmallRam(m, f"lane{lane}", 2, self.length // self.lanes, self.wipe)
            chosen = access.write & (access.index[:lane_bits] == lane)
            m.d.comb += [
                ram.address.eq(address),
                ram.write.eq(Mux(self.draining, self.advance, chosen)),
                ram.written.eq(Mux(self.draining, 0, access.new)),
                value.eq(ram.read),
            ]
        m.d.comb += access.old.eq(select(access.index, self.values))
        with m.If(self.rewind):
            m.d.sync += row.eq(0)
        with m.Elif(self.draining & self.advance):
            m.d.sync += row.eq(row + 1)
        return m


class Challenge(Elaboratable):
    """qTESLA's Enc, from triples of bytes, or ML-DSA's SampleInBall, from bytes."""

    def __init__(self, params: Params) -> None:
        self.params = params
        self.restart = Signal()
        self.complete = Signal()
        self.candidate = Signal(self.candidate_bits(params))
        self.valid = Signal()
        self.ready = Signal()
        self.access = Access()

    @staticmethod
    def candidate_bits(params: Params) -> int:
        return 24 if isinstance(params, Qtesla) else 8

    def elaborate(self, platform: object) -> Module:
        m = Module()
        if isinstance(self.params, Qtesla):
            self._enc(m, self.params)
        else:
            self._sample_in_ball(m, self.params)
        return m

    def _enc(self, m: Module, p: Qtesla) -> None:
        access = self.access
        triple = self.candidate
        placed = Signal(range(p.h + 1))
        m.d.comb += [
            self.complete.eq(placed == p.h),
            self.ready.eq(~self.complete),
            # A mask even where n is no power of two, as in the specification.
            access.index.eq(Cat(triple[8:16], triple[:8]) & (p.ring.n - 1)),
            access.new.eq(Cat(1, triple[16])),
            access.write.eq(self.valid & self.ready & ~access.old[0]),
        ]
        m.d.sync += placed.eq(Mux(self.restart, 0, placed + access.write))

    def _sample_in_ball(self, m: Module, p: MlDsa) -> None:
        access = self.access
        j = self.candidate
        i = Signal(9)
        signs = Signal(64)
        sign_bytes = Signal(4)
        moving = Signal()
        displaced = Signal(signed(2))
        m.d.comb += [
            self.complete.eq(i[8]),
            self.ready.eq(~self.complete & ~moving),
            access.index.eq(Mux(moving, i, j)),
            access.new.eq(Mux(moving, displaced, Cat(1, signs[0]))),
        ]
        with m.If(moving):
            m.d.comb += access.write.eq(1)
            m.d.sync += [moving.eq(0), i.eq(i + 1), signs.eq(signs >> 1)]
        with m.Elif(self.valid & self.ready):
            with m.If(~sign_bytes[3]):
                m.d.sync += [signs.eq(Cat(signs[8:], j)), sign_bytes.eq(sign_bytes + 1)]
            with m.Elif(j <= i):
                m.d.comb += access.write.eq(1)
                m.d.sync += [moving.eq(1), displaced.eq(Mux(j == i, access.new, access.old))]
        with m.If(self.restart):
            m.d.sync += [i.eq(256 - p.tau), sign_bytes.eq(0)]
