"""The registers LENGTH and DATA, through which a CPU feeds and drains a core's streams."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value

from ..engines.core import Ports
from ..units.logic import select, wire
from . import registers as r

# The packets of each request, by its operation.
PACKETS = (1, 3, 3, 2)


class Window:
    """It holds one beat of a request, and nothing of a reply."""

    def __init__(self, core: Ports) -> None:
        self._request, self._reply = core.input, core.output
        self._packets_left = Signal(2)
        self._bytes_left = Signal(32)
        # Whether the next word is the upper half of its beat.
        self._writes_upper = Signal()
        self._reads_upper = Signal()

    def connect(self, m: Module, active: Value, ended: Value) -> dict[r.Field, Value]:
        """Returns its flags of STATUS."""
        request, reply = self._request, self._reply
        m.d.sync += reply.tready.eq(0)
        beat = [request.tvalid, request.tdata, request.tkeep, request.tlast]
        with m.If((request.tvalid & request.tready) | ended):
            m.d.sync += [each.eq(0) for each in beat]
        with m.If(ended):
            progress = [self._packets_left, self._bytes_left, self._writes_upper, self._reads_upper]
            m.d.sync += [each.eq(0) for each in progress]
        has_room, is_between = wire(m, active & ~request.tvalid, "has_room"), self._bytes_left == 0
        return {
            r.CAN_WRITE: has_room & ~is_between,
            r.CAN_READ: active & reply.tvalid & ~reply.tready,
            r.WANTS_LENGTH: has_room & is_between & (self._packets_left != 0),
        }

    def begin_request(self, m: Module, operation: Value) -> None:
        m.d.sync += self._packets_left.eq(select(operation, PACKETS))

    def begin_packet(self, m: Module, length: Value) -> None:
        m.d.sync += [self._bytes_left.eq(length), self._packets_left.eq(self._packets_left - 1)]
        m.d.sync += [each.eq(length == 0) for each in (self._request.tvalid, self._request.tlast)]

    def take_word(self, m: Module, word: Value) -> None:
        beat, left, upper = self._request, self._bytes_left, self._writes_upper
        is_last = wire(m, left <= r.WORD_BYTES, "is_last")
        for half, is_due in enumerate((~upper, upper)):
            with m.If(is_due):
                m.d.sync += beat.tdata.word_select(half, 32).eq(word)
                m.d.sync += beat.tkeep.word_select(half, 4).eq(Cat(left > at for at in range(4)))
        m.d.sync += [
            left.eq(Mux(is_last, 0, left - r.WORD_BYTES)),
            upper.eq(~upper & ~is_last),
            beat.tvalid.eq(upper | is_last),
            beat.tlast.eq(is_last),
        ]

    def give_word(self, m: Module, word: Signal) -> None:
        beat, upper = self._reply, self._reads_upper
        kept = Cat(Mux(beat.tkeep[at], beat.tdata.word_select(at, 8), 0) for at in range(8))
        has_more = ~upper & beat.tkeep[4]
        m.d.sync += word.eq(Mux(upper, kept[32:], kept[:32]))
        m.d.sync += [upper.eq(has_more), beat.tready.eq(~has_more)]
