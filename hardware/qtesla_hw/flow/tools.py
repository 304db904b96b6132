"""Runs the outside programs, and keeps their results."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path


class ToolError(Exception):
    """A program is missing or has failed."""


class InputError(Exception):
    """A user's file is not what the command needs."""


def default_cache() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("QTESLA_HW_CACHE") or Path(home) / "qtesla-hw")


def need(program: str, package: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise ToolError(f"{program} is missing; to get it: apt-get install {package}")
    return path


def run(
    name: str,
    command: Sequence[str],
    folder: Path,
    watch: Callable[[str], None] = lambda _: None,
    /,
    **environment: str,
) -> None:
    """`watch` gets each line of the output as it comes."""
    tail: deque[str] = deque(maxlen=20)
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                tail.append(line)
                watch(line)
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise ToolError(
            f"{name} failed with status {process.returncode}:\n{''.join(tail).rstrip()}"
        )


def fingerprint(*inputs: str) -> str:
    return hashlib.sha256("\0".join(inputs).encode()).hexdigest()[:16]


def cached(path: Path, make: Callable[[Path], Path]) -> Path:
    """Unless the file exists, `make` builds it in an empty folder. It appears whole or not at all.

    The path should hold a fingerprint of everything that the file depends on.
    """
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="qtesla-hw-") as folder:
            write_whole(path, make(Path(folder)).read_bytes())
    return path


def write_whole(path: Path, contents: bytes, secret: bool = False) -> None:
    """Follows a link. A replaced file keeps its permissions, unless it is a secret."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        partial = Path(folder) / path.name
        partial.touch(0o600 if secret else 0o666)
        with partial.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if path.exists() and not secret:
            shutil.copymode(path, partial)
        partial.replace(path)
