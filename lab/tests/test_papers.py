"""The parts of `report` that no other command has."""

from pathlib import Path

import pytest
from matplotlib.figure import Figure

from qtesla_lab.papers import cycles, fpga, key_bounds
from qtesla_lab.sweep import Sweeps
from qtesla_lab.timing import bounds


def test_the_cost_of_splitting_is_that_of_the_measured_means(monkeypatch):
    def made_up(name, _backend, _turn):
        return [[7.0], [90.0, 130.0] if name.endswith("-s") else [100.0], [100.0]]

    monkeypatch.setattr(cycles, "_measure", made_up)
    tables = cycles.run(True, Sweeps()).tables
    assert tables["kilocycles"]["set"].nunique() == 12
    assert list(tables["kilocycles"].iloc[1]) == [
        "qTESLA-I",
        "portable",
        "sign",
        100,
        100,
        372.8,
        392.3,
    ]
    assert list(tables["cost of -s"]["our_percent"].round(6).unique()) == [5]
    assert tables["cost of -s"]["published_percent"][0] == pytest.approx(1.95, abs=0.01)


@pytest.mark.extrap
def test_extra_p_tells_the_two_bounds_apart(monkeypatch):
    def made_up(p, _threads):
        return {
            "keygen": 500 + 5 * (941 - p.L_E) + (941 - p.L_S),
            "sign": 0.3 * p.L_E + 0.2 * p.L_S,
        }

    monkeypatch.setattr(bounds, "one_turn", made_up)
    fits = key_bounds.separately(True, Sweeps()).tables["fits"].query("model == 'Extra-P'")
    assert list(fits["largest_error_percent"] < 1) == [True, True]
    assert all("L_E" in formula and "L_S" in formula for formula in fits["microseconds"])


def test_the_fpga_study_is_redrawn_from_results_that_exist():
    assert "qtesla-hw explore" in fpga.run(Path()).notes[0]
    Path("designs.csv").write_text(
        "params,point,keygen_cycles,sign_cycles,verify_cycles,luts,flip_flops,study_sign_cycles\n"
        "qTESLA-I,baseline,1,2,3,4,5,6\n"
    )
    Figure().savefig("qtesla.png")
    result = fpga.run(Path())
    assert list(result.tables["Table II, sign"].iloc[0]) == ["qTESLA-I", "baseline", 5, 4, 2, 6]
    assert list(result.figures) == ["qtesla"]
    Path("designs.csv").write_text("other\n1\n")
    with pytest.raises(ValueError, match=r"designs\.csv is not as"):
        fpga.run(Path())
