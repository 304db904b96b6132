"""An AXI4-Lite subordinate around a core. No access waits for the core, so none can hang."""

from functools import reduce
from operator import or_

from amaranth.hdl import Cat, ClockDomain, Elaboratable, Instance, Module, Mux, Signal, Value

from ..design import Design
from ..engines.core import Ports
from ..interface import VERIFY_AGAIN, Operation
from ..units.logic import declassify, wire
from . import registers as r
from .window import Window

OKAY, SLVERR = 0, 2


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
    """The core's streams either end in a window of registers, or are ports of the wrapper."""

    def __init__(self, design: Design, bus: r.Bus) -> None:
        super().__init__()
        self.design, self.bus, self._core = design, bus, Ports()
        self._window = Window(self._core) if r.DATA in bus.registers else None
        self._flags = {flag: Signal(name=flag.name.lower()) for flag in bus.flags}
        self._irq_enable = Signal(len(bus.flags))
        self._running = Signal()

    @property
    def inputs(self) -> list[Signal]:
        return super().inputs + self._streams(self._core.inputs)

    @property
    def outputs(self) -> list[Signal]:
        return super().outputs + self._streams(self._core.outputs)

    def _streams(self, ports: list[Signal]) -> list[Signal]:
        return [port for port in ports if "_axis_" in port.name and not self._window]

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
        m.d.sync += [aborting.eq(0), core.start.eq(0)]
        ended = wire(m, aborting | (core.done & ~core.start), "ended")
        idle, active = ~self._running & ~aborting, self._running & ~ended
        conditions = {r.READY: idle & core.ready, r.DONE: idle & core.done}
        if self._window:
            conditions |= self._window.connect(m, active, ended)
        else:
            conditions |= {r.RUNNING: active, r.CAN_READ: active & core.output.tvalid}
        m.d.comb += [self._flags[flag].eq(holds) for flag, holds in conditions.items()]
        m.d.sync += self.irq.eq((Cat(*self._flags.values()) & self._irq_enable).any())

        with m.If(ended):
            m.d.sync += self._running.eq(0)
        self._serve_writes(m, aborting)
        self._serve_reads(m)
        return m

    def _serve_writes(self, m: Module, aborting: Signal) -> None:
        """Address and data are taken together, so no register holds a word on its way in."""
        core, flags, window = self._core, self._flags, self._window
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
            if window:
                window.begin_request(m, number)
        with m.Elif(writes(r.ABORT)):
            m.d.sync += [aborting.eq(1), core.operation.eq(0)]
        with m.Elif(writes(r.IRQ_ENABLE)):
            m.d.sync += self._irq_enable.eq(number)
        if window:
            with m.Elif(writes(r.LENGTH) & flags[r.WANTS_LENGTH]):
                window.begin_packet(m, number)
            with m.Elif(writes(r.DATA) & flags[r.CAN_WRITE]):
                window.take_word(m, self.wdata)
        with m.Elif(self.awready):
            m.d.sync += self.bresp.eq(SLVERR)

    def _serve_reads(self, m: Module) -> None:
        results = {r.RESULT: self._core.status, r.ATTEMPTS: self._core.attempts}
        fields = self._flags | {at: Mux(self._flags[r.DONE], x, 0) for at, x in results.items()}
        status = reduce(or_, (value << field.shift for field, value in fields.items()))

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
            with m.Elif(_selects(self.araddr, r.IDENTITY)):
                m.d.sync += self.rdata.eq(self.bus.identity(self.design))
            if self._window:
                with m.Elif(_selects(self.araddr, r.DATA) & self._flags[r.CAN_READ]):
                    self._window.give_word(m, self.rdata)
            with m.Else():
                m.d.sync += self.rresp.eq(SLVERR)
