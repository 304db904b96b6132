"""Named and custom sets, and the opt-in."""

import pickle
from pathlib import Path

import pytest

import qtesla

OPEN = ["qTESLA-p-I", "qTESLA-p-III", "qTESLA-p-I-r2", "qTESLA-p-III-r2"]
WIDER = "base = 'qTESLA-p-I'\nL_S = 600\nS = 600\nB = 1_048_575\n"
WHOLE = (Path(__file__).parents[2] / "vectors/golden/whole-set.toml").read_text()
SETS = [
    *qtesla.parameter_sets(),
    qtesla.ParameterSet.from_toml(WHOLE),
    qtesla.ParameterSet.from_toml(WIDER),
]


def test_a_set_gives_its_facts():
    assert len(set(qtesla.parameter_sets())) == 17
    found = qtesla.ParameterSet("QTESLA_P_iii")
    assert (found.name, found.status) == ("qTESLA-p-III", "recommended")
    assert found.oid == "1.3.6.1.4.1.22554.2.4.12"
    assert found.bounds == {
        "L_E": 901,
        "L_S": 901,
        "E": 901,
        "S": 901,
        "B": 2**21 - 1,
        "d": 24,
        "h": 40,
    }
    assert 0.1 < found.predicted_acceptance < 0.2
    with pytest.raises(ValueError, match='"qTESLA-p-II"; the sets are qTESLA-p-I, '):
        qtesla.PrivateKey.generate("qTESLA-p-II")


@pytest.mark.parametrize("params", SETS, ids=str)
def test_every_set_signs_and_survives_a_pickle(params):
    secret = qtesla.PrivateKey.generate(params, allow_insecure=params.name not in OPEN)
    public, signature = pickle.loads(pickle.dumps(secret.public_key())), secret.sign(b"message")
    public.verify(signature, b"message")
    assert public.params == secret.params == params == eval(repr(params), vars(qtesla))
    assert len(public.public_bytes("raw")) == params.public_key_bytes
    assert len(secret.private_bytes("raw")) == params.secret_key_bytes
    assert len(signature) == params.signature_bytes


@pytest.mark.parametrize("params", [each for each in SETS if each.name not in OPEN], ids=str)
def test_a_gated_key_loads_but_works_only_with_the_opt_in(params):
    made = qtesla.PrivateKey.generate(params, allow_insecure=True)
    raw, signature = made.private_bytes("raw"), made.sign(b"")
    secret = qtesla.load_raw_private_key(raw, params=params)
    public = pickle.loads(pickle.dumps(secret.public_key()))
    assert secret.private_bytes("raw") == raw
    for call in [
        lambda: qtesla.PrivateKey.generate(params),
        lambda: qtesla.PrivateKey.from_seed(bytes(32), params),
        lambda: secret.sign(b""),
        lambda: secret.sign_file("unread"),
        lambda: secret.sign_batch([b""]),
        lambda: public.verify(signature, b""),
        lambda: public.verify_file(signature, "unread"),
        lambda: public.verify_batch([(signature, b"")]),
    ]:
        with pytest.raises(ValueError, match="allow_insecure=True") as caught:
            call()
        assert f"{params} is {params.status}: {params.status_reason}" in str(caught.value)

    allowed = qtesla.load_raw_private_key(raw, params=params, allow_insecure=True)
    assert allowed.public_key().verify_batch([(allowed.sign(b""), b"")]) == [True]


def test_a_custom_set_is_experimental_and_raw_only():
    custom = qtesla.ParameterSet.from_toml(WIDER.replace("\n", "\r\n").encode("utf-16"))
    assert custom == SETS[-1] != qtesla.ParameterSet("qTESLA-p-I")
    assert (custom.name, custom.status, custom.oid) == ("custom", "experimental", None)
    assert (custom.bounds["S"], custom.bounds["E"], custom.signature_bytes) == (600, 554, 2720)
    with pytest.raises(ValueError, match="use the encoding 'raw'"):
        qtesla.PrivateKey.generate(custom, allow_insecure=True).private_bytes()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("LS = 600", 'unknown key "LS"'),
        ("S 600", "line 2 is not valid TOML"),
        ("L_S = 600", "S = 554 is below L_S = 600"),
    ],
)
def test_a_bad_parameter_file_names_its_fault(line, cause):
    with pytest.raises(ValueError, match=cause):
        qtesla.ParameterSet.from_toml(f"base = 'qTESLA-p-I'\n{line}")


def test_bounds_that_no_key_meets_are_an_error():
    hopeless = qtesla.ParameterSet.from_toml("base = 'qTESLA-p-I'\nL_E = 1")
    with pytest.raises(RuntimeError, match="no key within L_E and L_S"):
        qtesla.PrivateKey.generate(hopeless, allow_insecure=True)


def test_only_sets_without_a_gate_claim_a_category():
    sets = qtesla.parameter_sets()
    assert [each.category for each in sets if not each.needs_opt_in] == [1, 3, 1, 3]
    assert {each.category for each in sets if each.needs_opt_in} == {None}
