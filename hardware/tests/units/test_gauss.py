import random

import pytest
from amaranth.hdl import Signal

import model
from drive import QTESLA, drive, name_of, pulse, simulate, through_pipeline, until
from qtesla_hw.units.gauss import GaussianSearch, TopSum, cumulative_table
from software import QteslaCommand, noise, pack, unpack, vectors

FINAL = [params for params in QTESLA if params.final]


def sample_bytes(p):
    return p.table_limbs * (p.limb_bits + 1) // 8


def search(p, samples):
    unit = GaussianSearch(p, Signal(8 * sample_bytes(p)))
    inputs = [{"sample": int.from_bytes(each, "little")} for each in samples]
    return [each for (each,) in through_pipeline(unit, unit.depth, inputs, ["value"], advance=1)]


def assert_follows_the_rule(p, limb_lists):
    samples, table = [pack(limbs, p.limb_bits + 1) for limbs in limb_lists], cumulative_table(p)
    assert search(p, samples) == [model.gaussian(p, table, each) for each in samples]


def limbs_of(p, number):
    return unpack(number.to_bytes(32, "little") + bytes(8), p.limb_bits)[: p.table_limbs][::-1]


@pytest.mark.parametrize("p", QTESLA, ids=name_of)
def test_it_draws_the_softwares_first_error_polynomial(p):
    """The software is asked for keys until it keeps the first draw, and it soon does."""
    size, length = sample_bytes(p), 256
    for index in range(12):
        seed = noise(("gauss", index), 32)
        secrets = unpack(QteslaCommand(p).keygen(seed)[1], p.secret_bits, signed=True)
        stream = model.cshake(p.level, model.shake(p.level, seed, 32), 256, size * length)
        drawn = search(p, [stream[at : at + size] for at in range(0, len(stream), size)])
        if drawn == secrets[p.ring.n :][:length]:
            return
    pytest.fail("no key holds the unit's samples")


@pytest.mark.parametrize("p", FINAL, ids=name_of)
def test_the_official_samplers_answers(p):
    cases = [case for case in vectors("rare-paths.json")[p.name] if "sample" in case]
    assert len(cases) == 8
    samples = [bytes.fromhex(case["sampler_bytes"]) for case in cases]
    assert search(p, samples) == [case["sample"] for case in cases]


@pytest.mark.parametrize("p", QTESLA, ids=name_of)
def test_each_limb_of_each_row_one_up_and_one_down(p):
    ones, rows = (1 << p.limb_bits) - 1, [limbs_of(p, row) for row in cumulative_table(p)]
    near = [
        [*row[:place], (row[place] + step) & ones, *row[place + 1 :]]
        for row in rows
        for place in range(p.table_limbs)
        for step in (-1, 1)
    ]
    assert_follows_the_rule(p, rows + near)


@pytest.mark.parametrize("p", FINAL, ids=name_of)
@pytest.mark.parametrize("top", [0x7FFFFFFD, 0x7FFFFFFE, 0x7FFFFFFF, 0xFFFFFFFE])
def test_top_limbs_where_the_inexact_rule_is_not_monotone(p, top):
    generator, ones = random.Random(top), 0x7FFFFFFF
    tails = [limbs_of(p, row)[1:] for row in cumulative_table(p)]
    tails += [[(limb - 1) & ones for limb in tail] for tail in tails]
    tails += [[generator.choice([0, ones, generator.randrange(ones)]) for _ in t] for t in tails]
    assert_follows_the_rule(p, [[top, *tail] for tail in tails])


@pytest.mark.parametrize("p", [QTESLA[0], QTESLA[4]], ids=name_of)
def test_the_sum_of_the_largest_magnitudes(p):
    unit, generator, limit = (
        TopSum(p.h, p.secret_bits),
        random.Random(p.h),
        1 << (p.secret_bits - 1),
    )
    spread = [generator.randrange(-limit, limit) for _ in range(200)]

    async def bench(sim):
        for values in (spread, [-limit] * 50, list(range(limit)), [3, -3], []):
            await pulse(sim, unit.clear)
            for value in values:
                drive(sim, unit, value=value)
                await pulse(sim, unit.valid)
            await until(sim, ~unit.busy)
            assert sim.get(unit.total) == sum(sorted(map(abs, values))[-p.h :])

    simulate(bench, unit)
