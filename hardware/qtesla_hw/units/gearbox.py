"""Between 64-bit words and chunks of other widths. Sizes count grains of 1, 2, 4 or 8 bits."""

from collections.abc import Sequence
from math import gcd

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal

from .logic import WORD, Stream, bits_from, rotate_left, select, signals, wire


class Unpacker(Elaboratable):
    """Cuts words into chunks of `widths[mode]` bits. It takes a word every cycle if it can."""

    def __init__(self, widths: Sequence[int]) -> None:
        self.widths = widths
        self.grain = gcd(8, *widths)
        self.mode = Signal(range(len(widths)))
        self.clear = Signal()
        self.words = Stream("words")
        self._buffer = signals("buffer", -(-(max(widths) - self.grain) // WORD) + 1, WORD)
        self.chunk = Cat(self._buffer)
        self.valid = Signal()
        self.ready = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        per_word = WORD // self.grain
        level = Signal(range(max(self.widths) // self.grain + per_word))
        width = wire(m, select(self.mode, [each // self.grain for each in self.widths]), "width")
        m.d.comb += self.valid.eq(level >= width)
        pop = wire(m, self.valid & self.ready, "pop")
        kept = wire(m, Mux(pop, level - width, level), "kept", len(level))
        m.d.comb += self.words.ready.eq(kept < width)
        m.d.sync += level.eq(Mux(self.words.moves, kept + per_word, kept))
        with m.If(self.clear):
            m.d.sync += level.eq(0)

        # Less than a word is left after a chunk. Whatever lies above the level is never read.
        leftovers = {each: self.chunk[each : each + WORD] for each in self.widths}
        leftover = select(self.mode, [leftovers[each] for each in self.widths])
        split = per_word.bit_length() - 1
        arriving = rotate_left(m, self.words.data, kept, self.grain)
        free = wire(m, bits_from(kept[:split], self.grain), "free")
        for index, word in enumerate(self._buffer):
            old = wire(m, Mux(pop, leftover, word), "old", WORD) if index == 0 else word
            joined = Mux(kept[split:] == index, (old & ~free) | (arriving & free), arriving)
            with m.If(kept[split:] <= index):
                m.d.sync += word.eq(joined)
        return m


class Merger(Elaboratable):
    """Joins pieces of up to a word into words. Only a `last` word can be short.

    A word's `size` is in bytes, and the bytes past it are zero.
    """

    def __init__(self, grain: int) -> None:
        self.grain = grain
        self.pieces = Stream("pieces", range(WORD // grain + 1))
        self.words = Stream("words", range(9))
        self.discard = Signal()  # Drops the waiting word, but no part of one.
        self.busy = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        pieces, words, per_word = self.pieces, self.words, WORD // self.grain
        carry = Signal(WORD)
        level = Signal(range(per_word))
        overflowed = Signal()
        room = wire(m, ~words.valid | words.ready, "room")
        m.d.comb += [pieces.ready.eq(room & ~overflowed), self.busy.eq(words.valid | overflowed)]

        total = wire(m, level + Mux(overflowed, 0, pieces.size), "total", len(level) + 1)
        whole, last = total[-1], wire(m, overflowed | pieces.last, "last")
        overflows = wire(m, last & whole & total[:-1].any(), "overflows")
        arriving = rotate_left(m, pieces.data, level, self.grain)
        free = wire(m, bits_from(level, self.grain), "free")
        joined = wire(m, (carry & ~free) | (arriving & free), "joined")
        size = wire(m, Mux(whole, 8, total[-4:]), "size")

        with m.If(words.ready):
            m.d.sync += words.valid.eq(0)
        with m.If(room & (pieces.valid | overflowed)):
            m.d.sync += [
                carry.eq(Mux(whole, arriving, joined)),
                level.eq(Mux(last & ~whole, 0, total)),
                overflowed.eq(overflows),
                words.data.eq(joined & ~Mux(whole, 0, bits_from(size[:3], 8))),
                words.size.eq(size),
                words.last.eq(last & ~overflows),
                words.valid.eq(whole | last),
            ]
        with m.If(self.discard):
            m.d.sync += words.valid.eq(0)
        return m
