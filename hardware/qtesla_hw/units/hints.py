"""The end of an ML-DSA signature: omega positions, then where each polynomial's positions end."""

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal

from ..params import MlDsa
from .logic import SmallRam, Stream, Wipe
from .sparse import Access


class HintWriter(Elaboratable):
    """Takes a flag for each coefficient, and then hands out the list a byte a cycle."""

    def __init__(self, params: MlDsa, wipe: Wipe) -> None:
        self.params, self.wipe = params, wipe
        self.restart = Signal()
        self.valid = Signal()
        self.flag = Signal()
        self.refused = Signal()
        self.bytes = Stream("hint")

    def elaborate(self, platform: object) -> Module:
        m = Module()
        p, out = self.params, self.bytes
        positions = SmallRam(m, "positions", 8, p.omega, self.wipe)
        ends = Signal(8 * p.k)
        coefficient = Signal(8)
        weight = Signal(8)
        sent = Signal(range(p.omega + p.k + 1))

        hint = self.valid & self.flag
        m.d.comb += [
            positions.address.eq(Mux(self.valid, weight, sent)),
            positions.written.eq(coefficient),
            positions.write.eq(hint & (weight != p.omega)),
            self.refused.eq(hint & (weight == p.omega)),
        ]
        with m.If(self.valid):
            m.d.sync += [coefficient.eq(coefficient + 1), weight.eq(weight + positions.write)]
            with m.If(coefficient.all()):
                m.d.sync += ends.eq(Cat(ends[8:], weight + positions.write))

        listed = Mux(sent < weight, positions.read, 0)
        m.d.comb += [
            out.data.eq(Mux(sent < p.omega, listed, ends[:8])),
            out.last.eq(sent == p.omega + p.k - 1),
        ]
        with m.If(out.ready):
            m.d.sync += sent.eq(sent + 1)
            with m.If(sent >= p.omega):
                m.d.sync += ends.eq(ends[8:])
        with m.If(self.restart):
            m.d.sync += [coefficient.eq(0), weight.eq(0), sent.eq(0)]
        return m


class HintReader(Elaboratable):
    """HintBitUnpack. It refuses every spelling but the one that `HintWriter` gives."""

    def __init__(self, params: MlDsa, wipe: Wipe) -> None:
        self.params, self.wipe = params, wipe
        self.restart = Signal()
        self.complete = Signal()
        self.refused = Signal()
        self.byte = Signal(8)
        self.valid = Signal()
        self.ready = Signal()
        self.access = Access()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        p = self.params
        positions = SmallRam(m, "positions", 8, p.omega, self.wipe)
        ends = Signal(8 * p.k)
        index = Signal(8)
        poly = Signal(range(p.k + 1))
        loaded = Signal()
        lowest_next = Signal(9)
        m.d.comb += [
            self.ready.eq(~loaded),
            self.complete.eq(loaded & (poly == p.k) & (index == p.omega)),
            positions.address.eq(index),
            positions.written.eq(self.byte),
            self.access.index.eq(Cat(positions.read, poly)),
            self.access.new.eq(1),
        ]
        with m.If(self.restart):
            m.d.sync += [index.eq(0), poly.eq(0), loaded.eq(0), lowest_next.eq(0)]
        with m.Elif(~loaded), m.If(self.valid):
            m.d.comb += positions.write.eq(index < p.omega)
            m.d.sync += [index.eq(index + 1), ends.eq(Cat(ends[8:], self.byte))]
            with m.If(index == p.omega + p.k - 1):
                m.d.sync += [index.eq(0), loaded.eq(1)]
        with m.Elif(poly != p.k):
            with m.If((index >= ends[:8]) | (index == p.omega)):
                m.d.comb += self.refused.eq(index != ends[:8])
                m.d.sync += [poly.eq(poly + 1), ends.eq(ends[8:]), lowest_next.eq(0)]
            with m.Else():
                m.d.comb += [self.access.write.eq(1), self.refused.eq(positions.read < lowest_next)]
                m.d.sync += [index.eq(index + 1), lowest_next.eq(positions.read + 1)]
        with m.Elif(index != p.omega):
            m.d.comb += self.refused.eq(positions.read.any())
            m.d.sync += index.eq(index + 1)
        return m
