"""`simulate` with the keys and signatures of the `qtesla` command."""

import re
import stat
import subprocess
from pathlib import Path

import pytest

from software import CLI, ROOT, flipped

GOLDEN = ROOT / "vectors/golden"
MESSAGE = ("--message", GOLDEN / "message.txt")
SIGNED = ("--sig", GOLDEN / "qTESLA-p-I.sig", *MESSAGE)
PUBLIC = ("--pub", GOLDEN / "qTESLA-p-I.pub.pem")


@pytest.mark.parametrize("form", ["pem", "der", "raw"])
def test_a_stored_key_verifies_and_gives_the_stored_signature(program, form):
    public = ("--pub", GOLDEN / f"qTESLA-p-I.pub.{form}")
    verified = program("simulate", *public, *SIGNED)
    assert (verified.returncode, re.findall(r"(\w+) +\d+ cy", verified.stdout)) == (0, ["verify"])
    key = ("--key", GOLDEN / f"qTESLA-p-I.key.{form}", "--randomness", bytes(range(32, 64)).hex())
    assert program("simulate", *key, *MESSAGE, "--out", "k").returncode == 0
    assert Path("k.sig").read_bytes() == (GOLDEN / "qTESLA-p-I.sig").read_bytes()
    assert sorted(map(str, Path().iterdir())) == ["k.sig", "message"]


def test_a_changed_or_cut_signature_gives_status_1(program):
    Path("pub").write_text(PUBLIC[1].read_text(), "utf-16", newline="\r\n")
    signature = (GOLDEN / "qTESLA-p-I.sig").read_bytes()
    valid = [(0, signature), (0, signature.hex().encode())]
    for status, sent in [*valid, (1, flipped(signature, 9)), (1, signature[1:]), (1, b"")]:
        Path("sig").write_bytes(sent)
        assert program("simulate", "--pub", "pub", "--sig", "sig", *MESSAGE).returncode == status


def test_an_ml_dsa_key_signs_from_its_seed_or_expanded(program):
    subprocess.run([CLI, "keygen", "--params", "ML-DSA-44", "--out", "seed"], check=True)
    for key in ("seed.key", GOLDEN / "ML-DSA-44.expanded.pem"):
        assert program("simulate", "--key", key, *MESSAGE, "--out", "k", "--force").returncode == 0
        subprocess.run([CLI, "convert", key, "--public", "--out", "pub", "--force"], check=True)
        subprocess.run([CLI, "verify", "--pub", "pub", "--sig", "k.sig", MESSAGE[1]], check=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--pub", GOLDEN / "qTESLA-p-I.key.pem", *SIGNED), "a public key is needed"),
        (("--key", PUBLIC[1], "--out", "k"), "a secret key is needed"),
        (("--key", GOLDEN / "qTESLA-p-I.pbkdf2.pem", "--out", "k"), "is encrypted"),
        (("--pub", GOLDEN / "RingTesla-I.pub.der", *SIGNED), "no core for 'RingTesla-I'"),
        (("--params", "qTESLA-V", "--pub", GOLDEN / "qTESLA-p-I.pub.raw", *SIGNED), "has 14880"),
        (("--params", "ML-DSA-44", *PUBLIC, *SIGNED), "is a key of qTESLA-p-I"),
        (("--pub", "/dev/zero", *SIGNED), "over 1 MiB"),
        (SIGNED, "--sig needs --pub"),
        (PUBLIC, "--pub needs --sig"),
        ((*PUBLIC, *SIGNED, "--out", "k"), "takes no --out"),
        ((), "--out is required"),
        (("--out", "k", "--waveform", "k.key"), "is also another file of this run"),
        ((*PUBLIC, *SIGNED, "--waveform", PUBLIC[1]), "is also another file of this run"),
    ],
)
def test_a_wrong_file_or_combination_is_named(program, arguments, cause):
    result = program("simulate", *MESSAGE, *arguments)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


def test_the_waveform_has_each_port_under_its_name_and_is_secret(program):
    seed = bytes(range(1, 33))
    options = ("--params", "ML-DSA-44", "--seed", seed.hex(), "--out", "k", "--waveform", "w")
    assert program("simulate", *options, *MESSAGE).returncode == 0
    text = Path("w").read_text()
    codes = {name: code for code, name in re.findall(r"\$var wire \d+ (\S+) (\w+)", text)}

    def values(port):
        return [
            int(x, 2) for x in re.findall(rf"^b?([01]+) ?{re.escape(codes[port])}$", text, re.M)
        ]

    assert len(codes) == 19
    assert values("s_axis_tdata")[1] == int.from_bytes(seed[:8], "little")
    assert int.from_bytes(Path("k.sig").read_bytes()[:8], "little") in values("m_axis_tdata")
    assert values("done")[-6:] == [0, 1] * 3
    assert {1, 2} < set(values("operation"))
    assert stat.S_IMODE(Path("w").stat().st_mode) == 0o600
