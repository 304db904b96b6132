import pytest

from qtesla_lab import parameters, run
from qtesla_lab._core import Scheme
from qtesla_lab.theory import rules

SIZES = ("public_key_bytes", "secret_key_bytes", "signature_bytes")
QTESLA_SETS = [name for name in Scheme.names() if name.startswith("qTESLA")]


@pytest.mark.parametrize("name", QTESLA_SETS)
def test_the_rules_give_each_sets_numbers_and_sizes(name):
    derived, core = run("derive", "--params", name), Scheme(name)
    assert tuple(derived[size] for size in SIZES) == core.sizes()
    keys = ["B", "d", "h"] + ([] if name.endswith("L929") else ["q"])
    assert [derived[key] for key in keys] == [core.numbers()[key] for key in keys]


def test_p_iii_follows_from_its_inputs_alone():
    inputs = "--security 160 --n 2048 --k 5 --sigma 8.5 --eta 2.65"
    derived = run("derive", *inputs.split())
    assert [derived[key] for key in ("q", "B", "d", "h", "L_E")] == [
        856145921,
        2**21 - 1,
        24,
        40,
        901,
    ]
    assert derived["failing"] == []


def test_the_difference_sets_have_table_6s_sizes():
    bits = rules.difference_bits(parameters.named("qTESLA-p-I"))
    assert bits == pytest.approx({"S": 21502.4, "L": 94208.0, "H": 435.8}, abs=0.05)


def test_a_misprint_stands_beside_our_value_with_its_reason():
    rows = run("derive", "--params", "qTESLA-V-size-s")["tables"]["published"]
    differing = [row for row in rows if row["published"] != row["ours"]]
    assert [(row["published"], row["ours"]) for row in differing] == [
        (5024, 1952),
        (3520, 6592),
        (4640, 5216),
    ]
    assert all("Table 5 repeats" in row["remark"] for row in differing)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--n 1000", "power of two"),
        ("--security 300", "κ ≥ λ"),
        ("--n 64 --security 128", "fails for every h"),
        ("--sigma 0", "not a positive number"),
        ("--sigma nan", "not a positive number"),
        ("--sigma 1e9", "sigma = "),
        ("--k 0", "whole number"),
        ("--k 1 --n 16384 --sigma 900 --provable", "raise k"),
        ("--precision 100", "multiple of 64"),
        ("--eta 1e999999", "--eta"),
    ],
)
def test_an_impossible_request_names_its_condition(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        run("derive", *arguments.split())


def test_a_changed_input_gives_an_unnamed_set_with_a_warning():
    derived = run("derive", "--k", "1")
    assert (derived["params"], derived["provable"]) == ("derived", False)
    assert "unanalysed" in derived["notes"][0]


def test_a_derived_set_that_misses_its_target_says_so():
    derived = run("derive", *["--security", "200", "--n", "512", "--k", "1", "--sigma", "8"])
    assert not derived["passed"]
    assert "R-LWE bits" in derived["failing"][0]


@pytest.mark.parametrize("name", ["qTESLA-p-I", "qTESLA-p-III", "qTESLA-p-III-L929"])
def test_the_p_sets_meet_every_condition(name):
    assert run("check", "--params", name)["failing"] == []


@pytest.mark.parametrize(
    ("change", "condition"),
    [
        ("n=2000", "n is 2^l"),
        ("q=856150017", "q is prime"),
        ("q=1000000007", "q mod 2n"),
        ("B=536870911", "q > 4B"),
        ("h=39", "2^h·C(n, h)"),
        ("security=257", "κ ≥ λ"),
        ("S=900", "S ≥ L_S"),
        ("E=900", "E ≥ L_E"),
        ("B=1048575", "B ≥"),
        ("d=20", "2^d > B"),
        ("d=23", "(1 - (2E + 1)"),
        ("security=250", "table bits"),
        ("L_E=300", "R-LWE bits"),
        ("L_E=780", "mean draws"),
        ("k=4", "q^nk ≥ |ΔS|"),
        ("d=30", "q^nk ≥ 2^(4λ"),
        ("E=1200", "δ_w"),
        ("security=161", "G's collisions"),
        ("digest_bytes=32", "G's collisions"),
        ("shake=128", "SHAKE's strength"),
        ("precision=64", "table bits"),
        ("security=256", "rows reach"),
    ],
)
def test_each_condition_can_fail(change, condition):
    assert any(each.startswith(condition) for each in run("check", "--with", change)["failing"])


def test_a_heuristic_set_is_spared_only_the_conditions_of_the_reduction():
    checked = run("check", "--params", "qTESLA-II")
    assert [each[:14] for each in checked["failing"]] == ["2^h·C(512, h) ", "a direct forge"]
    unmet = [row["scope"] for row in checked["tables"]["conditions"] if not row["holds"]]
    assert unmet.count("reduction") == 2


@pytest.mark.parametrize(
    ("security", "failing"), [(160, ["a direct forgery's bits ≥ λ"]), (96, [])]
)
def test_derive_and_check_give_one_verdict_with_the_forgery_in_it(security, failing):
    inputs = f"--security {security} --n 1024 --k 1 --sigma 10.2 --eta 2.4 --out new"
    for result in (run("derive", *inputs.split()), run("check", "--params", "new/set.toml")):
        assert (result["failing"], result["passed"]) == (failing, not failing)


def test_a_split_key_fails_at_any_target():
    assert run("check", "--params", "qTESLA-V", "--with", "security=80")["passed"]
    assert not run("check", "--params", "qTESLA-V-s", "--with", "security=80")["passed"]


@pytest.mark.parametrize(
    ("base", "statuses"),
    [
        ("qTESLA-p-I", ["experimental"]),
        ("qTESLA-p-I-r2", ["experimental", "superseded"]),
        ("qTESLA-I", ["experimental", "withdrawn"]),
        ("RingTesla-II", ["experimental", "withdrawn"]),
        ("qTESLA-I-s", ["broken"]),
    ],
)
def test_a_custom_set_repeats_the_warning_of_its_base(base, statuses):
    warnings = parameters.named(base).with_key_bound(2000).warnings()
    assert [warning.partition(":")[0].split()[-1] for warning in warnings] == statuses
