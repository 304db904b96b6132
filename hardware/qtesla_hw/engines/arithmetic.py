"""The arithmetic engine: runs a routine's passes through the butterflies."""

from collections.abc import Iterable
from typing import Any

from amaranth.hdl import Cat, Elaboratable, Module, Mux, Signal, Value
from amaranth.lib import data

from ..isa import Routine
from ..params import Params
from ..units.butterfly import Butterfly
from ..units.logic import Wipe, bits_of, connect, layout_of, register, rom, select, wire
from ..units.passes import Addend, Geometry, Microcode, Pass
from ..units.rounding import Rounder
from .memory import Bank

# A step reads operand b, then everything else, and then its data enter the butterflies.
READ, ENTER = 1, 2


def microcode_for(params: Params, lanes: int, routines: Iterable[Routine]) -> Microcode:
    latency = ENTER - READ + Butterfly.latency_for(params.ring.q) + 1
    return Microcode(params.ring, lanes, routines, latency)


class Arithmetic(Elaboratable):
    def __init__(
        self, params: Params, code: Microcode, layout: Any, slots: list[Bank], wipe: Wipe
    ) -> None:
        self.params, self.code, self.slots, self.wipe = params, code, slots, wipe
        self.offered = Signal(layout)
        self.issue = Signal()
        self.busy = Signal()
        self.out_of_bounds = Signal()
        self.clear = Signal()

        self._running = Signal(layout)
        self._rows = code.words // 2
        self._block_row_bits = (code.block_words // 2).bit_length() - 1
        ring = params.ring
        self._scratch = [Bank(f"scratch{i}", ring.bits, code.lanes, code.words) for i in range(2)]
        self._butterflies = [Butterfly(ring.q) for _ in range(code.lanes)]
        self._rounders = [Rounder(params) for _ in range(code.lanes)]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for bank in self._scratch:
            bank.build(m, self.wipe)
        for lane in range(self.code.lanes):
            m.submodules[f"butterfly{lane}"] = self._butterflies[lane]
            m.submodules[f"rounder{lane}"] = self._rounders[lane]

        leave = ENTER + self._butterflies[0].latency
        steps = [self._generate(m)]
        for cycle in range(leave + self._rounders[0].latency):
            steps.append(Signal(steps[0].shape(), name=f"step{cycle + 1}"))
            m.d.sync += steps[-1].eq(steps[-2])
        with m.If(steps[-1].ends):
            m.d.sync += self.busy.eq(0)
        with m.If(self.issue):
            m.d.sync += [self.busy.eq(1), self._running.eq(self.offered)]

        b = self._read_b(m, steps[0], steps[READ])
        self._read_operands(m, steps[READ])
        self._feed(m, steps[ENTER], b, self._read_factors(m, steps[READ], steps[ENTER]))
        self._write(m, steps[leave])
        self._round(m, steps[-1], b, leave - ENTER)
        return m

    def _generate(self, m: Module) -> Any:
        """One step a cycle: the pass, and how far into it."""
        code = self.code
        layout = layout_of(Pass, code.passes)
        current = Signal(layout)
        following = Signal(range(len(code.passes) + 1))
        active = Signal()
        t = Signal(range(max(each.cycles for each in code.passes) + 1))
        entry = select(self.offered.routine, [code.entries.get(each) for each in Routine])
        index = wire(m, Mux(self.busy, following, entry), "index")
        table = [bits_of(layout, each) for each in code.passes]
        fetched = rom(m, "passes", layout.size, table, index, "logic")

        ends_pass = wire(m, active & (t + 1 == current.cycles), "ends_pass")
        with m.If(active):
            m.d.sync += t.eq(t + 1)
        with m.If(ends_pass & current.last):
            m.d.sync += active.eq(0)
        with m.Elif(ends_pass | self.issue):
            m.d.sync += [current.eq(fetched), following.eq(index + 1), t.eq(0), active.eq(1)]

        carried = {
            name: field.shape
            for name, field in layout
            if name not in ("factors", "step_mask", "cycles", "last")
        }
        extra = {"t": range(code.words), "factor": range(len(code.factors)), "valid": 1, "ends": 1}
        step = Signal(data.StructLayout(carried | extra), name="step0")
        pointwise = current.geometry == Geometry.POINTWISE
        m.d.comb += [step[name].eq(current[name]) for name in carried]
        m.d.comb += [
            step.t.eq(t),
            step.factor.eq(current.factors + (t & current.step_mask)),
            step.valid.eq(active & (t < Mux(pointwise, code.words, self._rows))),
            step.ends.eq(ends_pass & current.last),
        ]
        return step

    def _places(self, step: Any, apart: Geometry) -> tuple[list[Value], Value]:
        """Each bank's row, and the bank of the step's first word."""
        t, bits = step.t, self._block_row_bits
        is_apart, pointwise = step.geometry == apart, step.geometry == Geometry.POINTWISE
        near = Mux(pointwise, t[1:], t)
        rows = [Mux(is_apart, Cat(t[1:bits], t[0] ^ bank, t[bits:]), near) for bank in range(2)]
        return rows, Mux(is_apart | pointwise, t[0], t[bits - 1])

    def _in_slot(self, slot: Value, row: Value) -> Value:
        """The row within a memory of several polynomials."""
        bits = self._block_row_bits
        return Cat(row[:bits], slot * self.params.ring.blocks + row[bits:])

    def _read_b(self, m: Module, step: Any, later: Any) -> list[Value]:
        """A cycle early, when operand a is in the other bank."""
        slot = Mux(step.addend == Addend.RESULT, self._running.result, self._running.b)
        pointwise = step.valid & (step.geometry == Geometry.POINTWISE)
        needed = pointwise & (step.times_operand | step.to_slot)
        row = wire(m, self._in_slot(slot, step.t[1:]), "b_row")
        for index, bank in enumerate(self.slots):
            with m.If(needed & (step.t[0] == index)):
                m.d.comb += [bank.reading.eq(1), bank.read_row.eq(row)]
        words = zip(self.slots[1].read, self.slots[0].read, strict=True)
        return [register(m, Mux(later.t[0], *pair), f"b{lane}") for lane, pair in enumerate(words)]

    def _read_operands(self, m: Module, step: Any) -> None:
        rows, first = self._places(step, Geometry.FORWARD)
        for index, (slots, scratch) in enumerate(zip(self.slots, self._scratch, strict=True)):
            row = y_row = wire(m, rows[index], f"row{index}")
            if self.params.ring.theta:
                y_row = Mux(step.one_block, Cat(row[: self._block_row_bits], step.block), row)
            scratch_row = Mux(step.from_slot, row, y_row)
            m.d.comb += scratch.read_row.eq(self._in_slot(step.read_half, scratch_row))
            touched = (step.geometry != Geometry.POINTWISE) | (first == index)
            with m.If(step.valid & step.from_slot & touched):
                m.d.comb += slots.reading.eq(1)
                m.d.comb += slots.read_row.eq(self._in_slot(self._running.a, y_row))

    def _read_factors(self, m: Module, step: Any, later: Any) -> list[Value]:
        bits, words = self.params.ring.bits, self.code.factors
        lanes = [
            rom(m, f"factors{lane}", bits, [word[lane] for word in words], step.factor, "block")
            for lane in range(self.code.lanes)
        ]
        masks = {each.lane_mask for each in self.code.passes}
        return [
            select(
                later.lane_mask,
                [lanes[lane & mask] if mask in masks else None for mask in range(len(lanes))],
            )
            for lane in range(len(lanes))
        ]

    def _feed(self, m: Module, step: Any, b: list[Value], factors: list[Value]) -> None:
        first = wire(m, self._places(step, Geometry.FORWARD)[1], "first_read")
        forward = wire(m, step.geometry == Geometry.FORWARD, "forward")
        inverse = wire(m, step.geometry == Geometry.INVERSE, "inverse")
        x_bank = wire(m, Cat(first, step.from_slot & forward), "x_bank")
        y_bank = wire(m, Cat(first ^ forward, step.from_slot), "y_bank")
        adds_b = wire(m, step.addend >= Addend.OPERAND, "adds_b")
        adds = wire(m, forward | inverse | (step.addend != Addend.ZERO), "adds")

        even, odd = (bank.read for bank in self._scratch)
        in_order = [Mux(first, *pair) for pair in zip(odd + even, even + odd, strict=True)]
        for lane, butterfly in enumerate(self._butterflies):
            words = [bank.read[lane] for bank in (*self._scratch, *self.slots)]
            x = Mux(inverse, in_order[2 * lane], Mux(adds_b, b[lane], select(x_bank, words)))
            m.d.comb += [
                butterfly.x.eq(Mux(adds, x, 0)),
                butterfly.y.eq(Mux(inverse, in_order[2 * lane + 1], select(y_bank, words))),
                butterfly.w.eq(Mux(step.times_operand, b[lane], factors[lane])),
            ]

    def _write(self, m: Module, step: Any) -> None:
        """Everything but the pointwise results that go to a slot."""
        rows, first = self._places(step, Geometry.INVERSE)
        first = wire(m, first, "first_written")
        forward = wire(m, step.geometry == Geometry.FORWARD, "wrote_forward")
        lanes = self.code.lanes
        woven = [output for each in self._butterflies for output in (each.top, each.bottom)]
        for index, (slots, scratch) in enumerate(zip(self.slots, self._scratch, strict=True)):
            second = wire(m, (first ^ step.subtract) != index, f"second{index}")
            shuffled = [
                wire(m, Mux(second, woven[lanes + lane], woven[lane]), f"shuffled{index}_{lane}")
                for lane in range(lanes)
            ]
            straight = [Mux(second, each.bottom, each.top) for each in self._butterflies]
            pairs = zip(shuffled, straight, strict=True)
            touched = (step.geometry != Geometry.POINTWISE) | (first == index)
            m.d.comb += [
                *connect(scratch.written, (Mux(forward, *pair) for pair in pairs)),
                scratch.write_row.eq(self._in_slot(step.write_half, rows[index])),
                scratch.write_lanes.eq(Mux(step.valid & ~step.to_slot & touched, -1, 0)),
            ]
            m.d.comb += connect(slots.written, shuffled)
            m.d.comb += slots.write_row.eq(self._in_slot(self._running.result, step.t))
            m.d.comb += slots.write_lanes.eq(Mux(step.valid & step.to_slot & forward, -1, 0))

    def _round(self, m: Module, step: Any, b: list[Value], hint_delay: int) -> None:
        hints = Cat(each[0] for each in b)
        for cycle in range(hint_delay):
            hints = register(m, hints, f"hints{cycle}")
        for lane, rounder in enumerate(self._rounders):
            m.d.comb += [
                rounder.x.eq(self._butterflies[lane].top),
                rounder.hint.eq(hints[lane]),
                rounder.check.eq(self._running.check),
                rounder.rounding.eq(self._running.rounding),
            ]
        with m.If(step.valid & step.to_slot & (step.geometry == Geometry.POINTWISE)):
            for index, bank in enumerate(self.slots):
                m.d.comb += [
                    *connect(bank.written, (each.result for each in self._rounders)),
                    bank.write_row.eq(self._in_slot(self._running.result, step.t[1:])),
                    bank.write_lanes.eq(Mux(step.t[0] == index, -1, 0)),
                ]
            # Until the last block has been added, the result is a partial sum.
            whole = (step.block == self.params.ring.blocks - 1) | ~step.one_block
            outside = Cat(each.outside for each in self._rounders).any()
            with m.If(whole & outside):
                m.d.sync += self.out_of_bounds.eq(1)
        with m.If(self.clear):
            m.d.sync += self.out_of_bounds.eq(0)
