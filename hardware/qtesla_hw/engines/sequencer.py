"""Fetches instructions in order, hands them to the engines and takes the jumps."""

from typing import Any

from amaranth.hdl import Cat, Elaboratable, Module, Signal, Value

from ..design import Design
from ..interface import Status
from ..isa import KINDS, Action, Compute, Control, Move
from ..programs.image import Image
from ..units.logic import bits_of, declassify, layout_of, rom, select
from .arithmetic import Arithmetic
from .transfer import Transfer

KIND_BITS = 2


def layouts_of(image: Image) -> dict[type, Any]:
    return {
        kind: layout_of(kind, [each for each in image.instructions if isinstance(each, kind)])
        for kind in KINDS
    }


def _idle(*engines: Transfer | Arithmetic) -> Value:
    return ~Cat(engine.busy | engine.flushing for engine in engines).any()


class Sequencer(Elaboratable):
    """Runs the program of `operation` from `start` until it raises `finished`."""

    def __init__(
        self, design: Design, image: Image, transfer: Transfer, arithmetic: Arithmetic
    ) -> None:
        self.design, self.image = design, image
        self.transfer, self.arithmetic = transfer, arithmetic
        self.start = Signal()
        self.operation = Signal(range(len(image.entries)))
        self.sending = Signal()
        self.finished = Signal()
        self.status = Signal(Status)
        self.nonces = Signal(range(design.params.nonce_limit + 1))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        image, transfer, arithmetic = self.image, self.transfer, self.arithmetic
        layouts = layouts_of(image)
        words = [
            KINDS.index(type(each)) | (waits | bits_of(layouts[type(each)], each) << 1) << KIND_BITS
            for each, waits in zip(image.instructions, image.waits, strict=True)
        ]
        width = KIND_BITS + 1 + max(layout.size for layout in layouts.values())
        address = Signal(range(len(words)))
        word = Signal(width)
        fetched = rom(m, "program", width, words, address, "auto")
        # The memory answers a cycle after its address changes.
        seeking = Signal()
        fetching = Signal()
        pending: dict[type, Signal] = {
            kind: Signal(name=f"{kind.__name__.lower()}_pending") for kind in KINDS
        }
        m.d.sync += [seeking.eq(0), fetching.eq(seeking)]
        with m.If(self.start):
            m.d.sync += [address.eq(select(self.operation, image.entries)), seeking.eq(1)]
        with m.If(fetching):
            m.d.sync += [word.eq(fetched), address.eq(address + 1)]
            m.d.sync += [pending[kind].eq(fetched[:KIND_BITS] == i) for i, kind in enumerate(KINDS)]

        operands = word[KIND_BITS + 1 :]
        waits = word[KIND_BITS] if self.design.point.concurrent else 1
        for own, engine, other in ((Move, transfer, arithmetic), (Compute, arithmetic, transfer)):
            free = ~engine.busy & ~(other.busy & waits) & ~other.flushing
            m.d.comb += engine.offered.eq(operands)
            m.d.comb += engine.issue.eq(pending[own] & free)

        control = Signal(layouts[Control])
        retired = Signal()
        jumps = Signal()
        m.d.comb += control.eq(operands)
        with m.If(pending[Control]):
            self._control(m, control, retired, jumps)
        with m.If(retired | transfer.issue | arithmetic.issue):
            m.d.sync += [flag.eq(0) for flag in pending.values()]
            m.d.sync += [fetching.eq(~jumps), seeking.eq(jumps)]
            with m.If(jumps):
                m.d.sync += address.eq(control.operand)
        with m.If(transfer.fault != Status.OK):
            m.d.comb += [self.finished.eq(1), self.status.eq(transfer.fault)]
        return m

    def _control(self, m: Module, control: Any, retired: Signal, jumps: Signal) -> None:
        params, transfer, arithmetic = self.design.params, self.transfer, self.arithmetic
        with m.Switch(control.action):
            with m.Case(Action.JUMP):
                m.d.comb += [retired.eq(1), jumps.eq(1)]
            with m.Case(Action.JUMP_IF_FILLED):
                m.d.comb += [retired.eq(~transfer.busy), jumps.eq(transfer.filled)]
            flags = {transfer: transfer.refused, arithmetic: arithmetic.out_of_bounds}
            judges: dict[Action, list[Transfer | Arithmetic]] = {
                Action.JUMP_IF_REFUSED: [transfer],
                Action.JUMP_IF_OUT_OF_BOUNDS: [arithmetic],
                Action.JUMP_IF_EITHER_FAILS: [transfer, arithmetic],
            }
            for action, engines in judges.items():
                with m.Case(action):
                    idle = _idle(*engines)
                    failed = Cat(flags[engine] for engine in engines).any()
                    # An observer may learn that a polynomial failed, but not where or how.
                    m.d.comb += jumps.eq(declassify(m, failed, idle, "verdict"))
                    m.d.comb += [retired.eq(idle), *(each.clear.eq(idle) for each in engines)]
            with m.Case(Action.NEXT_NONCE):
                with m.If(self.nonces == params.nonce_limit):
                    m.d.comb += [self.finished.eq(1), self.status.eq(Status.EXHAUSTED)]
                with m.Else():
                    m.d.comb += retired.eq(1)
                    m.d.sync += self.nonces.eq(self.nonces + 1)
                    m.d.sync += transfer.nonce.eq(transfer.nonce + params.nonce_step)
            with m.Case(Action.DONE):
                m.d.comb += self.finished.eq(_idle(transfer, arithmetic) & ~self.sending)
                m.d.comb += self.status.eq(control.operand)
