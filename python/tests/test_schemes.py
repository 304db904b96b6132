"""Keys of the standard schemes, ML-DSA's context, and accepting round 2."""

import io
import pickle
from pathlib import Path

import pytest

import qtesla

OPENSSL = Path(__file__).parents[2] / "crates/qtesla-cli/tests/openssl-files"
SCHEMES = ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87", "ECDSA-P-256", "ECDSA-P-384", "Ed25519"]


def by_openssl(name):
    return (OPENSSL / name).read_bytes()


def test_a_standard_scheme_gives_its_facts():
    assert set(SCHEMES) <= {scheme.name for scheme in qtesla.standard_schemes()}
    scheme = qtesla.ParameterSet("ml_dsa_65")
    assert (scheme.name, scheme.signature_bytes) == ("ML-DSA-65", 3309)
    assert (scheme.is_standard, scheme.needs_opt_in) == (True, False)
    assert not qtesla.ParameterSet("qTESLA-p-I").is_standard
    with pytest.raises(AttributeError, match="only those have the attribute 'bounds'"):
        _ = scheme.bounds
    with pytest.raises(ValueError, match="the other schemes are ML-DSA-44, "):
        qtesla.PrivateKey.generate("ML-DSA-66")


@pytest.mark.parametrize("scheme", qtesla.standard_schemes(), ids=str)
def test_a_new_key_signs_in_every_way_and_survives_storage(scheme):
    made = qtesla.PrivateKey.generate(scheme.name)
    secret = qtesla.load_der_private_key(made.private_bytes("der"))
    public = pickle.loads(pickle.dumps(made.public_key()))
    assert {public, secret.public_key()} == {public}
    assert public.params == secret.params == scheme == eval(repr(scheme), vars(qtesla))
    assert repr(secret) == f"<qtesla.PrivateKey {scheme} {public.fingerprint[:16]}>"

    long = bytes(range(256)) * 4097
    signatures = [secret.sign(bytearray(long)), secret.sign_file(io.BytesIO(long))]
    signatures += secret.sign_batch([long, bytearray(long), b"other"], threads=2)
    public.verify(signatures[0], long)
    public.verify_file(signatures[0], io.BytesIO(long))
    verdicts = public.verify_batch(((one, long) for one in [*signatures, b""]), threads=2)
    assert verdicts == [True] * 4 + [False] * 2
    for bad in [signatures[4], signatures[0][:-1], b""]:
        with pytest.raises(qtesla.InvalidSignature) as caught:
            public.verify(bad, long)
        assert caught.value.report is None


@pytest.mark.parametrize("name", SCHEMES)
def test_openssl_s_files_load_and_verify(stored, name):
    public = qtesla.load_pem_public_key(by_openssl(f"{name}.pub"), params=name)
    public.verify(by_openssl(f"{name}.sig"), stored("golden/message.txt"))
    assert qtesla.load_pem_private_key(by_openssl(f"{name}.key")).public_key() == public
    assert public.public_bytes() == by_openssl(f"{name}.pub")


@pytest.mark.parametrize("name", SCHEMES)
def test_the_command_and_the_package_read_each_other(command, name):
    Path("m").write_bytes(b"message")
    command(f"keygen --params {name} --out k")
    command("sign --key k.key m")
    secret = qtesla.load_pem_private_key(Path("k.key").read_bytes())
    secret.public_key().verify_file(Path("m.sig").read_bytes(), "m")
    assert secret.public_key().fingerprint in command("inspect k.pub").stdout
    Path("m.sig").write_bytes(secret.sign_file("m"))
    command("verify --pub k.pub m")


