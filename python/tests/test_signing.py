"""Signing and verifying buffers, files and batches."""

import array
import ctypes
import io
import mmap
import os
import tracemalloc

import pytest

import qtesla

PIECE = 1 << 20


def patterned(length):
    return (bytes(range(251)) * (length // 251 + 1))[:length]


@pytest.mark.parametrize("message", [b"", b"release 1.0"])
def test_a_signature_holds_for_its_message_and_key_only(message):
    key = qtesla.PrivateKey.generate()
    signature = key.sign(message)
    assert (key.params.name, len(signature)) == ("qTESLA-p-III", 5664)
    assert signature != key.sign(message)
    assert key.public_key().verify(signature, message) is None
    with pytest.raises(qtesla.InvalidSignature):
        key.public_key().verify(signature, message + b"\0")
    with pytest.raises(qtesla.InvalidSignature):
        qtesla.PrivateKey.generate().public_key().verify(signature, message)


def test_a_bad_signature_of_any_length_is_invalid(public, stored):
    good, message = stored("golden/qTESLA-p-I.sig"), stored("golden/message.txt")
    public.verify(good, message)
    for bad in [b"", good[:-1], good + b"\n", bytes(len(good)), good[::-1], bytes(PIECE)]:
        with pytest.raises(qtesla.InvalidSignature, match="does not verify"):
            public.verify(bad, message)


@pytest.mark.parametrize(
    "buffer",
    [
        bytearray(b"mutable"),
        bytearray(),
        memoryview(b"a slice of it")[2:7],
        memoryview(b"every other byte")[::2],
        memoryview(b"backwards")[::-1],
        memoryview(array.array("I", range(9)))[::3],
        memoryview(bytes(range(24))).cast("H", (3, 4)),
        array.array("d", [1.5, -2.5]),
        ctypes.c_uint32(7),
        (ctypes.c_int16.__ctype_be__ * 3)(1, 2, 3),
        (ctypes.c_int16 * 0 * 2)(),
        *(bytearray(patterned(length)) for length in [PIECE, PIECE + 1, 2 * PIECE]),
    ],
    ids=lambda buffer: f"{type(buffer).__name__}-{memoryview(buffer).nbytes}",
)
def test_any_buffer_stands_for_its_bytes(secret, public, buffer):
    plain = memoryview(buffer).tobytes()
    public.verify(secret.sign(buffer), plain)
    public.verify(bytearray(secret.sign(plain)), buffer)
    assert public.verify_batch([(secret.sign_batch([buffer])[0], plain)]) == [True]


def test_a_buffer_is_let_go_after_the_call(secret):
    with mmap.mmap(-1, 2 * PIECE) as mapped:
        secret.sign(mapped)
    assert mapped.closed


@pytest.mark.parametrize("length", [0, 1, PIECE - 1, PIECE, 2 * PIECE + 1])
def test_a_file_is_signed_to_its_last_byte(secret, public, tmp_path, length):
    path, message = tmp_path / "größe", patterned(length)
    path.write_bytes(message)
    public.verify(secret.sign_file(path), message)
    public.verify_file(secret.sign(message), str(path))
    with pytest.raises(qtesla.InvalidSignature):
        public.verify_file(secret.sign(message + b"!"), path)


def test_an_open_file_is_read_from_its_position_and_left_open(secret, public):
    class Trickle(io.BytesIO):
        def read(self, size):
            return super().read(min(size, 3))

    file = Trickle(b"header:message")
    file.seek(7)
    public.verify(secret.sign_file(file), b"message")
    assert not file.closed


def test_a_file_is_never_held_whole(secret, tmp_path):
    path = tmp_path / "large"
    with path.open("wb") as file:
        file.truncate(32 * PIECE)
    tracemalloc.start()
    try:
        secret.sign_file(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert PIECE <= peak < 4 * PIECE


def test_a_file_that_cannot_be_read_gives_no_signature(secret, tmp_path):
    with pytest.raises(FileNotFoundError, match="gone"):
        secret.sign_file(tmp_path / "gone")
    with pytest.raises(TypeError, match="text mode"):
        secret.sign_file(io.StringIO(""))
    with pytest.raises(TypeError, match="a path or a binary file, not bytes"):
        secret.sign_file(b"a message, not a path")

    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with open(reading, "rb", 0) as source, open(writing, "wb", 0) as sink:
        sink.write(b"the first half")
        with pytest.raises(BlockingIOError):
            secret.sign_file(source)


@pytest.mark.parametrize("threads", [1, 2, 0, 9999])
def test_a_batch_keeps_its_order_across_rounds_and_threads(secret, public, threads):
    messages = [b"%d" % index for index in range(1100)]
    signatures = secret.sign_batch(iter(messages), threads=threads)
    for signature, message in zip(signatures, messages, strict=True):
        public.verify(signature, message)

    signatures[0], signatures[512], messages[1099] = b"", signatures[511], b"changed"
    verdicts = public.verify_batch(zip(signatures, messages, strict=True), threads=threads)
    assert verdicts == [index not in (0, 512, 1099) for index in range(1100)]
    assert secret.sign_batch([], threads=threads) == public.verify_batch([], threads=threads) == []


def test_a_batch_reads_a_reused_buffer_at_its_turn(secret, public):
    def refill(buffer):
        for word in [b"one", b"two"]:
            buffer[:] = word
            yield buffer

    signatures = secret.sign_batch(refill(bytearray(3)))
    assert public.verify_batch(zip(signatures, [b"one", b"two"], strict=True)) == [True, True]


def test_a_wrong_argument_is_named(secret, public):
    for call, cause in [
        (lambda: secret.sign("text"), "data must be a bytes-like object, not str"),
        (lambda: secret.sign(5), "not int"),
        (lambda: secret.sign([1, 2]), "not list"),
        (lambda: public.verify(None, b""), "signature must be a bytes-like object, not NoneType"),
        (lambda: secret.sign_batch(b"one message"), "not int"),
        (lambda: secret.sign_batch(None), "not iterable"),
        (lambda: public.verify_batch([b"ab"]), r"must be a \(signature, data\) tuple"),
        (qtesla.PrivateKey, "PrivateKey"),
    ]:
        with pytest.raises(TypeError, match=cause):
            call()
    with pytest.raises(TypeError, match="in item 600 of the batch"):
        public.verify_batch([(b"", b"")] * 600 + [(b"", "text")])
    with pytest.raises(ValueError, match="threads must be positive"):
        secret.sign_batch([b""], threads=-1)


@pytest.mark.parametrize("options", [{}, {"verify_after_signing": True}])
def test_every_way_to_a_secret_key_takes_the_check_after_signing(options):
    key = qtesla.PrivateKey.generate("qTESLA-p-I", **options)
    keys = [key, qtesla.PrivateKey.from_seed(bytes(32), "qTESLA-p-I", **options)]
    for encoding in ("pem", "der", "raw"):
        load = getattr(qtesla, f"load_{encoding}_private_key")
        keys.append(load(key.private_bytes(encoding), **options))
    for each in keys:
        assert each.verify_after_signing == bool(options)
        signatures = [each.sign(b"data"), *each.sign_batch([b"data"] * 3)]
        assert all(each.public_key().verify_batch((one, b"data") for one in signatures))


def test_a_batch_is_true_only_if_all_of_it_is_valid(secret, public):
    good, forged = (secret.sign(b"pay 1"), b"pay 1"), (secret.sign(b"pay 1"), b"pay 1000")
    assert public.verify_batch([good, good])
    for pairs in [[good, forged], [forged], []]:
        assert not public.verify_batch(pairs)
    assert public.verify_batch([good, forged]) == [True, False]
