"""The transfer engine: one bus from a source of bytes, through the merger, to some sinks."""

from typing import Any

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal, Value

from ..interface import Status
from ..isa import Source, Start
from ..params import Params
from ..programs.image import Image
from ..units.encoder import Encoder
from ..units.gearbox import Merger
from ..units.keccak import Sponge
from ..units.logic import WORD, SmallRam, Stream, Wipe, select, wire
from .axi import Axis, Receiver
from .decoder import Decoder
from .memory import Slots


class Transfer(Elaboratable):
    def __init__(
        self,
        params: Params,
        image: Image,
        layout: Any,
        slots: Slots,
        ports: tuple[Axis, Stream],
        wipe: Wipe,
    ) -> None:
        # The store and the slots hold a kept key between them.
        self.store_words, self.wipe = image.store_words, slots.wipe
        self.input, self.output = ports
        self.offered = Signal(layout)
        self.issue = Signal()
        self.busy = Signal()
        self.nonce = Signal(16)
        self.fault = Signal(Status)
        self.refused = Signal()
        self.clear = Signal()

        self._move = move = Signal(layout)
        self._poly_words = params.ring.n // slots.lanes
        self._encoder = Encoder(params.ring.q, image.encodings, slots.reader)
        self._decoder = Decoder(params, image.decodings, move, slots.writer, wipe)
        self._merger, self._sponge = Merger(self._encoder.grain), Sponge()
        self.filled = self._decoder.filled

        # A move's first cycle; its source's bytes; the suffix and padding after them.
        self._fresh = Signal()
        self._in_body = Signal()
        self._in_tail = Signal()
        self._number = Signal(16)
        self._left = Signal.like(move.count)
        self._address = Signal(range(image.store_words))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.encoder = encoder = self._encoder
        m.submodules.decoder = decoder = self._decoder
        m.submodules.sponge = sponge = self._sponge
        m.submodules.merger = merger = self._merger
        store = SmallRam(m, "store", WORD, self.store_words, self.wipe)
        move, fresh = self._move, self._fresh
        m.d.comb += [
            store.address.eq(self._address),
            sponge.start.eq(fresh & (move.start != Start.NO)),
            sponge.customised.eq(move.start == Start.CSHAKE),
            sponge.shake256.eq(move.shake256),
            sponge.domain.eq(self._number),
            encoder.start.eq(fresh & (move.source == Source.ENCODER)),
            encoder.mode.eq(move.encoding),
            encoder.first.eq(move.slot * self._poly_words),
            encoder.end.eq((move.slot + move.polys) * self._poly_words),
            decoder.start.eq(fresh & move.to_decoder),
            decoder.active.eq(self.busy & ~fresh & move.to_decoder),
        ]
        self._read_source(m, store)
        self._write_sinks(m, store)

        # A sampler squeezes until it has enough, and what is then on the bus is dropped.
        sampling = (move.source == Source.SPONGE) & move.to_decoder
        drained = ~self._in_body & ~self._in_tail & ~merger.busy
        decoded = ~move.to_decoder | (~fresh & decoder.idle)
        with m.If(self.busy & (sampling | drained) & decoded):
            m.d.comb += merger.discard.eq(1)
            m.d.sync += [self.busy.eq(0), self._in_body.eq(0)]
        self._accept(m)
        with m.If(decoder.refused):
            m.d.sync += self.refused.eq(1)
        with m.If(self.clear):
            m.d.sync += self.refused.eq(0)
        return m

    def _accept(self, m: Module) -> None:
        offered = self.offered
        calls = Signal(16)
        counters = Mux(offered.add_nonce, self.nonce, 0) + Mux(offered.add_call, calls, 0)
        m.d.sync += self._fresh.eq(self.issue)
        with m.If(self.issue):
            m.d.sync += [
                self._move.eq(offered),
                self.busy.eq(1),
                self._in_body.eq(offered.source != Source.NOTHING),
                self._in_tail.eq(offered.source == Source.NOTHING),
                self._left.eq(offered.count),
                self._address.eq(offered.address),
                self._number.eq(offered.number + counters),
            ]
            with m.If(offered.to_decoder):
                m.d.sync += calls.eq(Mux(offered.resume, calls + 1, 1))

    def _read_source(self, m: Module, store: SmallRam) -> None:
        move, pieces, left = self._move, self._merger.pieces, self._left
        squeezed, encoded = self._sponge.squeezed, self._encoder.pieces
        per_byte, padded = 8 // self._merger.grain, wire(m, move.padding != 0, "padded")
        m.submodules.receiver = receiver = Receiver(self.input, len(left))
        m.d.comb += [receiver.expected.eq(left), receiver.ends_packet.eq(move.ends_packet)]

        # Each source's valid, data, size, final piece and ready, in the order of `Source`.
        sources: list[tuple[Any, ...]] = [
            (None, None, None, None, None),
            (
                self.input.tvalid,
                self.input.tdata,
                receiver.size * per_byte,
                receiver.final,
                self.input.tready,
            ),
            (1, store.read, 8 * per_byte, left == 8, None),
            (
                squeezed.valid,
                squeezed.data,
                8 * per_byte,
                (left == 8) & ~move.to_decoder,
                squeezed.ready,
            ),
            (encoded.valid, encoded.data, encoded.size, encoded.last, encoded.ready),
        ]
        if self._decoder.hint_writer is not None:
            hints = self._decoder.hint_writer.bytes
            sources.append((1, hints.data, per_byte, hints.last, hints.ready))
        *columns, readies = zip(*sources, strict=True)
        valid, data, size, final = (select(move.source, column) for column in columns)
        final = wire(m, final, "final")
        for source, ready in enumerate(readies):
            if ready is not None:
                m.d.comb += ready.eq(self._in_body & pieces.ready & (move.source == source))

        tail = Mux(move.suffix, Cat(self._number, move.padding), move.padding)
        m.d.comb += [
            pieces.valid.eq(self._in_tail | (self._in_body & valid)),
            pieces.data.eq(Mux(self._in_tail, tail, data)),
            pieces.size.eq(Mux(self._in_tail, Cat(padded, move.suffix) * per_byte, size)),
            pieces.last.eq(Mux(self._in_tail, padded, final & move.ends_packet & ~padded)),
        ]
        with m.If(pieces.moves):
            m.d.sync += self._in_tail.eq(self._in_body & final & (padded | move.suffix))
            with m.If(final):
                m.d.sync += self._in_body.eq(0)
            with m.If(left != 0):
                m.d.sync += left.eq(left - 8)
            with m.If(move.source == Source.STORE):
                m.d.sync += self._address.eq(self._address + 1)
        with m.If(self.input.tvalid & self.input.tready & (receiver.fault != Status.OK)):
            m.d.sync += [self.fault.eq(receiver.fault), self._in_body.eq(0)]

    def _write_sinks(self, m: Module, store: SmallRam) -> None:
        move, words = self._move, self._merger.words
        sinks: list[tuple[Value, Stream]] = [
            (move.to_output, self.output),
            (move.to_sponge, self._sponge.absorbed),
            (move.to_decoder, self._decoder.words),
        ]
        m.d.comb += words.ready.eq(Cat(~chosen | sink.ready for chosen, sink in sinks).all())
        moves = wire(m, words.moves, "moves")
        for chosen, sink in sinks:
            m.d.comb += [sink.valid.eq(moves & chosen), sink.data.eq(words.data)]
        m.d.comb += [
            self.output.size.eq(words.size),
            self.output.last.eq(words.last),
            self._sponge.absorbed.last.eq(words.last & (move.padding != 0)),
            store.written.eq(words.data),
            store.write.eq(moves & move.to_store),
        ]
        with m.If(moves & (move.to_store | move.to_comparer)):
            m.d.sync += self._address.eq(self._address + 1)
        with m.If(moves & move.to_comparer & (words.data != store.read)):
            m.d.sync += self.refused.eq(1)
