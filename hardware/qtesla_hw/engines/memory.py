"""Polynomial memory. A word holds one coefficient for each lane."""

from amaranth.hdl import Elaboratable, Module, Mux, Signal, Value
from amaranth.lib.memory import Memory

from ..params import Ring
from ..units.collector import WritePort
from ..units.encoder import ReadPort
from ..units.logic import Wipe, connect, register, signals, wire


class Bank:
    """One read and one write a cycle. Each lane is a RAM of its own."""

    def __init__(self, name: str, bits: int, lanes: int, rows: int) -> None:
        self.name, self.rows = name, rows
        self.reading = Signal(name=f"{name}_reading")
        self.read_row = Signal(range(rows), name=f"{name}_read_row")
        self.read = signals(f"{name}_read", lanes, bits)
        self.write_lanes = Signal(lanes, name=f"{name}_write_lanes")
        self.write_row = Signal(range(rows), name=f"{name}_write_row")
        self.written = signals(f"{name}_written", lanes, bits)

    def build(self, m: Module, wipe: Wipe) -> None:
        """Whoever drives `written` is held in reset during a wipe, so it is zero then."""
        row = wire(m, Mux(wipe.active, wipe.row, self.write_row), "row", len(self.write_row))
        for lane, (read, written) in enumerate(zip(self.read, self.written, strict=True)):
            memory = Memory(shape=len(read), depth=self.rows, init=[])
            m.submodules[f"{self.name}_{lane}"] = memory
            reader, writer = memory.read_port(), memory.write_port()
            m.d.comb += [
                reader.addr.eq(self.read_row),
                read.eq(reader.data),
                writer.addr.eq(row),
                writer.data.eq(written),
                writer.en.eq(wipe.active | self.write_lanes[lane]),
            ]


class Slots(Elaboratable):
    """The programs' polynomials, in two banks.

    A word's bank is the XOR of the top and bottom bits of its index in the block, so the two words
    of a butterfly step never share one. The arithmetic engine never waits. The transfer engine
    takes the cycles that it leaves: most of them, since transforms work in scratch memory.
    """

    def __init__(self, ring: Ring, lanes: int, slots: int, shared: bool, wipe: Wipe) -> None:
        self.ring, self.lanes, self.shared, self.wipe = ring, lanes, shared, wipe
        words = slots * ring.n // lanes
        self.rows = words // 2
        self.arithmetic = [Bank(f"wanted{i}", ring.bits, lanes, self.rows) for i in range(2)]
        self.reader, self.writer = ReadPort(ring, lanes, words), WritePort(ring, lanes, words)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        reader, writer = self.reader, self.writer
        read_bank = wire(m, self._bank_of(reader.word), "read_bank")
        write_bank = wire(m, self._bank_of(writer.word), "write_bank")
        writing = [wire(m, each.write_lanes[0], "writing") for each in self.arithmetic]
        for index, wanted in enumerate(self.arithmetic):
            bank = Bank(f"slots{index}", self.ring.bits, self.lanes, self.rows)
            bank.build(m, self.wipe)
            lanes = Mux(writer.valid & (write_bank == index), writer.lanes, 0)
            data = zip(wanted.written, writer.data, strict=True)
            m.d.comb += [
                bank.read_row.eq(Mux(wanted.reading, wanted.read_row, reader.word[1:])),
                *connect(wanted.read, bank.read),
                bank.write_row.eq(Mux(writing[index], wanted.write_row, writer.word[1:])),
                bank.write_lanes.eq(Mux(writing[index], -1, lanes)),
                *connect(bank.written, (Mux(writing[index], *pair) for pair in data)),
            ]

        even, odd = self.arithmetic
        from_odd = register(m, read_bank, "from_odd")
        words = zip(odd.read, even.read, strict=True)
        m.d.comb += connect(reader.data, (Mux(from_odd, *pair) for pair in words))
        if self.shared:
            m.d.comb += [
                reader.granted.eq(~Mux(read_bank, odd.reading, even.reading)),
                writer.granted.eq(~Mux(write_bank, writing[1], writing[0])),
            ]
        else:
            m.d.comb += [reader.granted.eq(1), writer.granted.eq(1)]
        return m

    def _bank_of(self, word: Value) -> Value:
        return word[0] ^ word[(self.ring.block // self.lanes).bit_length() - 2]
