"""The keys and signatures that a command is given. The library opens the keys."""

from pathlib import Path

from . import _core
from .flow.tools import InputError
from .params import Params, Qtesla, named

LARGEST_FILE = 1 << 20


def read_small(path: Path) -> bytes:
    with path.open("rb") as stream:
        contents = stream.read(LARGEST_FILE + 1)
    if len(contents) > LARGEST_FILE:
        raise InputError(f"{path} is over 1 MiB, so it is no key, signature or parameter file")
    return contents


def read_key(path: Path, is_secret: bool, params: Params | None) -> tuple[Params, bytes]:
    """The key's set, which must be any that is given, and the bytes that a core takes."""
    toml = params.toml if isinstance(params, Qtesla) else ""
    given = toml or (params.name if params else None)
    try:
        name, key = _core.read_key(read_small(path), is_secret, given)
        found = params if params and name == "custom" else named(name)
    except ValueError as error:
        way_out = "; `qtesla convert --decrypt` opens it" * ("passphrase" in str(error))
        raise InputError(f"{path}: {error}{way_out}") from None
    if params not in (None, found):
        raise InputError(f"{path} is a key of {name}, and not of the set that was named")
    return found, key
