from math import erf, log, log2, sqrt

import pytest

from qtesla_lab import published, run
from qtesla_lab.theory import lattice


@pytest.mark.parametrize("name", published.HARDNESS)
def test_the_estimate_is_within_three_bits_of_the_papers(name):
    result = run("estimate", "--params", name)
    for model, bits in published.HARDNESS[name].items():
        assert result[model] == pytest.approx(bits, abs=3)
    assert result["one_key_quantum_core_svp_bits"] >= result["quantum_core_svp_bits"]


def test_dilithium_gets_its_own_figures():
    rows = run("estimate", "--calibrate")["tables"]["published"]
    rows = [row for row in rows if row["set"].startswith("Dilithium")]
    assert len(rows) == 6
    assert [row["ours"] for row in rows] == pytest.approx([row["published"] for row in rows], abs=3)


def test_a_weak_sis_instance_is_reported():
    assert "under its target of 95 bits" in " ".join(
        run("estimate", "--params", "qTESLA-I")["notes"]
    )
    assert "under its target" not in " ".join(run("estimate", "--params", "qTESLA-p-I")["notes"])


def test_a_modulus_too_small_for_the_scheme_is_refused():
    with pytest.raises(ValueError, match="q > 4B"):
        run("estimate", "--with", "q=5")


def test_a_larger_modulus_weakens_lwe_and_a_bound_of_half_of_it_ends_sis():
    key = "quantum_core_svp_bits"
    assert run("estimate", "--with", f"q={2**40}")[key] < run("estimate")[key] - 50
    assert lattice.sis(512, 1024, 4205569, 4205569 // 2) is None


def test_decoding_is_the_product_over_the_planes_and_costs_more_than_embedding():
    n, q, sigma = 1024, 343576577, 8.5
    attack = lattice.decoding(n, 8 * n, q, sigma)
    for block in (380, 420, 450):
        at = block - lattice.LEAST_BLOCK
        rank, hermite = int(attack.ranks[at]), lattice._blocks(block)[1][-1]
        lengths = [(1 - n / rank) * log(q) + (rank - 1 - 2 * i) * hermite for i in range(rank)]
        lost = -sum(log2(erf(2 ** (each / log(2)) / (sqrt(8) * sigma))) for each in lengths)
        assert attack.repeats[at] == pytest.approx(lost, rel=0.01)
    key = "quantum_core_svp_bits"
    assert 1 < attack.costs()[key] / lattice.primal(n, 8 * n, q, sigma).costs()[key] < 1.4
