"""Builds the system and its ROM, and runs them."""

import ctypes as c
import os
import struct
from dataclasses import dataclass
from pathlib import Path

import pythondata_cpu_picorv32

from ..bus import files as bus
from ..bus.registers import LITE
from ..design import Design
from ..flow.build import build
from ..flow.tools import ToolError, cached, fingerprint, need, run
from ..flow.verilog import verilog_of

HERE = Path(__file__).parent
LARGEST_IMAGE = 1 << 20
# The fuses hold the public key. system.v also has the wrapper's address.
MAP = {"ROM": 0, "FUSES": 0x0010_0000, "CONSOLE": 0x1000_0000, "FLASH": 0x2000_0000}
MAP |= {"WRAPPER": 0x4000_0000, "RAM": 0x8000_0000}
RAM_BYTES, CONSOLE_BYTES = 2 << 20, 1 << 16
# More than the ROM needs with the slowest core, and for each byte of the image.
BOOT_CYCLES, CYCLES_PER_BYTE = 20_000_000, 400

COMPILER = "riscv64-unknown-elf-gcc"
COMPILE = [
    *("-march=rv32i", "-mabi=ilp32", "-O2", "-ffreestanding", "-nostdlib"),
    *("-Wall", "-Wextra", "-Werror", "-T", "link.ld"),
    *(f"-D{name}={value:#x}u" for name, value in MAP.items()),
    *(f"-DRAM_BYTES={RAM_BYTES}u", f"-DLARGEST_IMAGE={LARGEST_IMAGE}u"),
]


class _Region(c.Structure):
    _fields_ = (("bytes", c.c_void_p), *((x, c.c_uint64) for x in ("start", "size", "is_writable")))


class _Run(c.Structure):
    _fields_ = (
        ("regions", _Region * 4),
        *((name, c.c_uint64) for name in ("entry", "console_address")),
        ("console", c.c_void_p),
        *((name, c.c_uint64) for name in ("console_room", "boot_limit", "image_limit")),
        *((name, c.c_uint64) for name in ("console_bytes", "jumped_at", "cycles", "trapped")),
    )


@dataclass(frozen=True)
class Boot:
    jumped_at: int | None  # The cycle of the first fetch from the image.
    cycles: int
    has_stopped: bool
    console: bytes


def program(design: Design, source: str, start: int, cache: Path) -> bytes:
    """C with the driver, as a flat binary that begins with the section `.text.reset`."""
    compiler = need(os.environ.get("RISCV_CC", COMPILER), "gcc-riscv64-unknown-elf")
    layout = f"SECTIONS {{ .text {start:#x} : {{ *(.text.reset) *(.text* .*data* .*bss*) }} }}"
    sources = bus.driver(design, LITE) | {"main.c": source, "link.ld": layout}

    def compile_(folder: Path) -> Path:
        for name, text in sources.items():
            (folder / name).write_text(text)
        run(compiler, [compiler, *COMPILE, "main.c", f"{design.name}.c", "-o", "main.elf"], folder)
        objcopy = f"{compiler.removesuffix('gcc')}objcopy"
        run(objcopy, [objcopy, "-O", "binary", "main.elf", "main.bin"], folder)
        return folder / "main.bin"

    name = fingerprint(compiler, *COMPILE, *sources.values())
    return cached(cache / f"program-{name}.bin", compile_).read_bytes()


def boot(
    design: Design,
    public_key: bytes,
    signature: bytes,
    image: bytes,
    image_cycles: int,
    cache: Path,
) -> Boot:
    flash = struct.pack("<2I", len(image), len(signature)) + _in_words(signature) + image
    rom = program(design, bus.filled(HERE / "rom.c", design, LITE), MAP["ROM"], cache)
    contents = {"ROM": rom, "FUSES": public_key, "FLASH": flash, "RAM": bytes(RAM_BYTES)}
    memories = {name: c.create_string_buffer(_in_words(data)) for name, data in contents.items()}
    regions = (
        _Region(c.addressof(memory), MAP[name], len(memory) - 1, name == "RAM")
        for name, memory in memories.items()
    )
    console = c.create_string_buffer(CONSOLE_BYTES)
    limits = (CONSOLE_BYTES, BOOT_CYCLES + CYCLES_PER_BYTE * len(image), image_cycles)
    state = _Run(tuple(regions), MAP["RAM"], MAP["CONSOLE"], c.addressof(console), *limits)
    c.CDLL(str(_model(design, cache).absolute())).system_run(c.byref(state))
    if not (state.jumped_at or state.trapped):
        raise ToolError(f"the boot ROM had not ended after {state.cycles} cycles")
    printed = console.raw[: state.console_bytes]
    return Boot(state.jumped_at or None, state.cycles, bool(state.trapped), printed)


def _in_words(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


def _model(design: Design, cache: Path) -> Path:
    cpu = Path(pythondata_cpu_picorv32.data_location, "picorv32.v").read_text()
    parts = [verilog_of(design, cache), bus.wrapper_verilog(design, LITE)]
    top = bus.filled(HERE / "system.v", design, LITE)
    return build("\n".join([cpu, *parts, top]), cache, HERE / "system.cpp", "system")
