import random

import pytest
from dilithium_py.utilities.utils import decompose, use_hint

from drive import ML_DSA, QTESLA, name_of, through_pipeline
from model import centred
from qtesla_hw.isa import Check, Rounding
from qtesla_hw.units.rounding import Rounder


def around(edges, q):
    near = {(sign * x + step) % q for x in edges for sign in (1, -1) for step in range(-2, 3)}
    return sorted(near) + random.Random(q).sample(range(q), 200)


def outputs(params, values, name, hint=0, **modes):
    unit, inputs = Rounder(params), [{"x": x, "hint": hint} for x in values]
    return [each for (each,) in through_pipeline(unit, unit.latency, inputs, [name], **modes)]


@pytest.mark.parametrize("p", QTESLA + ML_DSA, ids=name_of)
def test_the_bound_on_z(p):
    q = p.ring.q
    values = around([0, p.z_bound, q // 2], q)
    expected = [abs(centred(x, q)) > p.z_bound for x in values]
    assert outputs(p, values, "outside", check=Check.Z) == expected


@pytest.mark.parametrize("p", QTESLA, ids=name_of)
def test_qteslas_well_roundedness(p):
    q, half, margin = p.ring.q, 1 << (p.d - 1), p.e_margin
    ties = [
        tie + offset for tie in range(half, q // 2 + half, 2 * half) for offset in (-margin, margin)
    ]
    values = around([0, q // 2, q // 2 - margin, *ties], q)
    expected = [
        abs(w) >= q // 2 - margin or abs(centred(w, 2 * half)) >= half - margin
        for w in (centred(x, q) for x in values)
    ]
    assert outputs(p, values, "outside", check=Check.WELL_ROUNDED) == expected


@pytest.mark.parametrize("p", ML_DSA, ids=name_of)
def test_ml_dsas_decomposition_and_hints(p):
    q, step = p.ring.q, 2 * p.gamma2
    edges = [x + offset for x in range(0, q, p.gamma2) for offset in (0, p.beta, -p.beta)]
    values = around(edges, q)
    high, low = zip(*(decompose(x, step, q) for x in values), strict=True)
    assert outputs(p, values, "result", rounding=Rounding.HIGH_BITS) == list(high)
    badly_rounded = [abs(each) >= p.gamma2 - p.beta for each in low]
    assert outputs(p, values, "outside", check=Check.WELL_ROUNDED) == badly_rounded
    too_large = [abs(centred(x, q)) >= p.gamma2 for x in values]
    assert outputs(p, values, "outside", check=Check.CT0) == too_large
    for hint in (0, 1):
        hinted = [use_hint(hint, x, step, q) for x in values]
        assert outputs(p, values, "result", hint, rounding=Rounding.USE_HINT) == hinted
