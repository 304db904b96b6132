"""Rounding and packing: polynomials in memory become pieces of a bit string."""

from collections.abc import Sequence
from math import gcd

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal, Value

from ..formats import Encoding
from ..params import Ring
from .logic import WORD, Stream, connect, select, signals, wire


class ReadPort:
    """`data` holds the word in the cycle after a granted request, and in no other."""

    def __init__(self, ring: Ring, lanes: int, words: int) -> None:
        self.word = Signal(range(words), name="read_word")
        self.granted = Signal()
        self.data = signals("read_data", lanes, ring.bits)


class Encoder(Elaboratable):
    """Encodes words `first` to `end`. A piece's size counts grains."""

    def __init__(self, q: int, encodings: Sequence[Encoding], port: ReadPort) -> None:
        self.q, self.encodings, self.port = q, encodings, port
        self.widths = [each.bits * len(port.data) for each in encodings]
        self.grain = gcd(8, *self.widths)
        self.mode = Signal(range(len(encodings)))
        self.start = Signal()
        self.first = Signal.like(port.word)
        self.end = Signal(len(port.word) + 1)
        self.pieces = Stream("encoded", range(WORD // self.grain + 1))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port, pieces, per_word = self.port, self.pieces, WORD // self.grain
        chunk = signals("chunk", -(-max(self.widths) // WORD), WORD)
        left = Signal(range(max(*self.widths, WORD) // self.grain + 1))
        piece = Signal(range(len(chunk)))
        chunk_is_last = Signal()
        ends_chunk = wire(m, left <= per_word, "ends_chunk")
        m.d.comb += [
            pieces.valid.eq(left != 0),
            pieces.data.eq(select(piece, chunk)),
            pieces.size.eq(Mux(ends_chunk, left, per_word)),
            pieces.last.eq(chunk_is_last & ends_chunk),
        ]
        with m.If(pieces.moves):
            m.d.sync += [left.eq(left - pieces.size), piece.eq(piece + 1)]

        coefficients = signals("coefficient", len(port.data), range(self.q))
        held = Signal()
        held_is_last = Signal()
        chunk_is_free = wire(m, ~pieces.valid | (pieces.ready & ends_chunk), "chunk_is_free")
        fields = self._fields(m, coefficients)
        with m.If(held & chunk_is_free):
            for index, word in enumerate(chunk):
                parts = [each[WORD * index :][:WORD] for each in fields]
                m.d.sync += word.eq(select(self.mode, [p if len(p) else None for p in parts]))
            m.d.sync += [
                left.eq(select(self.mode, [width // self.grain for width in self.widths])),
                piece.eq(0),
                chunk_is_last.eq(held_is_last),
                held.eq(0),
            ]

        # A word that finds no room is simply read again.
        wanted = Signal.like(self.end)
        end = Signal.like(self.end)
        arriving = Signal()
        taken = wire(m, arriving & (wanted != end) & (~held | chunk_is_free), "taken")
        following = wire(m, wanted + 1, "following", len(wanted))
        m.d.comb += port.word.eq(Mux(taken, following, wanted))
        m.d.sync += arriving.eq(port.granted)
        with m.If(taken):
            m.d.sync += connect(coefficients, port.data)
            m.d.sync += [wanted.eq(following), held.eq(1), held_is_last.eq(following == end)]
        with m.If(self.start):
            m.d.sync += [wanted.eq(self.first), end.eq(self.end), arriving.eq(0)]
        return m

    def _fields(self, m: Module, coefficients: list[Signal]) -> list[Value]:
        """One adder a lane serves every encoding."""
        bits = len(coefficients[0]) + 1
        offsets = [
            select(self.mode, [(e.offset - wrap * e.centred) % (1 << bits) for e in self.encodings])
            for wrap in (0, self.q)
        ]
        positive, negative = (wire(m, each, "offset") for each in offsets)
        sums = [
            wire(m, x + Mux(x > self.q // 2, negative, positive), f"sum{lane}", bits)
            for lane, x in enumerate(coefficients)
        ]
        # qTESLA's high part is a signed byte, which reaches past the top of the sum.
        cuts = [
            [Cat(each, each[-1].replicate(8))[encoding.shift :][: encoding.bits] for each in sums]
            for encoding in self.encodings
        ]
        return [
            Cat(~field if encoding.inverted else field for field in cut)
            for encoding, cut in zip(self.encodings, cuts, strict=True)
        ]
