from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from qtesla_lab import counting, parameters, run
from qtesla_lab._core import Scheme
from qtesla_lab.studies import sampler
from qtesla_lab.theory import gaussian


@pytest.mark.parametrize("name", Scheme.names())
def test_the_cores_table_equals_ours(name):
    limb_bits, rows = Scheme(name).table()
    core = sorted(sum(limb << limb_bits * at for at, limb in enumerate(row)) for row in rows)
    ours = [int(row["value"], 16) for row in run("cdt", "--params", name)["tables"]["table"]]
    assert ours == [0, *core]


def test_a_row_has_the_authors_value():
    assert gaussian.table(Decimal("8.5"), 62, 78)[1] == 0x0601F22A << 31 | 0x280663D4


@pytest.mark.parametrize("seed", range(20))
def test_the_inexact_distribution_equals_that_of_every_input(seed):
    limb_bits, limbs = 3, 3
    table = [0, *sorted(Random(seed).sample(range(1, 512), 12))]

    def borrows(sample, row):
        borrow = 0
        for at, limb in enumerate(sample):
            borrow = limb + borrow < (row >> limb_bits * at & 7)
        return borrow

    inputs = product(range(8), repeat=limbs)
    counts = Counter(sum(not borrows(sample, row) for row in table[1:]) for sample in inputs)
    thresholds = [gaussian.inexact_threshold(row, limb_bits, limbs) for row in table]
    assert gaussian.sampled(thresholds, 9) == [Fraction(counts[at], 512) for at in range(13)]


def test_the_distance_follows_the_precision_unless_the_comparison_is_inexact():
    coarse, fine = (run("cdt", "--sigma", "3.2", "--precision", bits) for bits in ("62", "124"))
    assert -62 < coarse["distance_log2"] < -56
    assert -124 < fine["distance_log2"] < -118
    assert -31 < fine["inexact_added_distance_log2"] < -26
    assert run("cdt", "--rows", "20")["distance_log2"] > -6


def test_too_many_rows_are_refused():
    with pytest.raises(ValueError, match="rows = 9999 must be below"):
        run("cdt", "--rows", "9999")


@pytest.mark.parametrize("name", ["qTESLA-p-III", "qTESLA-II", "RingTesla-II"])
def test_the_real_samplers_fit(name):
    result = run("sampler", "--params", name, "--quick")
    assert result["passed"]
    assert result["measured_sigma"] == pytest.approx(result["sigma"], rel=0.003)


def test_the_fit_fails_for_a_sigma_one_percent_off():
    p = parameters.named("qTESLA-p-III")
    observed = np.array(counting.samples(p, 0, 0, 500)["gaussian"], dtype=float)
    wrong = sampler.gaussian_chances(replace(p, sigma=Decimal("8.585")))
    assert sampler.goodness_of_fit(observed, wrong)["p_value"] < sampler.SIGNIFICANCE
