from collections.abc import Callable, Iterable
from os import PathLike
from typing import Final, Literal, Protocol, Self, TypeAlias, final

from typing_extensions import Buffer

from ._report import Progress, Report

__all__ = [
    "VERSION",
    "InvalidSignature",
    "MessageSigner",
    "MessageVerifier",
    "ParameterSet",
    "Policy",
    "PrivateKey",
    "PublicKey",
    "ReleaseError",
    "load_private_key",
    "load_public_key",
    "oqs_hybrids",
    "parameter_sets",
    "sign_release",
    "standard_schemes",
    "verify_release",
]

class _BinaryFile(Protocol):
    def read(self, size: int, /) -> Buffer: ...

_Encoding: TypeAlias = Literal["pem", "der", "raw"]
_Path: TypeAlias = str | PathLike[str] | PathLike[bytes]
_File: TypeAlias = _Path | _BinaryFile
_Params: TypeAlias = ParameterSet | str | None
_Status: TypeAlias = Literal["recommended", "superseded", "experimental", "withdrawn", "broken"]

VERSION: Final[str]

class InvalidSignature(Exception):
    report: Report | None

class ReleaseError(Exception):
    report: Report

@final
class ParameterSet:
    def __new__(cls, name: str) -> Self: ...
    @staticmethod
    def from_toml(text: str | Buffer) -> ParameterSet: ...
    @property
    def name(self) -> str: ...
    @property
    def is_standard(self) -> bool: ...
    @property
    def status(self) -> _Status: ...
    @property
    def status_reason(self) -> str: ...
    @property
    def oid(self) -> str | None: ...
    @property
    def needs_opt_in(self) -> bool: ...
    @property
    def category(self) -> int | None: ...
    @property
    def public_key_bytes(self) -> int: ...
    @property
    def secret_key_bytes(self) -> int: ...
    @property
    def signature_bytes(self) -> int: ...
    @property
    def bounds(self) -> dict[str, int]: ...
    @property
    def predicted_acceptance(self) -> float: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class PublicKey:
    def verify(
        self,
        signature: Buffer,
        data: Buffer,
        *,
        context: Buffer | None = None,
        accept_round2: bool = False,
    ) -> None: ...
    def verify_file(
        self,
        signature: Buffer,
        file: _File,
        *,
        context: Buffer | None = None,
        accept_round2: bool = False,
    ) -> None: ...
    def verify_batch(
        self,
        pairs: Iterable[tuple[Buffer, Buffer]],
        *,
        threads: int = 1,
        context: Buffer | None = None,
        accept_round2: bool = False,
    ) -> list[bool]: ...
    def verifier(
        self, *, context: Buffer | None = None, accept_round2: bool = False
    ) -> MessageVerifier: ...
    def public_bytes(self, encoding: _Encoding = "pem") -> bytes: ...
    @property
    def params(self) -> ParameterSet: ...
    @property
    def fingerprint(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class PrivateKey:
    @staticmethod
    def generate(
        params: _Params = None, *, allow_insecure: bool = False, verify_after_signing: bool = False
    ) -> PrivateKey: ...
    @staticmethod
    def from_seed(
        seed: Buffer,
        params: _Params = None,
        *,
        allow_insecure: bool = False,
        verify_after_signing: bool = False,
    ) -> PrivateKey: ...
    def public_key(self) -> PublicKey: ...
    def sign(self, data: Buffer, *, context: Buffer | None = None) -> bytes: ...
    def sign_file(self, file: _File, *, context: Buffer | None = None) -> bytes: ...
    def sign_batch(
        self, messages: Iterable[Buffer], *, threads: int = 1, context: Buffer | None = None
    ) -> list[bytes]: ...
    def signer(self, *, context: Buffer | None = None) -> MessageSigner: ...
    def private_bytes(
        self, encoding: _Encoding = "pem", *, password: Buffer | None = None
    ) -> bytes: ...
    @property
    def params(self) -> ParameterSet: ...
    @property
    def verify_after_signing(self) -> bool: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: object, /) -> Self: ...

@final
class MessageSigner:
    def update(self, data: Buffer) -> None: ...
    def sign(self) -> bytes: ...

@final
class MessageVerifier:
    def update(self, data: Buffer) -> None: ...
    def verify(self, signature: Buffer) -> None: ...

@final
class Policy:
    def __new__(
        cls, signers: Iterable[tuple[str, Iterable[PublicKey]]], threshold: int = 1
    ) -> Self: ...
    @staticmethod
    def load(path: _Path, *, params: _Params = None, allow_insecure: bool = False) -> Policy: ...
    @staticmethod
    def all_of(keys: Iterable[PublicKey]) -> Policy: ...
    @staticmethod
    def any_of(keys: Iterable[PublicKey]) -> Policy: ...
    @property
    def signers(self) -> list[tuple[str, list[PublicKey]]]: ...
    @property
    def threshold(self) -> int: ...

def sign_release(
    list_path: _Path,
    paths: _Path | Iterable[_Path],
    keys: Iterable[PrivateKey],
    *,
    add: bool = False,
    if_exists: Literal["move", "keep", "replace"] = "move",
    context: Buffer | None = None,
    progress: Callable[[Progress], object] | None = None,
    threads: int = 0,
) -> Report: ...
def verify_release(
    list_path: _Path,
    policy: Policy,
    strict: bool = True,
    *,
    only: _Path | Iterable[_Path] | None = None,
    ignore_missing: bool = False,
    accept_round2: bool = False,
    context: Buffer | None = None,
    progress: Callable[[Progress], object] | None = None,
    threads: int = 0,
) -> Report: ...
def parameter_sets() -> list[ParameterSet]: ...
def oqs_hybrids() -> list[ParameterSet]: ...
def standard_schemes() -> list[ParameterSet]: ...
def load_public_key(
    encoding: _Encoding, data: Buffer, params: _Params, allow_insecure: bool
) -> PublicKey: ...
def load_private_key(
    encoding: _Encoding,
    data: Buffer,
    password: Buffer | None,
    params: _Params,
    allow_insecure: bool,
    verify_after_signing: bool,
) -> PrivateKey: ...
