"""An AXI4-Lite subordinate around a core. No access waits for the core, so none can hang."""

from functools import reduce
from operator import or_

from amaranth.hdl import Cat, ClockDomain, Elaboratable, Instance, Module, Mux, Signal, Value

from ..design import Design
from ..engines.core import Ports
from ..interface import VERIFY_AGAIN, Operation
from ..units.logic import declassify, select, wire
from . import registers as r

OKAY, SLVERR = 0, 2
# The packets of each request, by its operation.
PACKETS = (1, 3, 3, 2)


class BusPorts:
    def __init__(self) -> None:
        def port(name: str, bits: int = 1) -> Signal:
            return Signal(bits, name=f"s_axi_{name}")

        self.aclk = Signal()
        self.aresetn = Signal()
        self.irq = Signal()
        self.awaddr, self.araddr = port("awaddr", r.ADDRESS_BITS), port("araddr", r.ADDRESS_BITS)
        self.wdata, self.wstrb, self.rdata = port("wdata", 32), port("wstrb", 4), port("rdata", 32)
        self.bresp, self.rresp = port("bresp", 2), port("rresp", 2)
        self.awvalid, self.awready = port("awvalid"), port("awready")
        self.wvalid, self.wready = port("wvalid"), port("wready")
        self.bvalid, self.bready = port("bvalid"), port("bready")
        self.arvalid, self.arready = port("arvalid"), port("arready")
        self.rvalid, self.rready = port("rvalid"), port("rready")

    @property
    def inputs(self) -> list[Signal]:
        writing = [self.awaddr, self.awvalid, self.wdata, self.wstrb, self.wvalid, self.bready]
        return [self.aclk, self.aresetn, *writing, self.araddr, self.arvalid, self.rready]

    @property
    def outputs(self) -> list[Signal]:
        writing = [self.awready, self.wready, self.bresp, self.bvalid]
        return [*writing, self.arready, self.rdata, self.rresp, self.rvalid, self.irq]


def _selects(address: Value, register: r.Register) -> Value:
    low = (r.WORD_BYTES * register.words).bit_length() - 1
    return (address[:2] == 0) & (address[low:] == register.offset >> low)


