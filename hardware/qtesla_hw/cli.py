"""The command line."""

import os
import stat
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NoReturn

from .design import PIPELINED, POINTS, Design
from .flow.tools import default_cache
from .messages import printable, without_seeds
from .params import SETS, Params, named

SET_NAMES = ", ".join(params.name for params in SETS) + ", or a FILE.toml"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(without_seeds(message)))


def run(arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    with _writable(default_cache()) as cache:
        return _run_command(options, cache)


def _run_command(options: Namespace, cache: Path) -> int:
    # Each command imports its own tools, so that --help and a usage error come at once.
    if options.command == "explore":
        from .commands.explore import explore

        return explore(_chosen(options), options.inputs, options.jobs, options.out, cache)

    design = Design(options.params, POINTS[options.point])
    _warn([design.params])
    if options.command == "generate":
        from .commands.generate import generate

        return generate(design, options.out, options.force, cache)

    from .commands.simulate import simulate

    message = _read_message(options.message, options.out)
    inputs = (options.seed or os.urandom(32), options.randomness or os.urandom(32), message)
    return simulate(design, inputs, options.out, options.force, cache)


@contextmanager
def _writable(cache: Path) -> Iterator[Path]:
    """The cache, or else a folder for this run that starts with whatever the cache holds."""
    try:
        cache.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=cache).close()
    except OSError as error:
        cause = printable(f"{cache}: {error.strerror}")
    else:
        yield cache
        return
    way_out = "set QTESLA_HW_CACHE to a writable folder"
    print(f"warning: nothing new will be cached: {cause}; {way_out}", file=sys.stderr)
    with TemporaryDirectory(prefix="qtesla-hw-") as folder:
        with suppress(OSError):
            for kept in cache.absolute().iterdir():
                Path(folder, kept.name).symlink_to(kept)
        yield Path(folder)


def _read_message(name: str, prefix: Path) -> bytes:
    if name == "-" and sys.stdin is None:
        raise OSError("standard input is closed")
    with sys.stdin.buffer if name == "-" else Path(name).open("rb") as source:
        before = os.fstat(source.fileno())
        for output in (Path(f"{prefix}.{suffix}") for suffix in ("pub", "key", "sig")):
            if output.exists() and os.path.samestat(output.stat(), before):
                raise FileExistsError(f"{output} is also the message, so it is not replaced")
        message = source.read()
        after = os.fstat(source.fileno())
    if stat.S_ISREG(before.st_mode) and after.st_ctime_ns != before.st_ctime_ns:
        raise OSError("the message changed while it was read")
    return message


def _chosen(options: Namespace) -> list[Design]:
    sets, points = options.params or SETS, options.point or POINTS
    _warn(sets)
    ordered = [params for params in dict.fromkeys((*SETS, *sets)) if params in sets]
    return [Design(p, point) for p in ordered for point in POINTS.values() if point.name in points]


def _warn(sets: Sequence[Params]) -> None:
    for warning in dict.fromkeys(params.warning for params in sets if params.warning):
        print(f"warning: {warning}", file=sys.stderr)


def _parser() -> ArgumentParser:
    common = _Parser(add_help=False)
    common.add_argument(
        "--allow-insecure", action="store_true", default=SUPPRESS, help="not needed, and ignored"
    )
    parser = _Parser(
        "qtesla-hw",
        description="FPGA cores for qTESLA and ML-DSA.",
        parents=[common],
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('qtesla-hw')}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, text: str) -> ArgumentParser:
        return commands.add_parser(
            name, help=text, description=text, parents=[common], allow_abbrev=False
        )

    generate = command("generate", "write a core's Verilog and a description of its ports")
    _one_design(generate)
    generate.add_argument(
        "--out", type=Path, default=".", metavar="FOLDER", help="default: the current one"
    )

    simulate = command("simulate", "make a key, sign and verify on a simulated core")
    _one_design(simulate)
    for name in ("--seed", "--randomness"):
        simulate.add_argument(name, type=_seed, metavar="HEX", help="32 bytes (default: fresh)")
    simulate.add_argument(
        "--message", required=True, metavar="FILE", help="what to sign; - is standard input"
    )
    simulate.add_argument(
        "--out",
        type=_prefix,
        required=True,
        metavar="PREFIX",
        help="of the raw .pub, .key and .sig",
    )

    _many_designs(command("explore", "simulate and synthesise designs, and plot area and latency"))
    return parser


def _one_design(parser: ArgumentParser) -> None:
    sets = f"{SET_NAMES} (default: %(default)s)"
    parser.add_argument("--params", type=_set, default="qTESLA-p-III", metavar="NAME", help=sets)
    parser.add_argument(
        "--point", choices=POINTS, default=PIPELINED.name, help="default: %(default)s"
    )
    parser.add_argument("--force", action="store_true", help="replace files that differ")


def _many_designs(parser: ArgumentParser) -> None:
    several = "may be repeated (default: all)"
    parser.add_argument(
        "--params", type=_set, action="append", metavar="NAME", help=f"{SET_NAMES}; {several}"
    )
    parser.add_argument("--point", choices=POINTS, action="append", help=several)
    for name, default, text in (
        ("--inputs", 1000, "keys and signatures in each mean"),
        ("--jobs", os.cpu_count() or 1, "designs at once"),
    ):
        text += " (default: %(default)s)"
        parser.add_argument(name, type=_count, default=default, metavar="N", help=text)
    parser.add_argument(
        "--out",
        type=Path,
        default="hardware-results",
        metavar="FOLDER",
        help="default: %(default)s",
    )


def _set(text: str) -> Params:
    """As for the `qtesla` program, a set's name wins over a file of that name."""
    try:
        return named(text)
    except ValueError as error:
        if not (text.lower().endswith(".toml") or os.path.exists(text)):
            raise ArgumentTypeError(error) from None
    from .parameter_file import read

    try:
        return read(Path(text))
    except (OSError, ValueError) as error:
        raise ArgumentTypeError(f"{text}: {getattr(error, 'strerror', error)}") from None


def _seed(text: str) -> bytes:
    """The value may be a secret, so no message repeats it."""
    try:
        seed = bytes.fromhex(text)
    except ValueError:
        raise ArgumentTypeError("needs 64 hex digits, two for each of 32 bytes") from None
    if len(seed) != 32:
        raise ArgumentTypeError(f"needs 32 bytes (64 hex digits), not {len(seed)}")
    return seed


def _prefix(text: str) -> Path:
    if os.path.basename(text) in ("", ".", ".."):
        raise ArgumentTypeError("needs a name for the files, as in folder/name")
    return Path(text)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"needs a whole number from 1, not {text!r}")
    return int(text)
