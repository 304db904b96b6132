"""The build's own promises: its help, its word on a missing tool, and its ban on skips."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
NO_SKIPS = ROOT / "scripts/no-skips.sh"


def run(*command, folder=ROOT):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_the_help_has_a_line_for_every_target():
    makefiles = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("mk/*.mk")])
    targets = " ".join(re.findall(r"^([a-z][a-z0-9 -]*):(?!=)", makefiles, re.M)).split()
    phony = " ".join(re.findall(r"^\.PHONY:(.*)", makefiles, re.M)).split()
    listed = re.findall(r"^(\S+) +\S", run("make", "--no-print-directory", "help").stdout, re.M)
    assert sorted(listed) == sorted(set(targets)) == sorted(phony)


def test_make_names_a_missing_tool_and_its_remedy():
    result = run("make", "test-c", "CXX=absent++")
    assert result.returncode == 2
    assert "error: c++ is missing; to get it: apt-get install g++\n" in result.stderr


@pytest.mark.parametrize(
    ("body", "status"),
    [("pass", 0), ("assert False", 1), ("pytest.skip()", 1), ("pytest.xfail()", 1)],
)
def test_pytest_may_not_skip(tmp_path, body, status):
    source = f"import pytest\ndef test_passes(): pass\ndef test_planted(): {body}\n"
    (tmp_path / "test_planted.py").write_text(source)
    result = run(NO_SKIPS, sys.executable, "-m", "pytest", "--quiet", folder=tmp_path)
    assert result.returncode == status, result


@pytest.mark.parametrize(("attribute", "status"), [("", 0), ("#[ignore]", 1)])
def test_rust_may_not_ignore(tmp_path, attribute, status):
    (tmp_path / "planted.rs").write_text(f"#[test] {attribute} fn planted() {{}}")
    assert run("rustc", "--test", "planted.rs", folder=tmp_path).returncode == 0
    assert run(NO_SKIPS, tmp_path / "planted").returncode == status


@pytest.mark.parametrize(("call", "status"), [("test", 0), ("test.skip", 1), ("test.todo", 1)])
def test_node_may_not_skip(tmp_path, call, status):
    planted = tmp_path / "planted.mjs"
    planted.write_text(f'import {{ test }} from "node:test"; {call}("planted", () => {{}});')
    assert run(NO_SKIPS, "node", "--test", "--test-reporter=tap", planted).returncode == status


@pytest.mark.parametrize(("level", "skipped"), [("INFO", 0), ("WARNING", 1)])
def test_maven_may_not_skip(level, skipped):
    summary = f"[{level}] Tests run: 2, Failures: 0, Errors: 0, Skipped: {skipped}"
    assert run(NO_SKIPS, "echo", summary).returncode == skipped
