"""Messages that arrive in pieces."""

import random
import signal

import pytest

import qtesla


@pytest.mark.parametrize("params", ["qTESLA-p-I", *qtesla.standard_schemes()], ids=str)
def test_pieces_stand_for_the_whole_message(params):
    chance = random.Random(1)
    pieces = [chance.randbytes(length) for length in (0, 1, 2047, 2048, 0, (1 << 20) + 1)]
    secret = qtesla.PrivateKey.generate(params)
    public, whole = secret.public_key(), secret.sign(b"".join(pieces))
    signer, verifier, short = secret.signer(), public.verifier(), public.verifier()
    del secret
    for piece in pieces:
        signer.update(piece)
        verifier.update(bytearray(piece))
        short.update(piece[:2048])
    public.verify(signer.sign(), b"".join(pieces))
    assert verifier.verify(whole) is None
    with pytest.raises(qtesla.InvalidSignature):
        short.verify(whole)


def test_a_message_ends_once(secret, public):
    signer, verifier = secret.signer(), public.verifier()
    signature = signer.sign()
    verifier.verify(signature)
    for call in [signer.sign, lambda: signer.update(b""), lambda: verifier.verify(signature)]:
        with pytest.raises(ValueError, match="already ended"):
            call()


def test_a_message_that_lost_a_piece_is_never_signed_or_verified(secret, public):
    signer, verifier = secret.signer(), public.verifier()
    for stream, end in [
        (signer, signer.sign),
        (verifier, lambda: verifier.verify(secret.sign(b""))),
    ]:
        with pytest.raises(TypeError, match="data must be a bytes-like object, not str"):
            stream.update("text")
        with pytest.raises(ValueError, match="the message is incomplete"):
            end()


def test_an_update_in_the_middle_of_another_is_refused(secret):
    signer = secret.signer()
    usual = signal.signal(signal.SIGVTALRM, lambda *_: signer.update(b"intruder"))
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    try:
        with pytest.raises(RuntimeError, match="an update is still running"):
            signer.update(bytes(1 << 30))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
    with pytest.raises(ValueError, match="the message is incomplete"):
        signer.sign()


def test_a_gated_key_is_refused_before_the_first_piece():
    made = qtesla.PrivateKey.from_seed(bytes(32), "qTESLA-I", allow_insecure=True)
    secret = qtesla.load_pem_private_key(made.private_bytes())
    for start in [secret.signer, secret.public_key().verifier]:
        with pytest.raises(ValueError, match="allow_insecure=True"):
            start()
