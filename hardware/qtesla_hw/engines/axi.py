"""The two AXI4-Stream ports. No output depends combinationally on an input."""

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal

from ..interface import Status
from ..units.logic import WORD, Stream, wire


class Axis:
    def __init__(self, prefix: str) -> None:
        self.tdata = Signal(WORD, name=f"{prefix}_tdata")
        self.tkeep = Signal(8, name=f"{prefix}_tkeep")
        self.tlast = Signal(name=f"{prefix}_tlast")
        self.tvalid = Signal(name=f"{prefix}_tvalid")
        self.tready = Signal(name=f"{prefix}_tready")


class Receiver(Elaboratable):
    """Compares each beat with what the program expects. Combinational."""

    def __init__(self, port: Axis, count_bits: int) -> None:
        self.port = port
        self.expected = Signal(count_bits)  # The bytes still due, or zero for any number.
        self.ends_packet = Signal()
        self.size = Signal(range(9))
        self.final = Signal()
        self.fault = Signal(Status)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        keep, last = self.port.tkeep, self.port.tlast
        m.d.comb += self.size.eq(sum(keep))
        any_length = wire(m, self.expected == 0, "any_length")
        m.d.comb += self.final.eq(Mux(any_length, last, self.expected <= 8))
        must_end = wire(m, self.final & self.ends_packet, "must_end")

        with m.If((keep[1:] & ~keep[:-1]).any() | (~last & ~keep[-1])):
            m.d.comb += self.fault.eq(Status.BAD_KEEP)
        with m.Elif(~any_length):
            with m.If(last & (~must_end | (self.size < self.expected[:4]))):
                m.d.comb += self.fault.eq(Status.SHORT_PACKET)
            with m.Elif(must_end & (~last | (self.size > self.expected[:4]))):
                m.d.comb += self.fault.eq(Status.LONG_PACKET)
        return m


class Sender(Elaboratable):
    """Two registers, so that a word can arrive while TREADY falls. Only output ever enters them."""

    def __init__(self, port: Axis) -> None:
        self.port = port
        self.words = Stream("sent", range(9))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port, words = self.port, self.words
        keep = Cat(words.size > byte for byte in range(8))
        arriving, shown = (words.data, keep, words.last), (port.tdata, port.tkeep, port.tlast)
        spare = [Signal.like(each, name="spare") for each in shown]
        waiting = Signal()
        m.d.comb += words.ready.eq(~waiting)
        with m.If(~port.tvalid | port.tready):
            m.d.sync += [port.tvalid.eq(waiting | words.valid), waiting.eq(0)]
            with m.If(waiting | words.valid):
                for target, old, new in zip(shown, spare, arriving, strict=True):
                    m.d.sync += target.eq(Mux(waiting, old, new))
        with m.Elif(words.moves):
            m.d.sync += waiting.eq(1)
            m.d.sync += [old.eq(new) for old, new in zip(spare, arriving, strict=True)]
        return m
