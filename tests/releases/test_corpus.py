"""The command, Python and the page give each release of the corpus the outcomes that it states."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from corpus import CASES, DIST, FILES, KEYS, LIST, LONE_CASES, POLICY

import qtesla

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
LEFT_OUT = {"signature", "unvouched", "absent"}
# The command's JSON tells these apart only in words.
CAUSES = {
    "checksum is not the listed": "changed",
    "listed, but missing": "missing",
    "is not listed": "unlisted",
    "listed twice": "contradicted",
}


def command(*words, check=True):
    program = TARGET / "release/qtesla"
    return subprocess.run([program, *words], capture_output=True, text=True, check=check)


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name, params in KEYS.items():
        command("keygen", "--params", params, "--out", folder / name)
    (folder / "policy.toml").write_text(POLICY)
    return folder


@pytest.fixture(autouse=True)
def unsigned_release(keys, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(keys, tmp_path / "home"))
    for name, contents in FILES.items():
        (DIST / name).parent.mkdir(parents=True, exist_ok=True)
        (DIST / name).write_bytes(contents)


@pytest.fixture(scope="module")
def browser():
    with subprocess.Popen(
        ["node", ROOT / "js/test/page/judge.js"],
        env=os.environ | {"QTESLA_PAGE": str(TARGET / "js/verify.html")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        yield process


def by_command(case, *words):
    option = "--policy" if case.trusted == ("policy.toml",) else "--pub"
    trust = [word for name in case.trusted for word in (option, name)]
    words += ("--ignore-missing",) * case.ignore_missing
    done = command("verify", "--json", *trust, *words, check=False)
    outcomes = {}
    for record in map(json.loads, done.stdout.splitlines()):
        if "file" in record:
            named = (name for part, name in CAUSES.items() if part in (record.get("cause") or ""))
            outcomes[record["file"].removeprefix("dist/")] = next(named, record["result"])
    outcomes.pop(LIST.name, None)
    return done.returncode == 0, outcomes


def by_python(case):
    if case.trusted == ("policy.toml",):
        policy = qtesla.Policy.load("policy.toml")
    else:
        files = (Path(name).read_bytes() for name in case.trusted)
        policy = qtesla.Policy.all_of(map(qtesla.load_pem_public_key, files))
    try:
        passed, report = (
            True,
            qtesla.verify_release(LIST, policy, ignore_missing=case.ignore_missing),
        )
    except (qtesla.InvalidSignature, qtesla.ReleaseError) as error:
        passed, report = False, error.report
    return passed, {file.name: file.outcome for file in report.files}


def by_page(case, browser):
    names = [*case.trusted, *(f"{name}.pub" for name in KEYS if "policy.toml" in case.trusted)]
    request = {
        "keys": [str(Path(name).resolve()) for name in names],
        "folder": str(DIST.resolve()),
        "ignoreMissing": case.ignore_missing,
    }
    print(json.dumps(request), file=browser.stdin, flush=True)
    shown = json.loads(browser.stdout.readline())
    assert (shown["complaints"], shown["state"] in {"passed", "failed"}) == ([], True), shown
    outcomes = {name.removeprefix("dist/"): kind for name, kind in shown["outcomes"].items()}
    outcomes.pop(LIST.name, None)
    checked = {name: outcome for name, outcome in outcomes.items() if outcome not in LEFT_OUT}
    return shown["state"] == "passed", checked


def stated(case):
    if case.expected == "list":
        return False, {}
    outcomes = dict.fromkeys(FILES, "ok") | case.expected
    outcomes = {name: outcome for name, outcome in outcomes.items() if outcome}
    return set(outcomes.values()) == {"ok"}, outcomes


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_release_with_a_list(case, browser):
    command("sign", "--key", "q.key", "--manifest", LIST, DIST)
    case.change(command)
    found = {
        "command": by_command(case, "--manifest", LIST, "--strict"),
        "python": by_python(case),
        "page": by_page(case, browser),
    }
    assert found == dict.fromkeys(found, stated(case))


@pytest.mark.parametrize("case", LONE_CASES.values(), ids=LONE_CASES)
def test_files_with_their_own_signatures(case, browser):
    command("sign", "--key", "q.key", "--recursive", DIST)
    case.change(command)
    for passed, outcomes in [by_command(case, "--recursive", DIST), by_page(case, browser)]:
        coarse = {name: "ok" if kind == "ok" else "failed" for name, kind in outcomes.items()}
        assert (passed, coarse) == stated(case)
