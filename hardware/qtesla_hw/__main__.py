"""Starts `qtesla-hw`, and turns its failures into messages."""

import sys

from .flow.tools import ToolError


def main() -> int:
    try:
        from .cli import run  # Slow enough to be interrupted.

        return run(sys.argv[1:])
    except KeyboardInterrupt:
        print("interrupted; what had finished is in the cache", file=sys.stderr)
        return 130
    except BrokenPipeError:
        sys.stdout = None
        return 2
    except (ToolError, OSError) as error:
        culprit = getattr(error, "filename", None)
        cause = f"{culprit}: {error.args[-1]}" if culprit else error
        print(f"error: {cause}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
