"""Cores from parameter files."""

import subprocess
import sys
from pathlib import Path

import pytest

from software import ROOT

GOLDEN = ROOT / "vectors/golden"
WHOLE = (GOLDEN / "whole-set.toml").read_text()
SEEDS = ("--seed", bytes(range(32)).hex(), "--randomness", bytes(range(32, 64)).hex())


def test_a_whole_set_s_core_makes_the_golden_files(tmp_path):
    command = [Path(sys.executable).with_name("qtesla-hw"), "simulate", "--point", "baseline"]
    files = ("--params", GOLDEN / "whole-set.toml", "--message", GOLDEN / "message.txt")
    done = subprocess.run([*command, *files, *SEEDS, "--out", tmp_path / "k"], capture_output=True)
    assert (done.returncode, b"has had no review" in done.stderr) == (0, True)
    for ours, golden in [("pub", "pub.raw"), ("key", "key.raw"), ("sig", "sig")]:
        assert (tmp_path / f"k.{ours}").read_bytes() == (
            GOLDEN / f"whole-set.{golden}"
        ).read_bytes()


@pytest.mark.parametrize(
    ("text", "cause"),
    [(WHOLE.replace("134215681", "134216705"), "must be prime"), ("base = 'qTESLA-II'", "a base")],
)
def test_a_file_that_the_library_or_the_cores_refuse_is_named(program, text, cause):
    Path("set.toml").write_text(text, "utf-16", newline="\r\n")
    result = program("generate", "--params", "set.toml")
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
