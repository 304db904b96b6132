"""Making, storing, loading and pickling keys."""

import copy
import hashlib
import pickle

import pytest

import qtesla

ENCODINGS = ["pem", "der", "raw"]
SEED = bytes(range(32))


def load(encoding, half, *arguments, **options):
    return getattr(qtesla, f"load_{encoding}_{half}_key")(*arguments, **options)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("name", ["qTESLA-p-I", "qTESLA-p-III"])
def test_a_seed_gives_the_golden_files_and_they_load(stored, name, encoding):
    key = qtesla.PrivateKey.from_seed(bytearray(SEED), name)
    secret_file, public_file = (stored(f"golden/{name}.{end}.{encoding}") for end in ["key", "pub"])
    assert key.private_bytes(encoding) == secret_file
    assert key.public_key().public_bytes(encoding) == public_file

    public = load(encoding, "public", memoryview(public_file))
    assert public == key.public_key() == load(encoding, "private", secret_file).public_key()
    assert public.fingerprint == hashlib.sha256(stored(f"golden/{name}.pub.raw")).hexdigest()
    public.verify(stored(f"golden/{name}.sig"), stored("golden/message.txt"))


def test_a_round_2_key_from_bouncy_castle_needs_its_name(stored):
    file, signature, message = (
        stored(f"interop/1.65-qTESLA-p-I-r2.{ending}") for ending in ["pub.pem", "sig", "msg"]
    )
    qtesla.load_pem_public_key(file, params="qTESLA-p-I-r2").verify(signature, message)
    with pytest.raises(qtesla.InvalidSignature, match="params='qTESLA-p-I-r2'"):
        qtesla.load_pem_public_key(file).verify(signature, message)
    with pytest.raises(qtesla.InvalidSignature, match=r"does not verify$"):
        qtesla.load_pem_public_key(file).verify(signature, b"another message")


def test_a_key_from_a_certificate_draws_a_warning(stored):
    with pytest.warns(UserWarning, match="no chain, date or signature") as caught:
        key = qtesla.load_pem_public_key(stored("interop/1.70-qTESLA-p-I.cert.pem"))
    assert caught[0].filename == __file__
    assert key == qtesla.load_der_public_key(stored("interop/1.70-qTESLA-p-I.pub.der"))


@pytest.mark.parametrize("encoding", ["pem", "der"])
def test_a_password_protects_a_key(secret, public, stored, encoding):
    golden_password = stored("golden/passphrase.txt").strip()
    golden = stored(f"golden/qTESLA-p-I.pbkdf2.{encoding}")
    assert load(encoding, "private", golden, golden_password).public_key() == public

    sealed = secret.private_bytes(encoding, password=bytearray(b"sesame"))
    assert load(encoding, "private", sealed, password=b"sesame").public_key() == public
    with pytest.raises(ValueError, match="wrong passphrase"):
        load(encoding, "private", sealed, b"barley")
    with pytest.raises(TypeError, match="encrypted and needs a passphrase; pass password="):
        load(encoding, "private", sealed)
    with pytest.raises(TypeError, match="not encrypted"):
        load(encoding, "private", secret.private_bytes(encoding), b"sesame")


def test_a_bad_key_file_names_its_fault(stored):
    def golden(ending):
        return stored(f"golden/qTESLA-p-I.{ending}")

    changed = bytearray(golden("key.raw"))
    changed[5200] ^= 1
    for encoding, half, file, cause in [
        ("pem", "public", b"", "empty"),
        ("pem", "private", golden("key.pem")[:3000], "truncated"),
        ("der", "public", golden("pub.der")[:14880], "14880 of its 14904 DER bytes"),
        ("raw", "public", golden("pub.raw")[:-1], "no raw key has 14879 bytes"),
        ("raw", "private", changed, "the secret key is damaged"),
        ("pem", "public", golden("key.pem"), "a secret key, but a public key is needed"),
        ("pem", "private", golden("pub.pem"), "a public key, but a secret key is needed"),
        ("pem", "public", golden("pub.der"), "use load_der_public_key"),
        ("raw", "private", golden("key.pem"), "use load_pem_private_key"),
        ("raw", "public", stored("golden/RingTesla-I.pub.raw"), "several sets.*params="),
    ]:
        with pytest.raises(ValueError, match=cause):
            load(encoding, half, file)
    with pytest.raises(ValueError, match="a qTESLA-p-I key, not a qTESLA-p-III key"):
        qtesla.load_pem_public_key(golden("pub.pem"), params="qTESLA-p-III")


def test_a_wrong_argument_is_named_and_never_quoted(secret):
    for kind, call, cause in [
        (TypeError, lambda: qtesla.load_pem_private_key("hidden"), "data must be a bytes-like"),
        (TypeError, lambda: secret.private_bytes(password="hidden"), "password must be a bytes"),
        (TypeError, lambda: qtesla.PrivateKey.generate(b"hidden"), "params must be a name or"),
        (ValueError, lambda: qtesla.PrivateKey.from_seed(b"hidden"), "32 bytes, but .* has 6"),
        (ValueError, lambda: secret.private_bytes("hidden"), "'pem', 'der' or 'raw'"),
        (ValueError, lambda: secret.private_bytes(password=b""), "empty password"),
        (ValueError, lambda: secret.private_bytes("raw", password=b"hidden"), "cannot be encrypt"),
    ]:
        with pytest.raises(kind, match=cause) as caught:
            call()
        assert "hidden" not in str(caught.value)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_public_keys_pickle_and_secret_keys_refuse(secret, public, protocol):
    pickled = pickle.dumps(public, protocol)
    assert b"_native" not in pickled
    assert {pickle.loads(pickled), public, secret.public_key()} == {public}
    with pytest.raises(TypeError, match="a secret key cannot be pickled"):
        pickle.dumps({"key": secret}, protocol)


def test_keys_copy_compare_and_print_without_their_secret(secret, public):
    assert copy.copy(secret) is copy.deepcopy(secret) is secret
    assert copy.deepcopy(public) == public
    assert public != qtesla.PrivateKey.generate("qTESLA-p-I").public_key()
    assert public != qtesla.load_raw_public_key(public.public_bytes("raw"), params="qTESLA-p-I-r2")
    assert public != secret
    assert repr(secret) == "<qtesla.PrivateKey qTESLA-p-I da93be801055d15f>"


def test_weak_encryption_opens_with_advice(stored):
    sealed = stored("golden/qTESLA-p-I.3des.der")
    with pytest.warns(UserWarning, match="3DES, which is weak"):
        key = qtesla.load_der_private_key(sealed, b"golden passphrase")
    assert key.private_bytes("raw") == stored("golden/qTESLA-p-I.key.raw")
