"""Making and loading policies."""

import pickle
import subprocess
from pathlib import Path

import pytest

import qtesla
from qtesla import Policy


def test_a_policy_shows_its_signers_and_pickles(policy, pair, monkeypatch):
    keys = [key.public_key() for key in pair]
    ids = [key.fingerprint[:16] for key in keys]
    path = Path("policy.toml").resolve()
    monkeypatch.chdir("/")
    for each in [policy, Policy.load(path), pickle.loads(pickle.dumps(policy))]:
        assert (each.signers, each.threshold) == ([("release", keys)], 1)
    assert repr(policy) == '<qtesla.Policy 1 of "release">'
    assert Policy.all_of(iter(keys)).signers == [("+".join(ids), keys)]
    assert Policy.any_of(keys).signers == [(ids[0], keys[:1]), (ids[1], keys[1:])]


def test_a_policy_that_does_not_demand_what_it_seems_to_is_refused(secret, public):
    for kind, call, cause in [
        (ValueError, lambda: Policy.all_of([]), "no signer"),
        (ValueError, lambda: Policy.any_of([]), "no signer"),
        (ValueError, lambda: Policy.all_of([public, public]), "twice"),
        (ValueError, lambda: Policy([("a", [])]), "has no key"),
        (ValueError, lambda: Policy([("a", [public])], -1), "threshold must be from 1"),
        (ValueError, lambda: Policy([("a", [public]), ("b", [public])], 2), "count twice"),
        (TypeError, lambda: Policy([public]), r"a \(name, keys\) tuple, not PublicKey"),
        (TypeError, lambda: Policy.all_of([secret]), "a PublicKey, not PrivateKey"),
        (TypeError, lambda: Policy.any_of(public), "an iterable of keys, not PublicKey"),
        (TypeError, lambda: Policy.load(b"[[signer]]"), "must be a path, not bytes"),
    ]:
        with pytest.raises(kind, match=cause):
            call()


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("", ValueError, "policy.toml: invalid policy: it has no signer"),
        ("treshold = 1", ValueError, "line 1: unknown field"),
        ("[[signer]]\nkeys = ['gone.pub']", FileNotFoundError, "gone.pub"),
        ("[[signer]]\nkeys = ['k.key']", ValueError, "k.key: .* a public key is needed"),
    ],
)
def test_a_bad_policy_file_names_its_fault(policy, secret, text, kind, cause):
    Path("k.key").write_bytes(secret.private_bytes())
    Path("policy.toml").write_text(text)
    with pytest.raises(kind, match=cause):
        Policy.load("policy.toml")


def test_a_secret_in_the_place_of_a_path_is_not_repeated(policy, pair):
    text = pair[1].private_bytes().decode()
    with pytest.raises(FileNotFoundError, match="bytes that may be secret"):
        Policy.load(text)
    with pytest.raises(qtesla.ReleaseError, match="bytes that may be secret") as caught:
        qtesla.verify_release(text, policy)
    assert text.splitlines()[1] not in f"{caught.value} {caught.value.__cause__}"


def test_a_dash_is_a_file_s_name(policy):
    Path("policy.toml").rename("-")
    assert Policy.load("-").signers == policy.signers


def test_a_gated_set_needs_the_opt_in_and_is_named_in_the_report(release):
    weak = qtesla.PrivateKey.from_seed(bytes(32), "qTESLA-I-s", allow_insecure=True)
    Path("q.pub").write_bytes(weak.public_key().public_bytes())
    Path("policy.toml").write_text("[[signer]]\nkeys = ['q.pub']")
    for call in [
        lambda: Policy.load("policy.toml"),
        lambda: Policy.all_of([qtesla.load_pem_public_key(Path("q.pub").read_bytes())]),
        lambda: qtesla.sign_release(
            release, "dist", [qtesla.load_pem_private_key(weak.private_bytes())]
        ),
    ]:
        with pytest.raises(ValueError, match=r"is broken: .*allow_insecure=True"):
            call()
    qtesla.sign_release(release, [], [weak], add=True)
    policy = pickle.loads(pickle.dumps(Policy.load("policy.toml", allow_insecure=True)))
    assert "proves nothing" in " ".join(qtesla.verify_release(release, policy).warnings)
    with pytest.raises(ValueError, match="not an Ed25519 key"):
        Policy.load("policy.toml", params="Ed25519", allow_insecure=True)


@pytest.mark.filterwarnings("ignore:took the key")
def test_no_policy_takes_a_certificate_that_forbids_signing(policy):
    Path("k.key").write_bytes(qtesla.PrivateKey.from_seed(bytes(32), "Ed25519").private_bytes())
    Path("policy.toml").write_text("[[signer]]\nkeys = ['cert.pem']")

    def certify(usage):
        line = f"openssl req -x509 -key k.key -subj /CN=a -addext keyUsage={usage} -out cert.pem"
        subprocess.run(line.split(), check=True)
        return qtesla.load_pem_public_key(Path("cert.pem").read_bytes())

    key = certify("digitalSignature")
    with pytest.warns(UserWarning, match="cert.pem: took the key from this certificate"):
        assert Policy.load("policy.toml").signers[0][1] == Policy.all_of([key]).signers[0][1]
    key = certify("keyCertSign")
    for call in [lambda: Policy.load("policy.toml"), lambda: Policy.any_of([key])]:
        with pytest.raises(ValueError, match="forbids signing"):
            call()
