import pytest

from qtesla_hw.flow.synthesis import Area, area_of
from qtesla_hw.flow.tools import ToolError, cached
from qtesla_hw.study.cycles import Run, summarise
from qtesla_hw.study.devices import smallest_device
from qtesla_hw.study.front import Mark, pareto_front, published_marks

PATH = "Latest arrival time in 'core' is 4902:"


def test_memories_shift_registers_and_inverters_count_as_luts():
    cells = {"LUT6": 100, "INV": 10, "SRL16E": 1, "RAM64M": 1000, "CARRY4": 7, "FDRE": 5, "FDSE": 1}
    cells |= {"DSP48E1": 3, "RAMB18E1": 3, "RAMB36E1": 2}
    assert area_of(cells, PATH) == Area(4111, 6, 3, 3.5, 4.902)


def test_nothing_is_left_out_of_the_area_or_the_delay_in_silence():
    with pytest.raises(ToolError, match="unknown cost: RAM256X1S"):
        area_of({"RAM256X1S": 1}, PATH)
    with pytest.raises(ToolError, match="cannot time the paths through RAM64X1S"):
        area_of({}, f"Module 'RAM64X1S' has no timing arcs!\n{PATH}")


@pytest.mark.parametrize(
    ("needs", "device"),
    [
        ((20_800, 41_600, 90, 50), "XC7A35T"),
        ((20_801, 1, 1, 1), "XC7A50T"),
        ((1, 16_001, 1, 1), "XC7A15T"),
        ((1, 1, 46, 1), "XC7A25T"),
        ((1, 1, 1, 45.5), "XC7A35T"),
        ((145_720, 1, 1, 1), "none"),
    ],
)
def test_the_smallest_device_covers_every_resource(needs, device):
    assert smallest_device(Area(*needs, delay_ns=5)) == device


def test_the_front_holds_the_cores_of_one_set_that_nothing_beats():
    places = [(10, 90), (10, 100), (20, 90), (30, 20), (40, 30), (50, 10)]
    marks = [Mark("", "set", "", *place) for place in places] + [Mark("", "other", "", 1, 1)]
    assert pareto_front(marks[::-1], "set") == [marks[0], marks[3], marks[5]]


def test_round_3_dilithium_is_compared_with_ml_dsa():
    marks = [mark for mark in published_marks("sign") if mark.params == "ML-DSA-65"]
    assert [(mark.luts, mark.cycles) for mark in marks] == [(53_187, 49_437), (30_900, 105_129)]


def test_cycles_are_split_between_the_first_attempt_and_the_others():
    runs = [Run(10, 2, 700 + 300 * attempts, attempts, 5, "") for attempts in (1, 2, 6)]
    cycles = summarise(runs)
    assert (cycles.sign, cycles.first_attempt, cycles.further_attempt) == (1600, 1000, 300)
    alone = summarise(runs[1:2])
    assert (alone.first_attempt, alone.further_attempt, alone.sign_standard_error) == (None,) * 3


def test_a_failed_step_leaves_nothing_in_the_cache(tmp_path):
    def fail(folder):
        (folder / "half").write_text("half")
        raise ToolError

    with pytest.raises(ToolError):
        cached(tmp_path / "result", fail)
    assert list(tmp_path.iterdir()) == []
