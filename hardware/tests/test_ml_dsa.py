"""ML-DSA's cores against `cryptography`, and on what FIPS 204 says to refuse."""

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import mldsa

from ml_dsa_model import sign_without_a_secret
from qtesla_hw.interface import Status
from software import noise, pack

pytestmark = pytest.mark.ml_dsa


def test_keys_and_signatures_agree_with_cryptography(core, params):
    for index in range(5):
        seed, message = noise(("seed", index), 32), noise(("message", index), 50 * index)
        theirs = getattr(mldsa, f"MLDSA{params.name[-2:]}PrivateKey").from_seed_bytes(seed)
        public_key, secret_key = core.keygen(seed).packets
        assert public_key == theirs.public_key().public_bytes_raw()
        theirs.public_key().verify(*core.sign(secret_key, bytes(32), message).packets, message)
        assert core.verify(public_key, theirs.sign(message), message).status == Status.OK
        in_context = theirs.sign(message, b"context")
        assert core.verify(public_key, in_context, message).status == Status.INVALID


def verdict(core, p, software, z_value=0, hints=(), tail=None):
    public_key, signature = sign_without_a_secret(p, software, z_value, hints, tail)
    theirs = getattr(mldsa, f"MLDSA{p.name[-2:]}PublicKey").from_public_bytes(public_key)
    status = core.verify(public_key, signature, b"m").status
    if status == Status.OK:
        theirs.verify(signature, b"m")
    else:
        with pytest.raises(InvalidSignature):
            theirs.verify(signature, b"m")
    return status


def test_z_is_refused_just_past_its_bound(core, params, software):
    bound = params.z_bound
    for value in (bound, -bound, bound + 1, -bound - 1, params.gamma1, 1 - params.gamma1):
        expected = Status.OK if abs(value) == bound else Status.INVALID
        assert verdict(core, params, software, z_value=value) == expected, value


def test_every_number_of_hints_up_to_omega_is_accepted(core, params, software):
    last, omega = params.k - 1, params.omega
    for hints in (
        [],
        [(0, 0), (0, 255), (last, 0)],
        [(last, 256 - omega + j) for j in range(omega)],
    ):
        assert verdict(core, params, software, 5, hints) == Status.OK


def test_hints_have_only_one_spelling(core, params, software):
    k, omega, hints = params.k, params.omega, [(0, 3), (0, 9)]
    assert verdict(core, params, software, 5, hints, ([3, 9], [2] * k)) == Status.OK
    for what, tail in {
        "out of order": ([9, 3], [2] * k),
        "repeated": ([3, 3, 9], [3] * k),
        "padding is not zero": ([3, 9, 1], [2] * k),
        "the last padding is not zero": ([3, 9, *[0] * (omega - 3), 1], [2] * k),
        "the ends go back": ([3, 9], [2, 1] + [2] * (k - 2)),
        "the last end goes back": ([3, 9], [2] * (k - 1) + [0]),
    }.items():
        assert verdict(core, params, software, 5, hints, tail) == Status.INVALID, what
    full = [(k - 1, j) for j in range(omega)]
    for end in (omega + 1, 255):
        tail = (range(omega), [0] * (k - 1) + [end])
        assert verdict(core, params, software, 5, full, tail) == Status.INVALID


def test_an_attempt_with_too_many_hints_is_rejected(core, params, software, example):
    """No honest key has so large a t0, so honest ones seldom show this."""
    extremes = [8191 * (byte & 1) for byte in noise("t0", 256 * params.k)]
    share = {4: 3, 6: 5, 8: 7}[params.k] * 256
    t0 = pack(extremes[:share] + [4096] * (len(extremes) - share), params.d)
    key = example.secret_key[: -len(t0)] + t0
    attempts = 0
    for index in range(3):
        request = (noise(index, 32), example.message)
        outcome = core.sign(key, *request)
        assert outcome.packets == [software.sign(key, *request)]
        attempts += outcome.attempts - core.sign(example.secret_key, *request).attempts
    assert attempts > 0


def test_a_secret_coefficient_out_of_range_is_refused(core, params, example):
    end = 128 + 32 * params.secret_bits * (params.k + params.ell)
    for at in (128, end - 1):
        key = example.secret_key[:at] + b"\xff" + example.secret_key[at + 1 :]
        outcome = core.sign(key, example.randomness, b"")
        assert (outcome.status, outcome.packets) == (Status.BAD_KEY, [])
