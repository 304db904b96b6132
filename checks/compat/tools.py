"""Where the build's outputs are, and running programs."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")


def output(*command: str | Path, folder: Path = ROOT, stdin: str = "", **environment: str) -> str:
    """What a command prints. It must succeed."""
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        input=stdin,
        capture_output=True,
        text=True,
    )
    if result.returncode != 0:
        raise RuntimeError(f"`{' '.join(map(str, command))}` failed:\n{result.stderr}")
    return result.stdout


def gcc(source: str, *options: str | Path) -> str:
    return output("gcc", "-xc", *options, "-", stdin=source)
