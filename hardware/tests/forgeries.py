"""Requests that must not verify. Each is as near to valid as its kind can be."""

import ml_dsa_model
import model
from qtesla_hw.params import MlDsa
from software import Example, flipped, pack


def forgeries(p, software):
    """A public key, a signature and a message for each kind."""
    known = Example.made_by(software, 0)
    key, signature, message = known.public_key, known.signature, known.message
    return {
        "another message": (key, signature, message[::-1]),
        "one bit of the message": (key, signature, flipped(message, 77)),
        "one bit of the signature": (key, flipped(signature, 8 * 100), message),
    } | (_ml_dsa if isinstance(p, MlDsa) else _qtesla)(p, software, key)


def _ml_dsa(p, software, key):
    def made(*arguments, **options):
        return *ml_dsa_model.sign_without_a_secret(p, software, *arguments, **options), b"m"

    return {
        "z past its bound": made(p.z_bound + 1),
        "a second spelling": made(5, [(0, 3), (0, 9)], ([9, 3], [2] * p.k)),
        "valid but for t·c": made(5, public_key=key),
    }


def _qtesla(p, _, key):
    def made(first, public_key=None):
        z = [first] + [0] * (p.ring.n - 1)
        return *model.sign_without_a_secret(p, z, b"m", public_key), b"m"

    zero_as_q = pack([p.ring.q], p.ring.bits).ljust(p.public_key_bytes - 32, b"\0") + key[-32:]
    return {
        "z past its bound": made(p.z_bound + 1),
        "a second spelling": made(5, zero_as_q),
        "valid but for t·c": made(5, key),
    }
