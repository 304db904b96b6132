"""Cores from parameter files, held against the `qtesla` command."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from qtesla_hw import parameter_file
from software import CLI, ROOT

GOLDEN = ROOT / "vectors/golden"
WHOLE = (GOLDEN / "whole-set.toml").read_text()
TOWER = "n = 768\nq = 8404993\nB = 1048575\nd = 21\nE = 400\nS = 400\nL_E = 200\nL_S = 200"
SEEDS = ("--seed", bytes(range(32)).hex(), "--randomness", bytes(range(32, 64)).hex())


def changed(changes):
    keys = {line.split()[0] for line in changes.splitlines()}
    kept = [line for line in WHOLE.splitlines() if line.split()[0] not in keys]
    return changes if "base" in keys else "\n".join([*kept, changes])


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
    "changes",
    [
        *("", TOWER, "sigma = 3", "precision = 256", "comparison = 'inexact'", "rows = 20"),
        *("k = 16", "n = 256", "base = 'qtesla_p_i'\nS = 600", "sigma = 111\nL_E = 1"),
    ],
)
def test_a_file_means_what_it_means_to_the_library(tmp_path, changes):
    (file := tmp_path / "set.toml").write_text(changed(changes), "utf-16", newline="\r\n")
    listed = subprocess.run([CLI, "params", "--json", "--params", file], capture_output=True)
    [row], p = json.loads(listed.stdout), parameter_file.read(file)
    assert dict(zip(parameter_file.BOUNDS, p.bounds, strict=True)) == row["bounds"]
    for size in ("public_key_bytes", "secret_key_bytes", "signature_bytes"):
        assert getattr(p, size) == row[size]
    ours = {"root": p.ring.root, "theta": p.ring.theta, "rows": p.table_rows}
    ours |= {"gen_a_blocks": p.gen_a_blocks}
    assert ours == {key: tomllib.loads(row["toml"]).get(key, ours[key]) for key in ours}


@pytest.mark.parametrize(
    "change",
    [
        *("q = 134216705", "q = 2147352577", "q = 1000000007", "sigma = 120", "sigma = 3.205"),
        *("n = 4096", "k = 17", "root = 2", "precision = 192", "rows = 1025", "digest_bytes = 41"),
        *("S = 159", "E = 164", "B = 262144", "B = 16777215", "d = 18", "h = 257"),
    ],
)
def test_what_the_library_refuses_is_refused_by_name(tmp_path, change):
    (file := tmp_path / "set.toml").write_text(changed(change))
    assert subprocess.run([CLI, "params", "--params", file], capture_output=True).returncode == 2
    with pytest.raises(ValueError, match=change):
        parameter_file.read(file)
