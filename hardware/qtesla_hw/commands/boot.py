"""`qtesla-hw boot`: a simulated RISC-V system verifies an image, and runs it if it is signed."""

from pathlib import Path

from ..design import Design
from ..flow.tools import InputError
from ..messages import printable
from ..system import machine

IMAGE_CYCLES = 1_000_000


def boot(design: Design, public_key: bytes, signature: bytes, path: Path, cache: Path) -> int:
    with path.open("rb") as stream:
        image = stream.read(machine.LARGEST_IMAGE + 1)
    if len(image) > machine.LARGEST_IMAGE:
        raise InputError(f"{path} is over 1 MiB, the most that the system loads")
    run = machine.boot(design, public_key, signature, image, IMAGE_CYCLES, cache)
    print(f"{design.params.name}, {design.point.name}: {design.name}")
    if run.jumped_at is None:
        print(f"REFUSED: the ROM stopped at cycle {run.cycles}, and ran none of the image")
        return 1
    print(f"accepted: the ROM jumped to the image at cycle {run.jumped_at}")
    for line in run.console.decode(errors="backslashreplace").splitlines():
        print(f"console: {printable(line)}")
    ending = "stopped" if run.has_stopped else "was still running"
    print(f"the image {ending} after {run.cycles - run.jumped_at} cycles")
    return 0
