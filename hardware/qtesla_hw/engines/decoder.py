"""From bytes to polynomials: the unpacker, the samplers and the collector, joined."""

from collections.abc import Callable, Sequence
from typing import Any

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal, Value

from ..formats import Decoding, Fields, Gaussian, Sparse
from ..isa import Source
from ..params import MlDsa, Params, Qtesla
from ..units.collector import Collector, WritePort
from ..units.fields import FieldReader, fields_per_chunk
from ..units.gauss import GaussianSearch, TopSum
from ..units.gearbox import Unpacker
from ..units.hints import HintReader, HintWriter
from ..units.logic import Wipe, connect, declassify, select, wire
from ..units.sparse import Access, Challenge, SparsePoly


def chunk_shape(decoding: Decoding, params: Params, lanes: int) -> tuple[int, int]:
    """The candidates in a chunk, and the bits in a candidate."""
    if isinstance(decoding, Fields):
        return fields_per_chunk(decoding, lanes), decoding.stride
    if isinstance(decoding, Gaussian):
        assert isinstance(params, Qtesla)
        return 1, params.table_limbs * (params.limb_bits + 1)
    return 1, Challenge.candidate_bits(params) if decoding is Sparse.CHALLENGE else 8


class Decoder(Elaboratable):
    """Serves `move` from the cycle after `start` until `active` falls, which waits for `idle`."""

    def __init__(
        self, params: Params, decodings: Sequence[Decoding], move: Any, port: WritePort, wipe: Wipe
    ) -> None:
        self.params, self.decodings, self.move, self.wipe = params, decodings, move, wipe
        self.lanes = len(port.data)
        self._shapes = [chunk_shape(each, params, self.lanes) for each in decodings]
        self._unpacker = Unpacker([count * bits for count, bits in self._shapes])
        self._collector = Collector(params.ring, self.lanes, port)
        self.hint_writer = HintWriter(params, wipe) if isinstance(params, MlDsa) else None
        self.words, self.filled = self._unpacker.words, self._collector.filled
        self.start = Signal()
        self.active = Signal()
        self.idle = Signal()
        self.refused = Signal()

        self._restart = Signal()
        self._offered = Signal()
        self._allowed = Signal(self.lanes)
        self._busy: list[Value] = []

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.unpacker = unpacker = self._unpacker
        m.submodules.collector = collector = self._collector
        move, n = self.move, self.params.ring.n
        m.d.comb += [
            self._restart.eq(self.start & ~move.resume),
            unpacker.mode.eq(move.decoding),
            unpacker.clear.eq(~self.active),
            collector.restart.eq(self._restart),
            collector.first.eq(move.slot * n),
            collector.end.eq((move.slot + move.polys) * n),
            collector.reverse.eq(self._is(lambda d: isinstance(d, Fields) and d.natural_order)),
        ]

        spent = self._count_candidates(m)
        stopped = wire(m, spent | collector.filled, "stopped")
        m.d.comb += self._offered.eq(self.active & unpacker.valid & ~stopped)
        fields = self._fields(m)
        if isinstance(self.params, Qtesla):
            self._secrets(m, self.params, fields)
        self._sparse(m)
        m.d.comb += self.idle.eq(stopped & ~Cat(collector.busy, *self._busy).any())
        return m

    def _is(self, test: Callable[[Decoding], bool]) -> Value:
        return select(self.move.decoding, [int(test(each)) for each in self.decodings])

    def _count_candidates(self, m: Module) -> Value:
        """A call of cSHAKE gives a set number of them, which may end inside a chunk."""
        left = Signal.like(self.move.count)
        limited = wire(m, (self.move.source != Source.INPUT) & (self.move.count != 0), "limited")
        per_chunk = select(self.move.decoding, [count for count, _ in self._shapes])
        with m.If(self.start):
            m.d.sync += left.eq(self.move.count)
        with m.Elif(self._offered & self._unpacker.ready):
            m.d.sync += left.eq(Mux(left > per_chunk, left - per_chunk, 0))
        m.d.comb += self._allowed.eq(Cat(~limited | (left > lane) for lane in range(self.lanes)))
        return ~self._allowed[0]

    def _fields(self, m: Module) -> FieldReader:
        unpacker, collector, q = self._unpacker, self._collector, self.params.ring.q
        m.submodules.fields = fields = FieldReader(q, self.lanes, self.decodings, unpacker.chunk)
        m.d.comb += [fields.mode.eq(self.move.decoding), *connect(collector.values, fields.values)]
        m.d.comb += unpacker.ready.eq(collector.advance)
        with m.If(self._is(lambda d: isinstance(d, Fields)) & self._offered & unpacker.ready):
            m.d.comb += collector.kept.eq(fields.kept & self._allowed)
            m.d.comb += self.refused.eq(fields.refused)
        return fields

    def _secrets(self, m: Module, p: Qtesla, fields: FieldReader) -> None:
        """Samples a secret polynomial or reads one from a key, and weighs it either way."""
        unpacker, collector = self._unpacker, self._collector
        m.submodules.search = search = GaussianSearch(p, unpacker.chunk)
        m.submodules.top_sum = top_sum = TopSum(p.h, p.secret_bits)
        m.d.comb += [search.advance.eq(collector.advance), top_sum.clear.eq(self._restart)]
        with m.If(self._is(lambda d: isinstance(d, Gaussian))):
            m.d.comb += [
                search.offered.eq(self._offered),
                collector.values[0].eq(search.value),
                collector.kept.eq(search.valid),
                top_sum.valid.eq(search.valid & collector.advance),
                top_sum.value.eq(search.value),
            ]
        with m.If(self._is(lambda d: isinstance(d, Fields) and bool(d.weight_bound))):
            lane = Signal(range(self.lanes))
            m.d.comb += [
                top_sum.valid.eq(self._offered & collector.advance),
                top_sum.value.eq(select(lane, fields.values)),
                unpacker.ready.eq(collector.advance & (lane == self.lanes - 1)),
            ]
            m.d.sync += lane.eq(lane + top_sum.valid)

        # The collector takes longer than the sum, so the verdict is in before the move ends.
        bounds = [getattr(each, "weight_bound", 0) for each in self.decodings]
        heavy = select(self.move.decoding, [bound and top_sum.total > bound for bound in bounds])
        with m.If(self.active & heavy):
            m.d.comb += self.refused.eq(1)
        self._busy.append(search.busy)

    def _sparse(self, m: Module) -> None:
        p, collector = self.params, self._collector
        length = p.ring.n * (p.k if isinstance(p, MlDsa) else 1)
        m.submodules.sparse = sparse = SparsePoly(length, self.lanes, self.wipe)
        m.submodules.challenge = challenge = Challenge(p)
        chosen = wire(m, self._is(lambda d: d is Sparse.CHALLENGE), "is_challenge")
        # The challenge is a hash's output, and the software treats it as public too.
        candidate = declassify(m, self._unpacker.chunk[:24], chosen, "challenge")
        complete = Signal()
        m.d.comb += [challenge.restart.eq(self._restart), challenge.candidate.eq(candidate)]
        m.d.comb += self._serve(challenge.access, sparse.access)
        with m.If(chosen):
            m.d.comb += [
                challenge.valid.eq(self._offered),
                self._unpacker.ready.eq(challenge.ready),
                complete.eq(challenge.complete),
            ]
        if isinstance(p, MlDsa):
            self._hints(m, p, sparse, complete)

        m.d.comb += [
            sparse.rewind.eq(self.start),
            sparse.advance.eq(collector.advance),
            sparse.draining.eq(self.active & complete & ~collector.filled),
        ]
        with m.If(sparse.draining):
            m.d.comb += [*connect(collector.values, sparse.values), collector.kept.eq(-1)]
        self._busy.append(sparse.draining)

    def _hints(self, m: Module, p: MlDsa, sparse: SparsePoly, complete: Signal) -> None:
        assert self.hint_writer is not None
        m.submodules.hint_writer = writer = self.hint_writer
        m.submodules.hint_reader = reader = HintReader(p, self.wipe)
        parsing = wire(m, self._is(lambda d: d is Sparse.HINT_LIST), "parsing")
        listing = wire(m, self._is(lambda d: d is Sparse.HINT_FLAGS), "listing")
        # Hints come from a signature, or from an attempt that has passed both secret tests.
        byte = declassify(m, self._unpacker.chunk[:8], parsing | listing, "hints")
        m.d.comb += [
            reader.restart.eq(self._restart),
            reader.byte.eq(byte),
            writer.restart.eq(self._restart),
            writer.flag.eq(byte.any()),
            writer.valid.eq(listing & self._offered & self._unpacker.ready),
        ]
        with m.If(parsing):
            m.d.comb += [
                reader.valid.eq(self._offered),
                self._unpacker.ready.eq(reader.ready),
                complete.eq(reader.complete),
                *self._serve(reader.access, sparse.access),
            ]
        with m.If(reader.refused | writer.refused):
            m.d.comb += self.refused.eq(1)

    @staticmethod
    def _serve(client: Access, server: Access) -> list[Any]:
        return [
            server.index.eq(client.index),
            server.write.eq(client.write),
            server.new.eq(client.new),
            client.old.eq(server.old),
        ]
