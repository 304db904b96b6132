import random
from itertools import product

import pytest

from drive import through_pipeline
from qtesla_hw.params import SETS
from qtesla_hw.units.butterfly import Butterfly, Montgomery


@pytest.mark.parametrize("q", sorted({params.ring.q for params in SETS}))
def test_extreme_and_random_operands(q):
    generator, unit = random.Random(q), Butterfly(q)
    extremes = (0, 1, (1 << Montgomery(q).digit_bits) - 1, q // 2, q - 2, q - 1)
    cases = [*product(extremes, repeat=3), *(generator.sample(range(q), 3) for _ in range(1000))]
    inputs = [{"x": x, "y": y, "w": w} for x, y, w in cases]
    unscale = pow(Montgomery(q).radix, -1, q)
    expected = [((x + w * y * unscale) % q, (x - w * y * unscale) % q) for x, y, w in cases]
    assert through_pipeline(unit, unit.latency, inputs, ["top", "bottom"]) == expected
