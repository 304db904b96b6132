"""The message of `simulate`, and which files it may write."""

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..flow.tools import InputError

NO_OUT = "--out is required, unless --sig names a signature to verify"


def outputs_of(options: Namespace) -> list[Path]:
    """What `simulate` will write, which is none of its other files."""
    if options.verify_only and not options.sig:
        raise InputError("a --verify-only core makes no key or signature; give --pub and --sig")
    if options.sig and not options.pub:
        raise InputError("--sig needs --pub")
    if options.pub and not (options.sig or options.key):
        raise InputError("--pub needs --sig to verify, or --key to sign")
    if bool(options.sig) == bool(options.out):
        raise InputError("--sig only verifies, so it takes no --out" if options.out else NO_OUT)
    suffixes = () if options.sig else ("sig",) if options.key else ("pub", "key", "sig")
    outputs = [Path(f"{options.out}.{suffix}") for suffix in suffixes]
    outputs += [options.waveform] if options.waveform else []
    others = [path for path in (options.pub, options.key, options.sig) if path]
    for output in outputs:
        if any(_is_same(output, other) for other in others):
            raise FileExistsError(
                f"{output} is also another file of this run, so it is not written"
            )
        others.append(output)
    return outputs


def _is_same(one: Path, other: Path) -> bool:
    are_there = one.exists() and other.exists()
    return one.samefile(other) if are_there else one.resolve() == other.resolve()


def read_message(name: str, outputs: Sequence[Path]) -> bytes:
    if name == "-" and sys.stdin is None:
        raise OSError("standard input is closed")
    with sys.stdin.buffer if name == "-" else Path(name).open("rb") as source:
        before = os.fstat(source.fileno())
        for output in outputs:
            if output.exists() and os.path.samestat(output.stat(), before):
                raise FileExistsError(f"{output} is also the message, so it is not replaced")
        message = source.read()
        after = os.fstat(source.fileno())
    if stat.S_ISREG(before.st_mode) and after.st_ctime_ns != before.st_ctime_ns:
        raise OSError("the message changed while it was read")
    return message
