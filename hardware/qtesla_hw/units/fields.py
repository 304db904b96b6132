"""Unpacking and rejection sampling: a chunk of fields becomes a group of coefficients."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Elaboratable, Module, Mux, Signal, Value, signed

from ..formats import Decoding, Fields
from .logic import declassify, select, signals, wire


def fields_per_chunk(fields: Fields, lanes: int) -> int:
    """Neighbours in natural order go to different words, so they come one at a time."""
    return 1 if fields.natural_order else lanes


class FieldReader(Elaboratable):
    """Combinational. Its outputs mean nothing while `mode` names another kind of decoding."""

    def __init__(self, q: int, lanes: int, decodings: Sequence[Decoding], chunk: Value) -> None:
        self.chunk, self.lanes = chunk, lanes
        self.formats = [each if isinstance(each, Fields) else None for each in decodings]
        self.mode = Signal(range(len(decodings)))
        self.values = signals("value", lanes, signed(q.bit_length() + 1))
        self.kept = Signal(lanes)
        self.refused = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        negated = wire(m, self._each([f and int(f.negated) for f in self.formats]), "negated")
        # -f is the complement of f, plus one.
        offset = wire(m, self._each([f and f.offset + f.negated for f in self.formats]), "offset")
        for lane, value in enumerate(self.values):
            term = self._each([f and self._term(f, lane) for f in self.formats])
            term = wire(m, term, f"term{lane}", value.shape())
            m.d.comb += value.eq(Mux(negated, ~term, term) + offset)

        over = wire(m, self._each([f and self._over(f) for f in self.formats]), "over", self.lanes)
        discards = select(self.mode, [int(bool(f and f.discard)) for f in self.formats])
        # A discarded candidate says nothing about those that are kept.
        discarded = declassify(m, over, discards, "discarded")
        present = [f and (1 << fields_per_chunk(f, self.lanes)) - 1 for f in self.formats]
        m.d.comb += [
            self.kept.eq(self._each(present) & ~discarded),
            self.refused.eq(over.any() & ~discards),
        ]
        return m

    def _each(self, options: Sequence[object]) -> Value:
        return select(self.mode, options)

    def _field(self, fields: Fields, lane: int) -> Value:
        return self.chunk[lane * fields.stride :][: fields.bits]

    def _term(self, fields: Fields, lane: int) -> Value | None:
        if lane >= fields_per_chunk(fields, self.lanes):
            return None
        field = self._field(fields, lane)
        if fields.modulus:
            field = select(field, [each % fields.modulus for each in range(1 << fields.bits)])
        return field.as_signed() if fields.signed else Cat(Const(0, fields.shift), field)

    def _over(self, fields: Fields) -> Value:
        lanes = range(fields_per_chunk(fields, self.lanes)) if fields.limit else ()
        return Cat(self._field(fields, lane) >= fields.limit for lane in lanes)
