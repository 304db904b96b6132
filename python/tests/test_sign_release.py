"""Signing releases, and the progress of a run."""

import os
import threading
from pathlib import Path

import pytest

import qtesla
from qtesla import Policy, ReleaseError


def snapshot():
    """The list, its signatures, and whatever else has a name like theirs or a hidden one."""
    found = [*Path("dist").glob("SHA*"), *Path("dist").glob(".*")]
    return {path: path.read_bytes() for path in found}


def test_the_command_and_the_package_write_the_same_release(release, policy, pair, command):
    command(f"verify --policy policy.toml --manifest {release} --strict")
    ours = snapshot()
    for path in ours:
        path.unlink()
    for name, key in zip("qm", pair, strict=True):
        Path(f"{name}.key").write_bytes(key.private_bytes())
    command(f"sign --key q.key --key m.key --manifest {release} dist")
    assert (snapshot().keys(), release.read_bytes()) == (ours.keys(), ours[release])
    assert qtesla.verify_release(release, policy)


def test_the_report_has_the_list_s_names_and_the_signatures(release, pair):
    Path("dist/new").touch()
    report = qtesla.sign_release(release, Path("dist").resolve(), pair)
    assert [file.name for file in report.files] == ["app.tar", "docs/größe.txt", "new"]
    assert (report.ok, report.failures, report.warnings) == (True, [], [])
    assert {each.path for each in report.signatures} == snapshot().keys() - {release}
    assert [each.key for each in report.signatures] == [key.public_key() for key in pair]


@pytest.mark.parametrize(
    "params",
    [*qtesla.standard_schemes(), qtesla.ParameterSet.from_toml("base = 'qTESLA-p-I'\nS = 600")],
    ids=str,
)
def test_a_key_of_any_scheme_signs_alone(policy, params):
    key = qtesla.PrivateKey.generate(params, allow_insecure=True)
    assert qtesla.sign_release("SUMS", "q.pub", [key]).signatures[0].path == Path("SUMS.sig")
    assert qtesla.verify_release("SUMS", Policy.all_of([key.public_key()]), strict=False)


def test_a_context_binds_a_release(policy, pair):
    qtesla.sign_release("SUMS", "q.pub", pair[1:], context=b"ours")
    policy = Policy.all_of([pair[1].public_key()])
    assert qtesla.verify_release("SUMS", policy, False, context=b"ours")
    with pytest.raises(qtesla.InvalidSignature):
        qtesla.verify_release("SUMS", policy, False)


def test_a_second_signer_adds_a_signature_only_to_files_that_match(release, policy):
    second = qtesla.PrivateKey.from_seed(bytes(32), "Ed25519")
    both = Policy([*policy.signers, ("second", [second.public_key()])], threshold=2)
    with pytest.raises(qtesla.InvalidSignature, match='only "release" signed it') as caught:
        qtesla.verify_release(release, both)
    assert caught.value.report.signers == ["release"]

    Path("dist/extra.sh").touch()
    with pytest.raises(qtesla.InvalidSignature, match="it was not signed") as caught:
        qtesla.sign_release(release, ["dist"], [second], add=True)
    assert [file.name for file in caught.value.report.failures] == ["extra.sh"]
    Path("dist/extra.sh").unlink()
    qtesla.sign_release(release, ["dist"], [second], add=True)
    assert qtesla.verify_release(release, both).signers == ["release", "second"]


def test_what_is_in_the_way_is_moved_kept_or_replaced(policy, pair):
    Path("SUMS").write_text("notes")
    with pytest.raises(ReleaseError, match="to be kept"):
        qtesla.sign_release("SUMS", "q.pub", pair, if_exists="keep")
    [warning] = qtesla.sign_release("SUMS", "q.pub", pair).warnings
    assert warning == "SUMS held something else, which is now SUMS.old-1"
    assert Path("SUMS.old-1").read_text() == "notes"
    Path("SUMS").write_text("more notes")
    assert qtesla.sign_release("SUMS", "q.pub", pair, if_exists="replace").warnings == []


def test_a_secret_key_is_not_published_in_silence(release, pair):
    before = snapshot()
    Path("dist/k").write_bytes(pair[1].private_bytes())
    with pytest.raises(ReleaseError, match="dist/k: this holds a secret that") as caught:
        qtesla.sign_release(release, "dist", pair)
    assert [(file.name, file.outcome) for file in caught.value.report.files] == [("k", "error")]
    assert snapshot() == before
    with pytest.warns(UserWarning, match="dist/k: this holds a secret key") as warned:
        qtesla.sign_release(release, "dist", pair[:1])
    assert warned[0].filename == __file__


def test_bad_arguments_change_nothing(release, pair, public):
    before = snapshot()
    for kind, options, cause in [
        (ValueError, {"keys": []}, "no key is given"),
        (ValueError, {"keys": pair * 2}, "given twice"),
        (ValueError, {"if_exists": "force"}, "'move', 'keep' or 'replace'"),
        (TypeError, {"keys": [public]}, "a PrivateKey, not PublicKey"),
        (TypeError, {"keys": pair[0]}, "an iterable of keys"),
        (TypeError, {"paths": None}, "a path or paths, not NoneType"),
        (ReleaseError, {"paths": []}, "there are no files"),
        (ReleaseError, {"paths": ["dist/gone"]}, "dist/gone: No such file"),
        (ReleaseError, {"paths": ["q.pub"]}, "outside the list's folder.*a folder above"),
        (ReleaseError, {"list_path": "dist/MD5SUMS"}, "call the list SHA256SUMS"),
    ]:
        with pytest.raises(kind, match=cause):
            qtesla.sign_release(**{"list_path": release, "paths": "dist", "keys": pair} | options)
    assert snapshot() == before


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_counts_to_the_total_on_the_caller_s_thread(release, policy, pair, threads):
    for number in range(50):
        Path(f"dist/{number}").touch()
    for call, arguments in [
        (qtesla.sign_release, ["dist", pair]),
        (qtesla.verify_release, [policy]),
    ]:
        steps = {}
        call(
            release,
            *arguments,
            threads=threads,
            progress=lambda step, steps=steps: steps.update({step: threading.get_ident()}),
        )
        counts = [step.done for step in steps]
        assert (counts[0], counts[-1], counts) == (0, 52, sorted(counts))
        assert {step.total for step in steps} == {52}
        assert set(steps.values()) == {threading.get_ident()}


class Enough(BaseException):
    pass


@pytest.mark.parametrize(
    ("length", "is_enough"),
    [
        (1, lambda step: step.done == 0),
        (1, lambda step: step.done == step.total),
        # It takes no room, and only a run that stops in the middle of it ends in time.
        (1 << 40, lambda step: step.file and 0 < step.bytes_done < step.bytes_total),
    ],
    ids=["first", "last", "long file"],
)
def test_an_exception_in_the_callback_stops_the_run(release, policy, pair, length, is_enough):
    before, raised = snapshot(), []

    def progress(step):
        if is_enough(step):
            raised.append(Enough())
            raise raised[-1]

    os.truncate("dist/app.tar", length)
    for call, arguments in [
        (qtesla.sign_release, ["dist", pair]),
        (qtesla.verify_release, [policy]),
    ]:
        with pytest.raises(Enough) as caught:
            call(release, *arguments, progress=progress)
        assert raised == [caught.value]
        raised.clear()
    os.truncate("dist/app.tar", 0)
    assert snapshot() == before
