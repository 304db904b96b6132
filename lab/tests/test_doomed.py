"""The core's filter for doomed attempts, held to the lab's bound."""

import numpy as np
import pytest

from qtesla_lab import parameters, run
from qtesla_lab._core import Scheme
from qtesla_lab.theory import doomed

PLAIN = [name for name in Scheme.names() if not name.endswith(("-s", "-r2"))]
FILTERED = [name for name in PLAIN if Scheme(name).reach()]


@pytest.mark.parametrize("name", FILTERED)
def test_t_is_the_least_that_keeps_epsilon_within_2_to_the_minus_64(name):
    p, chosen = parameters.named(name), doomed.Filter(*Scheme(name).reach())
    shorter = chosen._replace(t=chosen.t - 1)
    assert doomed.log2_epsilon(p, chosen) <= -64 < doomed.log2_epsilon(p, shorter)
    assert run("check", "--params", name)["filter_log2_epsilon"] <= -64
    assert (p.growth, chosen.t < max(p.S, p.E)) == (1, True)


@pytest.mark.parametrize("name", FILTERED)
def test_under_1_honest_key_in_10000_does_without(name):
    p, chosen = parameters.named(name), doomed.Filter(*Scheme(name).reach())
    if name == "qTESLA-p-III":  # Its limit counts on L_E and L_S, which only sampling shows.
        assert 0 < doomed.sampled_keys_without(p, chosen, 1_500_000) < 1e-4
    else:
        assert 1e-6 < doomed.keys_without(p, chosen) < 1e-4


@pytest.mark.parametrize("name", FILTERED)
def test_the_lab_weighs_a_coefficient_as_the_core_does(name):
    scheme, (_, steepness, _) = Scheme(name), Scheme(name).reach()
    weights = doomed.weights(parameters.named(name), steepness)
    found = [scheme.cosh_sum([-x], steepness) for x in range(len(weights))]
    assert np.array_equal(found, weights)


def test_a_variant_has_the_filter_of_its_plain_set():
    for name in Scheme.names():
        assert Scheme(name).reach() == Scheme(name.removesuffix("-s").removesuffix("-r2")).reach()
