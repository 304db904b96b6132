"""Verifying releases, good and tampered, beside the command."""

import json
import os
import pickle
import subprocess
from pathlib import Path

import pytest

import qtesla
from qtesla import InvalidSignature, Policy, ReleaseError

APP, PAGE = "app.tar", "docs/größe.txt"


def outcomes(report):
    return {file.name: file.outcome for file in report.files}


def refusal(kind, *arguments, **options):
    with pytest.raises(kind) as caught:
        qtesla.verify_release(*arguments, **options)
    assert not caught.value.report
    return caught.value


def signature_of(key):
    return Path(f"dist/SHA512SUMS.{key.public_key().fingerprint[:16]}.sig")


def test_an_untouched_release_passes_however_its_path_is_spelt(release, policy, pair):
    for path in [release, release.resolve(), "./dist/docs/../SHA512SUMS"]:
        report = qtesla.verify_release(path, policy)
        assert outcomes(report) == {APP: "ok", PAGE: qtesla.Outcome.OK}
    report = pickle.loads(pickle.dumps(qtesla.verify_release(release, policy)))
    assert (bool(report), report.signers) == (True, ["release"])
    assert report.failures == report.left_out == report.warnings == []
    assert report.files[0] == qtesla.FileReport(APP, "ok", Path("dist", APP), None)
    assert report.signatures == [
        qtesla.SignatureReport(key.public_key(), "valid", signature_of(key), False, None)
        for key in pair
    ]


@pytest.mark.parametrize(
    ("script", "failures"),
    [
        ("echo evil > extra.sh", {"extra.sh": "unlisted"}),
        ("echo evil > docs/.hidden", {"docs/.hidden": "unlisted"}),
        ("echo evil > SHA512SUMS.old-1", {"SHA512SUMS.old-1": "unlisted"}),
        ("echo evil >> app.tar", {APP: "changed"}),
        ("rm -r docs", {PAGE: "missing"}),
        ("mv app.tar new.tar", {APP: "missing", "new.tar": "unlisted"}),
        ("rm app.tar; mkfifo app.tar", {APP: "not_regular"}),
    ],
)
def test_a_tampered_folder_fails_as_for_the_command(release, policy, command, script, failures):
    subprocess.run(script, shell=True, cwd="dist", check=True)
    error = pickle.loads(pickle.dumps(refusal(InvalidSignature, release, policy)))
    assert outcomes(error.report) == {APP: "ok", PAGE: "ok"} | failures
    assert error.report.signers == ["release"]

    printed = command(f"verify --policy policy.toml --manifest {release} --strict --json", 1).stdout
    records = [json.loads(line) for line in printed.splitlines()]
    causes = [f"{record['file']}: {record['cause']}" for record in records if "cause" in record]
    assert causes == str(error).splitlines()
    assert causes == [f"{file.path}: {file.cause}" for file in error.report.failures]


def test_a_strange_name_is_exact_in_the_report_and_escaped_in_the_message(release, policy):
    name = os.fsdecode(b"0\xff\n\x1b[2J")
    for each in [name, *"abcdef"]:
        Path("dist", each).touch()
    error = refusal(InvalidSignature, release, policy)
    assert outcomes(error.report)[name] == "unlisted"
    lines = str(error).splitlines()
    assert lines[0].startswith(r"dist/0\xff\n\u{1b}[2J: it is not listed")
    assert lines[5:] == ["and 2 more"]


def test_options_narrow_the_check_and_the_report_says_what_was_left_out(release, policy):
    Path("dist/extra.sh").touch()
    assert outcomes(qtesla.verify_release(release, policy, False)) == {APP: "ok", PAGE: "ok"}
    Path("dist", PAGE).unlink()
    for options, cause in [
        ({"ignore_missing": True}, "missing"),
        ({"only": "dist/app.tar"}, "named"),
    ]:
        report = qtesla.verify_release(release, policy, strict=False, **options)
        [left] = report.left_out
        assert (outcomes(report), left.name, left.outcome) == ({APP: "ok"}, PAGE, "left_out")
        assert cause in left.cause
    error = refusal(InvalidSignature, release, policy, False, only=["q.pub"])
    assert outcomes(error.report) == {"q.pub": "unlisted"}
    Path("dist", APP).unlink()
    error = refusal(InvalidSignature, release, policy, False, ignore_missing=True)
    assert "none of its files is there" in str(error)


