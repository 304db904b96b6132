"""The arithmetic engine with its memory, and without the rest of a core."""

import random

import pytest
from dilithium_py.ml_dsa import ML_DSA_44

import model
from drive import QTESLA, drive, name_of, pulse, simulate, until
from qtesla_hw.engines.arithmetic import Arithmetic, microcode_for
from qtesla_hw.engines.memory import Slots
from qtesla_hw.isa import Compute, Routine
from qtesla_hw.params import named
from qtesla_hw.units.encoder import READ_LATENCY
from qtesla_hw.units.logic import Wipe, bits_of, layout_of


def compute(params, lanes, polys, program):
    """Loads slots 0 and 1, runs the program without a pause and returns slot 0."""
    wipe, layout, result = Wipe(), layout_of(Compute, program), []
    slots = Slots(params.ring, lanes, 2, False, wipe)
    code = microcode_for(params, lanes, (each.routine for each in program))
    engine = Arithmetic(params, code, layout, slots.arithmetic, wipe)

    async def bench(sim):
        sim.set(wipe.active, 0)
        coefficients = iter(polys[0] + polys[1])
        for word in range(2 * code.words):
            drive(sim, slots.writer, word=word, lanes=(1 << lanes) - 1)
            for lane in slots.writer.data:
                sim.set(lane, next(coefficients))
            await pulse(sim, slots.writer.valid)
        for instruction in program:
            sim.set(engine.offered.as_value(), bits_of(layout, instruction))
            await pulse(sim, engine.issue)
            await until(sim, ~engine.busy)
        await until(sim, ~engine.flushing)
        for word in range(code.words):
            sim.set(slots.reader.word, word)
            await sim.tick().repeat(READ_LATENCY)
            result.extend(map(sim.get, slots.reader.data))

    simulate(bench, slots, engine)
    return result


def two_polys(ring):
    generator = random.Random(ring.n)
    return [[ring.q - 1, *generator.sample(range(ring.q), ring.n - 1)] for _ in range(2)]


@pytest.mark.parametrize("lanes", [1, 8])
def test_the_transform_has_the_order_of_fips_204(lanes):
    params = named("ML-DSA-44")
    polys = two_polys(params.ring)
    expected = ML_DSA_44.R(list(polys[1])).to_ntt().coeffs
    assert compute(params, lanes, polys, [Compute(Routine.NTT, result=0, a=1)]) == expected


@pytest.mark.parametrize(
    ("params", "lanes"),
    [(QTESLA[0], 8), (QTESLA[1], 8), (QTESLA[4], 8), (named("ML-DSA-44"), 1)],
    ids=name_of,
)
def test_a_product_through_the_transform_equals_schoolbook(params, lanes):
    polys = two_polys(params.ring)
    program = [
        *(Compute(Routine.NTT, result=slot, a=slot) for slot in (0, 1)),
        Compute(Routine.MUL, a=0, b=1),
        Compute(Routine.INTT, result=0),
    ]
    assert compute(params, lanes, polys, program) == model.product(params.ring, *polys)
