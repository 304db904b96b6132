"""The manual's recipes for Go and for Node, run as they are printed, against the command."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
QTESLA = TARGET / "release/qtesla"


def recipe(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]


def status(*command, **environment):
    return subprocess.run(command, env=os.environ | environment, check=False).returncode


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("app.tar").write_text("an archive")
    assert status(QTESLA, "keygen", "--out", "release") == 0


def test_go_verifies_through_cgo():
    Path("verify.go").write_text(recipe("c.md", "go"))
    assert status("go", "build", "verify.go", PKG_CONFIG_PATH=f"{TARGET}/c/lib/pkgconfig") == 0
    assert status(QTESLA, "sign", "--key", "release.key", "app.tar") == 0
    Path("empty").touch()
    for file, expected in [("app.tar", 0), ("verify.go", 1), ("empty", 1)]:
        command = ["./verify", "release.pub", file, "app.tar.sig"]
        assert status(*command, LD_LIBRARY_PATH=f"{TARGET}/c/lib") == expected


def test_node_signs_through_the_provider():
    Path("sign.mjs").write_text(recipe("openssl.md", "js"))
    command = ["node", "--openssl-shared-config", "sign.mjs"]
    provider = {"OPENSSL_CONF": f"{TARGET}/ossl-modules/openssl.cnf"}
    assert status(*command, **provider) == 0
    assert status(QTESLA, "verify", "--pub", "release.pub", "app.tar") == 0

    assert status(QTESLA, "keygen", "--out", "other") == 0
    Path("other.pub").replace("release.pub")
    assert status(*command, **provider) == 1