def test_the_report_says_whose_signature_is_bad_or_missing(release, policy, pair, command):
    check = f"verify --policy policy.toml --manifest {release}"
    either = Policy.any_of(key.public_key() for key in pair)
    signature_of(pair[1]).write_bytes(pair[1].sign(b"another list"))
    for outcome in ["invalid", "missing"]:
        error = refusal(InvalidSignature, release, policy)
        [bad] = error.report.signatures
        assert (bad.key, bad.outcome) == (pair[1].public_key(), outcome)
        assert error.report.files == error.report.signers == []
        assert str(error).removeprefix(f"{release}: ") in command(check, 1).stdout
        [warned] = qtesla.verify_release(release, either).warnings or [""]
        assert ("did not count" in warned) == (outcome == "invalid")
        signature_of(pair[1]).unlink(missing_ok=True)

    signature_of(pair[0]).unlink()
    error = refusal(ReleaseError, release, policy)
    assert "there is no signature beside it" in str(error)
    assert [each.outcome for each in error.report.signatures] == ["missing", "missing"]
    command(check, 2)


def test_a_changed_list_is_refused_before_any_file_is_read(release, policy):
    release.write_bytes(release.read_bytes().splitlines(keepends=True)[0])
    report = refusal(InvalidSignature, release, policy, False).report
    assert (report.files, [each.outcome for each in report.signatures]) == ([], ["invalid"] * 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the list has no entries"),
        ("<html>", "line 1"),
        (f"{'0' * 128}  ../q.pub", "climb out of the folder"),
        (f"{'0' * 32}  app.tar", "app.tar: it is listed only under a hash that is not accepted"),
    ],
)
def test_a_signed_list_that_cannot_be_used_is_an_error(release, policy, pair, command, text, cause):
    release.write_text(text)
    for key in pair:
        signature_of(key).write_bytes(key.sign_file(release))
    assert cause in str(refusal(ReleaseError, release, policy))
    command(f"verify --policy policy.toml --manifest {release} --strict", 2)


def test_bad_arguments_are_named(release, policy, public):
    error = refusal(ReleaseError, "gone/SUMS", policy)
    assert str(error).startswith("gone/SUMS: ")
    assert isinstance(error.__cause__, FileNotFoundError)
    assert "a directory" in str(refusal(ReleaseError, "dist", policy))
    for kind, options, cause in [
        (TypeError, {"policy": public}, "policy must be a Policy, not PublicKey"),
        (TypeError, {"strict": None}, "bool"),
        (TypeError, {"only": [1]}, "each of only must be a path, not int"),
        (TypeError, {"progress": 1}, "progress must be callable"),
        (ValueError, {"threads": -1}, "threads must be positive"),
        (ValueError, {"context": b"ours"}, "only ML-DSA has a context"),
    ]:
        with pytest.raises(kind, match=cause):
            qtesla.verify_release(release, **{"policy": policy} | options)


def test_a_round_2_release_passes_only_when_that_is_accepted(release, stored):
    old = qtesla.load_pem_private_key(stored("interop/1.65-qTESLA-p-I-r2.key.pem"))
    public = qtesla.load_pem_public_key(stored("interop/1.65-qTESLA-p-I-r2.pub.pem"))
    qtesla.sign_release(release, [], [old], add=True)
    policy = Policy.all_of([public])
    assert qtesla.verify_release(release, policy, accept_round2=True).signatures[0].round2
    assert "accept_round2=True" in str(refusal(InvalidSignature, release, policy))
