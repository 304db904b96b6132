import os
import subprocess
from pathlib import Path

import pytest

import qtesla

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/qtesla"


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def stored():
    """Reads a file under vectors/."""
    return lambda name: (ROOT / "vectors" / name).read_bytes()


@pytest.fixture(scope="session")
def secret(stored):
    return qtesla.load_pem_private_key(stored("golden/qTESLA-p-I.key.pem"))


@pytest.fixture(scope="session")
def public(stored):
    return qtesla.load_pem_public_key(stored("golden/qTESLA-p-I.pub.pem"))


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the `qtesla` program that `make build` leaves, in a new working folder."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        done = subprocess.run([PROGRAM, *line.split()], capture_output=True, text=True, check=False)
        assert done.returncode == status, done
        return done

    return run


@pytest.fixture(scope="session")
def pair(secret):
    return [secret, qtesla.PrivateKey.from_seed(bytes(32), "ML-DSA-65")]


@pytest.fixture
def policy(tmp_path, monkeypatch, pair):
    """Demands both keys of `pair`, as does policy.toml in a new working folder."""
    monkeypatch.chdir(tmp_path)
    for name, key in zip("qm", pair, strict=True):
        Path(f"{name}.pub").write_bytes(key.public_key().public_bytes())
    Path("policy.toml").write_text('[[signer]]\nname = "release"\nkeys = ["q.pub", "m.pub"]\n')
    return qtesla.Policy.load("policy.toml")


@pytest.fixture
def release(policy, pair):
    """The list of dist/, which `pair` has signed."""
    Path("dist/docs").mkdir(parents=True)
    Path("dist/app.tar").write_bytes(b"an archive")
    Path("dist/docs/größe.txt").write_bytes(b"a page")
    qtesla.sign_release("dist/SHA512SUMS", ["dist"], pair)
    return Path("dist/SHA512SUMS")
