"""Closes the gaps that discarded samples leave, and writes whole words to memory."""

from amaranth.hdl import Cat, Const, Elaboratable, Module, Mux, Signal, Value, signed

from ..params import Ring
from .logic import connect, signals, wire


class WritePort:
    def __init__(self, ring: Ring, lanes: int, words: int) -> None:
        self.word = Signal(range(words), name="write_word")
        self.lanes = Signal(lanes)
        self.data = signals("write_data", lanes, ring.bits)
        self.valid = Signal(name="write_valid")
        self.granted = Signal(name="write_granted")


class Collector(Elaboratable):
    """Fills coefficients `first` to `end`, and ignores what comes after.

    It and everything before it move only when `advance` is high. With `reverse`, only lane 0 is
    used, and each index is bit-reversed within its block.
    """

    def __init__(self, ring: Ring, lanes: int, port: WritePort) -> None:
        self.ring, self.lanes, self.port = ring, lanes, port
        self.lane_bits = lanes.bit_length() - 1
        index_bits = len(port.word) + self.lane_bits + 1
        self.restart = Signal()
        self.first = Signal(index_bits)
        self.end = Signal(index_bits)
        self.reverse = Signal()
        self.values = signals("value", lanes, signed(ring.bits + 1))
        self.kept = Signal(lanes)
        self.advance = Signal()
        self.filled = Signal()
        self.busy = Signal()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port, lanes, lane_bits = self.port, self.lanes, self.lane_bits
        position = Signal.like(self.first)
        end = Signal.like(self.end)
        m.d.comb += [
            self.advance.eq(~port.valid | port.granted),
            self.filled.eq(position[lane_bits:] == end[lane_bits:]),
        ]

        values = signals("offered", lanes, self.values[0].shape())
        offered = Signal(lanes)
        kept = wire(m, Mux(self.filled, 0, offered), "kept")
        index = wire(m, Mux(self.reverse, self._reversed(position), position), "index")
        before = [Const(0, lane_bits + 1)]
        for lane in range(lanes):
            before.append(wire(m, before[-1] + kept[lane], f"before{lane}", lane_bits + 1))
        fill = index[:lane_bits]

        # Each carries whether it is kept, its lane to be, and its residue.
        items = signals("item", lanes, 1 + lane_bits + self.ring.bits)
        word = Signal.like(port.word)
        level = Signal(lane_bits)
        whole = Signal()
        held = signals("held", lanes, self.ring.bits)
        routed = self._route(m, items)
        with m.If(self.advance):
            m.d.sync += [*connect(values, self.values), offered.eq(self.kept)]

            for lane, (item, value) in enumerate(zip(items, values, strict=True)):
                residue = value + Mux(value[-1], self.ring.q, 0)
                m.d.sync += item.eq(Cat(kept[lane], (fill + before[lane])[:lane_bits], residue))
            m.d.sync += [
                position.eq(position + before[-1]),
                word.eq(index[lane_bits:]),
                level.eq(fill),
                whole.eq(Mux(self.reverse, kept[0], (fill + before[-1])[lane_bits])),
            ]

            for lane, item in enumerate(routed):
                residue = item[1 + lane_bits :]
                m.d.sync += port.data[lane].eq(Mux(lane < level, held[lane], residue))
                with m.If(item[0]):
                    m.d.sync += held[lane].eq(residue)
            m.d.sync += [
                port.word.eq(word),
                port.lanes.eq(Mux(self.reverse, 1 << level, -1)),
                port.valid.eq(whole),
            ]
        with m.If(self.restart):
            m.d.sync += [position.eq(self.first), end.eq(self.end)]
        m.d.comb += self.busy.eq(offered.any() | whole | port.valid)
        return m

    def _reversed(self, position: Value) -> Value:
        bits = self.ring.block.bit_length() - 1
        return Cat(position[:bits][::-1], position[bits:])

    def _route(self, m: Module, items: list[Value]) -> list[Value]:
        """A butterfly network, lowest bit first. Items keep their cyclic order, so none collide."""
        for bit in range(self.lane_bits):
            following = []
            for lane, own in enumerate(items):
                other, wanted = items[lane ^ (1 << bit)], lane >> bit & 1
                comes, stays = (each[0] & (each[1 + bit] == wanted) for each in (other, own))
                comes = wire(m, comes, f"comes{bit}_{lane}")
                item = Cat(comes | stays, Mux(comes, other[1:], own[1:]))
                following.append(wire(m, item, f"routed{bit}_{lane}"))
            items = following
        return items
