"""Keys as the `qtesla` program writes them: raw, or as DER or PEM with an identifier."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asn1crypto import core, parser, pem

from .flow.tools import InputError
from .params import MlDsa, Params, named

LARGEST_FILE = 1 << 20
SEED_BYTES = 32
_OWN = "1.2.840.113556.1.8000.2554.63059.52272.34766.18310.45142.8972679.11974043"
SETS_BY_OID = {
    "1.3.6.1.4.1.22554.2.4.11": "qTESLA-p-I",
    "1.3.6.1.4.1.22554.2.4.12": "qTESLA-p-III",
    **{f"{_OWN}.{4 + at}": f"qTESLA-{name}" for at, name in enumerate(("I", "II", "III", "V"))},
    **{f"2.16.840.1.101.3.4.3.{17 + at}": f"ML-DSA-{size}" for at, size in enumerate((44, 65, 87))},
}
WAY_OUT = "`qtesla convert` writes a plain key"


@dataclass(frozen=True)
class Key:
    """A raw file names no set. An ML-DSA secret key may be only its seed."""

    path: Path
    data: bytes
    params: Params | None = None

    def checked(self, params: Params, is_secret: bool) -> bytes:
        if self.params not in (None, params):
            raise InputError(f"{self.path} is not a key of {params.name}")
        size = params.secret_key_bytes if is_secret else params.public_key_bytes
        is_seed = is_secret and isinstance(self.params, MlDsa) and len(self.data) == SEED_BYTES
        if len(self.data) != size and not is_seed:
            raise InputError(
                f"{self.path}: a raw {'secret' if is_secret else 'public'} key of {params.name} has"
                f" {size} bytes, not {len(self.data)}; check --params"
            )
        return self.data


def read_small(path: Path) -> bytes:
    with path.open("rb") as stream:
        contents = stream.read(LARGEST_FILE + 1)
    if len(contents) > LARGEST_FILE:
        raise InputError(f"{path} is over 1 MiB, so it is no key or signature")
    return contents


def read_key(path: Path, is_secret: bool) -> Key:
    contents = read_small(path)
    text = contents.decode(json.detect_encoding(contents), "ignore").encode()
    is_pem = pem.detect(text)
    try:
        der = pem.unarmor(text)[2] if is_pem else contents
        parts = _parts(core.load(der, strict=True))
        algorithm, key = parts[-2:] if isinstance(parts[0], core.Sequence) else parts[1:3]
        oid = _parts(algorithm)[0].dotted
    except (ValueError, TypeError, IndexError, AttributeError):
        if is_pem:
            raise InputError(f"{path} is not a key that a core takes; {WAY_OUT}") from None
        return Key(path, contents)

    if oid not in SETS_BY_OID:
        raise InputError(f"{path} is encrypted, or no core has its set ({oid}); {WAY_OUT}")
    if isinstance(key, core.BitString) == is_secret:
        raise InputError(f"{path} is not a {'secret' if is_secret else 'public'} key")
    try:
        # A bit string starts with its count of unused bits; a secret key is wrapped once more.
        data = _unwrapped(key.contents) if is_secret else key.contents[1:]
    except (ValueError, RecursionError):
        raise InputError(f"{path} has another library's layout; {WAY_OUT}") from None
    return Key(path, data, named(SETS_BY_OID[oid]))


def _unwrapped(element: bytes) -> bytes:
    """Of an ML-DSA seed beside its expanded key, the seed."""
    _, is_constructed, _, _, contents, _ = parser.parse(element)
    return _unwrapped(contents) if is_constructed else bytes(contents)


def _parts(sequence: Any) -> list[Any]:
    if not isinstance(sequence, core.Sequence):
        raise TypeError
    return [sequence[index] for index in range(len(sequence))]
