"""The check must be able to fail."""

import pytest

from . import __main__ as program


@pytest.mark.parametrize("part", program.PARTS)
def test_each_part_has_facts_to_lose(part):
    assert len((program.RELEASED / f"{part}.txt").read_text().splitlines()) > 50


@pytest.mark.parametrize("options", [[], ["--record"]])
def test_a_break_fails_the_program_and_is_never_recorded(monkeypatch, tmp_path, options):
    baseline = tmp_path / "part.txt"
    baseline.write_text("kept\nlost\n")
    monkeypatch.setattr(program, "RELEASED", tmp_path)
    monkeypatch.setattr(program, "PARTS", {"part": lambda: ["kept", "new"]})
    monkeypatch.setattr("sys.argv", ["compat", *options])
    assert (program.main(), baseline.read_text()) == (1, "kept\nlost\n")
