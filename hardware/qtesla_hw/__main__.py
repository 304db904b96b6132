"""Starts `qtesla-hw`, and turns its failures into messages."""

import os
import sys
from contextlib import suppress

from .flow.tools import InputError, ToolError
from .messages import printable


def main() -> int:
    """An exception would give status 1, which means that a core refused a signature."""
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    status = 2
    try:
        return _run_and_flush()
    except KeyboardInterrupt:
        lines = ["interrupted; what had finished is in the cache"]
        status = 130
    except BrokenPipeError:
        lines = []
    except (InputError, ToolError) as error:
        lines = f"error: {error}".split("\n")
    except OSError as error:
        lines = [
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        ]
    except MemoryError:
        lines = ["error: out of memory"]
    except Exception as error:
        lines = [f"error: unexpected {error!r}"]
    with suppress(OSError):
        for line in lines:
            print(printable(line), file=sys.stderr, flush=True)
    # Python would try again to flush what a stream has refused, and exit with 120.
    sys.stdout = sys.stderr = None
    return status


def _run_and_flush() -> int:
    from .cli import run  # Slow enough to be interrupted.

    try:
        return run(sys.argv[1:])
    finally:
        if sys.stdout:
            sys.stdout.flush()


if __name__ == "__main__":
    sys.exit(main())
