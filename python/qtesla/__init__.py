"""The qTESLA family of post-quantum signatures, with ML-DSA, ECDSA and Ed25519 beside it.

qTESLA is not a standard: new systems should use ML-DSA. This code has had no outside audit.

>>> key = PrivateKey.generate()
>>> signature = key.sign(b"release 1.0")
>>> load_pem_public_key(key.public_key().public_bytes()).verify(signature, b"release 1.0")

A loader needs `params` only where the bytes cannot tell the set, and then refuses any other.
It loads a key of any set, but one of an experimental, withdrawn or broken set signs and
verifies only with `allow_insecure=True`. A secret key with `verify_after_signing=True` withholds
a signature that a fault has spoilt.

`sign_release` signs a folder through a checksum list, and `verify_release` checks one under a
`Policy`, as the `qtesla` command does.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._native import (
    InvalidSignature,
    MessageSigner,
    MessageVerifier,
    ParameterSet,
    Policy,
    PrivateKey,
    PublicKey,
    ReleaseError,
    oqs_hybrids,
    parameter_sets,
    sign_release,
    standard_schemes,
    verify_release,
)
from ._report import FileReport, Outcome, Progress, Report, SignatureOutcome, SignatureReport

if TYPE_CHECKING:
    from typing_extensions import Buffer

__version__ = _native.VERSION

__all__ = [
    "FileReport",
    "InvalidSignature",
    "MessageSigner",
    "MessageVerifier",
    "Outcome",
    "ParameterSet",
    "Policy",
    "PrivateKey",
    "Progress",
    "PublicKey",
    "ReleaseError",
    "Report",
    "SignatureOutcome",
    "SignatureReport",
    "load_der_private_key",
    "load_der_public_key",
    "load_pem_private_key",
    "load_pem_public_key",
    "load_raw_private_key",
    "load_raw_public_key",
    "oqs_hybrids",
    "parameter_sets",
    "sign_release",
    "standard_schemes",
    "verify_release",
]


def load_pem_public_key(
    data: Buffer, *, params: ParameterSet | str | None = None, allow_insecure: bool = False
) -> PublicKey:
    """Load a SubjectPublicKeyInfo in PEM."""
    return _native.load_public_key("pem", data, params, allow_insecure)


def load_der_public_key(
    data: Buffer, *, params: ParameterSet | str | None = None, allow_insecure: bool = False
) -> PublicKey:
    """Load a SubjectPublicKeyInfo in DER."""
    return _native.load_public_key("der", data, params, allow_insecure)


def load_raw_public_key(
    data: Buffer, *, params: ParameterSet | str | None = None, allow_insecure: bool = False
) -> PublicKey:
    """Load a public key in the specification's bytes.

    Their length suggests a qTESLA set. A standard scheme must be named with `params`.
    """
    return _native.load_public_key("raw", data, params, allow_insecure)


def load_pem_private_key(
    data: Buffer,
    password: Buffer | None = None,
    *,
    params: ParameterSet | str | None = None,
    allow_insecure: bool = False,
    verify_after_signing: bool = False,
) -> PrivateKey:
    """Load PKCS#8 in PEM. Give a `password` if, and only if, it is encrypted."""
    return _native.load_private_key(
        "pem", data, password, params, allow_insecure, verify_after_signing
    )


def load_der_private_key(
    data: Buffer,
    password: Buffer | None = None,
    *,
    params: ParameterSet | str | None = None,
    allow_insecure: bool = False,
    verify_after_signing: bool = False,
) -> PrivateKey:
    """Load PKCS#8 in DER. Give a `password` if, and only if, it is encrypted."""
    return _native.load_private_key(
        "der", data, password, params, allow_insecure, verify_after_signing
    )


def load_raw_private_key(
    data: Buffer,
    *,
    params: ParameterSet | str | None = None,
    allow_insecure: bool = False,
    verify_after_signing: bool = False,
) -> PrivateKey:
    """Load a secret key in the specification's bytes.

    Their length suggests a qTESLA set. For the seed of ML-DSA or Ed25519, name that with `params`.
    """
    return _native.load_private_key("raw", data, None, params, allow_insecure, verify_after_signing)