def test_a_seed_a_password_and_bare_bytes_give_the_same_key():
    seed, public = bytes(range(32)), qtesla.load_pem_public_key(by_openssl("ML-DSA-65.pub"))
    secret = qtesla.PrivateKey.from_seed(seed, "ML-DSA-65")
    sealed, bare = secret.private_bytes(password=b"sesame"), public.public_bytes("der")[-1952:]
    assert qtesla.load_pem_private_key(sealed, b"sesame").public_key() == public
    assert qtesla.load_raw_private_key(seed, params="ML-DSA-65").public_key() == public
    assert qtesla.load_raw_public_key(bare, params="ML-DSA-65") == public
    pem = public.public_bytes()
    for call, cause in [
        (lambda: qtesla.load_raw_public_key(bare), "pass params='ML-DSA-65'"),
        (lambda: qtesla.load_pem_public_key(pem, params="Ed25519"), "not an Ed25519 key"),
        (lambda: qtesla.load_pem_public_key(pem, params="qTESLA-p-I"), "not a qTESLA-p-I key"),
        (lambda: qtesla.load_pem_public_key(secret.private_bytes()), "a public key is needed"),
        (lambda: qtesla.PrivateKey.from_seed(seed, "ECDSA-P-256"), "no seed"),
        (lambda: secret.private_bytes("raw"), "use the encoding 'pem' or 'der'"),
        (lambda: public.public_bytes("raw"), "only qTESLA keys can be raw"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_a_context_binds_every_kind_of_call(pair, command):
    secret, public, ours = pair[1], pair[1].public_key(), {"context": b"ours"}
    Path("m").write_bytes(b"m")
    signer = secret.signer(**ours)
    signer.update(b"m")
    made = [secret.sign(b"m", **ours), secret.sign_file("m", **ours), signer.sign()]
    for signature in made + secret.sign_batch([b"m"], **ours):
        public.verify(signature, b"m", **ours)
        public.verify_file(signature, "m", **ours)
        verifier = public.verifier(**ours)
        verifier.update(b"m")
        verifier.verify(signature)
        verdicts = [
            public.verify_batch([(signature, b"m")], context=c) for c in (b"ours", b"x", None)
        ]
        assert verdicts == [[True], [False], [False]]

    Path("k.pub").write_bytes(public.public_bytes())
    Path("m.sig").write_bytes(made[0])
    command("verify --pub k.pub --context ours m")


def test_a_context_that_cannot_bind_is_refused(pair):
    with pytest.raises(ValueError, match="only ML-DSA has a context"):
        pair[0].sign(b"m", context=b"")
    with pytest.raises(ValueError, match="only ML-DSA has a context"):
        pair[0].public_key().verify_batch([], context=b"ours")
    with pytest.raises(ValueError, match="at most 255 bytes"):
        pair[1].signer(context=bytes(256))
    with pytest.raises(TypeError, match="context must be a bytes-like object, not str"):
        pair[1].sign(b"m", context="ours")


def test_round_2_is_accepted_only_where_a_call_asks(stored):
    file, old, message = (
        stored(f"interop/1.65-qTESLA-p-I-r2.{ending}") for ending in ["pub.pem", "sig", "msg"]
    )
    public = qtesla.load_pem_public_key(file)
    public.verify(old, message, accept_round2=True)
    public.verify_file(old, io.BytesIO(message), accept_round2=True)
    verifier = public.verifier(accept_round2=True)
    verifier.update(message)
    verifier.verify(old)
    pairs = [(old, b"other"), (old, message)]
    assert public.verify_batch(pairs, accept_round2=True) == [False, True]
    assert public.verify_batch(pairs) == [False, False]
    with pytest.raises(qtesla.InvalidSignature, match="accept_round2=True"):
        public.verify(old, message)
    with pytest.raises(qtesla.InvalidSignature):
        public.verify(old, b"other", accept_round2=True)


@pytest.mark.parametrize(("release", "ending"), [("2020-08", ""), ("2019-10", "-r2")])
def test_open_quantum_safe_s_hybrids(release, ending):
    vectors = Path(__file__).parents[2] / "vectors/oqs"
    key = qtesla.load_pem_private_key((vectors / release / "p256_qteslapi.key").read_bytes())
    assert key.params in qtesla.oqs_hybrids()
    assert (key.params.name, key.params.is_standard) == (f"p256_qteslapi{ending}", False)
    assert key.params.status == ("superseded" if ending else "recommended")
    public = pickle.loads(pickle.dumps(key.public_key()))
    signature = (vectors / release / "p256_qteslapi.sig").read_bytes()
    public.verify_file(signature, vectors / "message.txt")
    assert public.verify_batch([(key.sign(b"one"), b"one"), (signature, b"one")]) == [True, False]


def test_a_hybrid_s_round_2_signature_is_explained_and_accepted_only_on_request():
    old = qtesla.PrivateKey.generate("p256_qteslapi-r2")
    der = old.public_key().public_bytes("der")
    public = qtesla.load_der_public_key(der.replace(bytes([89, 2, 2, 2]), bytes([89, 2, 2, 11]), 1))
    signature = old.sign(b"one")
    with pytest.raises(qtesla.InvalidSignature, match="p256_qteslapi-r2"):
        public.verify(signature, b"one")
    public.verify(signature, b"one", accept_round2=True)
    assert not public.verify_batch([(signature, b"one")])
    assert public.verify_batch([(signature, b"one")], accept_round2=True)