class Wrapper(BusPorts, Elaboratable):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, self._core = design, Ports()
        self._flags = {flag: Signal(name=flag.name.lower()) for flag in r.FLAGS}
        self._irq_enable = Signal(len(r.FLAGS))
        self._running = Signal()
        self._packets_left = Signal(2)
        self._bytes_left = Signal(32)
        # Whether the next word is the upper half of its beat.
        self._writes_upper = Signal()
        self._reads_upper = Signal()

    def elaborate(self, platform: object) -> Module:
        m, core = Module(), self._core
        m.domains.sync = clock = ClockDomain()
        m.d.comb += [clock.clk.eq(self.aclk), clock.rst.eq(~self.aresetn), core.clk.eq(self.aclk)]
        pins = {f"i_{port.name}": port for port in core.inputs}
        m.submodules.core = Instance(
            self.design.name, **pins, **{f"o_{port.name}": port for port in core.outputs}
        )

        aborting = Signal()
        m.d.comb += core.rst.eq(aborting | ~self.aresetn)
        m.d.sync += [each.eq(0) for each in (aborting, core.start, core.output.tready)]
        ended = wire(m, aborting | (core.done & ~core.start), "ended")
        idle, active = ~self._running & ~aborting, self._running & ~ended
        has_room = wire(m, active & ~core.input.tvalid, "has_room")
        is_between = self._bytes_left == 0
        conditions = {
            r.READY: idle & core.ready,
            r.DONE: idle & core.done,
            r.CAN_WRITE: has_room & ~is_between,
            r.CAN_READ: active & core.output.tvalid & ~core.output.tready,
            r.WANTS_LENGTH: has_room & is_between & (self._packets_left != 0),
        }
        m.d.comb += [self._flags[flag].eq(holds) for flag, holds in conditions.items()]
        m.d.sync += self.irq.eq((self._flag_bits() & self._irq_enable).any())

        beat = [core.input.tvalid, core.input.tdata, core.input.tkeep, core.input.tlast]
        with m.If((core.input.tvalid & core.input.tready) | ended):
            m.d.sync += [each.eq(0) for each in beat]
        with m.If(ended):
            progress = [self._packets_left, self._bytes_left, self._writes_upper, self._reads_upper]
            m.d.sync += [each.eq(0) for each in (self._running, *progress)]
        self._serve_writes(m, aborting)
        self._serve_reads(m)
        return m

    def _flag_bits(self) -> Value:
        return Cat(self._flags[flag] for flag in sorted(r.FLAGS, key=lambda flag: flag.shift))

    def _serve_writes(self, m: Module, aborting: Signal) -> None:
        """Address and data are taken together, so no register holds a word on its way in."""
        core, flags = self._core, self._flags
        m.d.sync += self.awready.eq(self.awvalid & self.wvalid & ~self.awready & ~self.bvalid)
        m.d.comb += self.wready.eq(self.awready)
        with m.If(self.bvalid & self.bready):
            m.d.sync += [self.bvalid.eq(0), self.bresp.eq(0)]
        with m.If(self.awready):
            m.d.sync += [self.bvalid.eq(1), self.bresp.eq(OKAY)]

        def writes(register: r.Register) -> Value:
            return self.awready & self.wstrb.all() & _selects(self.awaddr, register)

        number = declassify(m, self.wdata, ~_selects(self.awaddr, r.DATA), "register")
        last_operation = VERIFY_AGAIN if self.design.keeps_key else Operation.VERIFY
        with m.If(writes(r.START) & flags[r.READY] & (number <= last_operation)):
            m.d.sync += [core.start.eq(1), core.operation.eq(number), self._running.eq(1)]
            m.d.sync += self._packets_left.eq(select(number, PACKETS))
        with m.Elif(writes(r.ABORT)):
            m.d.sync += [aborting.eq(1), core.operation.eq(0)]
        with m.Elif(writes(r.LENGTH) & flags[r.WANTS_LENGTH]):
            m.d.sync += [self._bytes_left.eq(number), self._packets_left.eq(self._packets_left - 1)]
            m.d.sync += [each.eq(number == 0) for each in (core.input.tvalid, core.input.tlast)]
        with m.Elif(writes(r.IRQ_ENABLE)):
            m.d.sync += self._irq_enable.eq(number)
        with m.Elif(writes(r.DATA) & flags[r.CAN_WRITE]):
            self._take_word(m)
        with m.Elif(self.awready):
            m.d.sync += self.bresp.eq(SLVERR)

    def _take_word(self, m: Module) -> None:
        beat, left, upper = self._core.input, self._bytes_left, self._writes_upper
        is_last = wire(m, left <= r.WORD_BYTES, "is_last")
        for half, is_due in enumerate((~upper, upper)):
            with m.If(is_due):
                m.d.sync += beat.tdata.word_select(half, 32).eq(self.wdata)
                m.d.sync += beat.tkeep.word_select(half, 4).eq(Cat(left > at for at in range(4)))
        m.d.sync += [
            left.eq(Mux(is_last, 0, left - r.WORD_BYTES)),
            upper.eq(~upper & ~is_last),
            beat.tvalid.eq(upper | is_last),
            beat.tlast.eq(is_last),
        ]

    def _serve_reads(self, m: Module) -> None:
        core, beat, upper = self._core, self._core.output, self._reads_upper
        results = {r.RESULT: core.status, r.ATTEMPTS: core.attempts}
        fields = self._flags | {at: Mux(self._flags[r.DONE], x, 0) for at, x in results.items()}
        status = reduce(or_, (value << field.shift for field, value in fields.items()))
        kept = Cat(Mux(beat.tkeep[at], beat.tdata.word_select(at, 8), 0) for at in range(8))

        m.d.sync += self.arready.eq(self.arvalid & ~self.arready & ~self.rvalid)
        # A word of a secret key stays only until it is taken.
        with m.If(self.rvalid & self.rready):
            m.d.sync += [self.rvalid.eq(0), self.rdata.eq(0), self.rresp.eq(0)]
        with m.If(self.arready):
            m.d.sync += [self.rvalid.eq(1), self.rresp.eq(OKAY)]
            with m.If(_selects(self.araddr, r.STATUS)):
                m.d.sync += self.rdata.eq(status)
            with m.Elif(_selects(self.araddr, r.IRQ_ENABLE)):
                m.d.sync += self.rdata.eq(self._irq_enable)
            with m.Elif(_selects(self.araddr, r.DATA) & self._flags[r.CAN_READ]):
                has_more = ~upper & beat.tkeep[4]
                m.d.sync += self.rdata.eq(Mux(upper, kept[32:], kept[:32]))
                m.d.sync += [upper.eq(has_more), beat.tready.eq(~has_more)]
            with m.Else():
                m.d.sync += self.rresp.eq(SLVERR)
