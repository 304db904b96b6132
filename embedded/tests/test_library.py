"""libqtesla_verify.a, linked from C: on the host, on a Cortex-M4 and on RV32IMC."""

import json
import os
import re
import struct
import subprocess
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
ROOT, EXAMPLE = TESTS.parents[1], TESTS.parent / "example"
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
BUILT = TARGET / "embedded"
SETS = {"p_i": "qTESLA-p-I", "p_iii": "qTESLA-p-III"}
STATUSES = {0: "valid", 1: "invalid", 8: "invalid", 7: "bad-key", 9: "bad-key"}

BARE = ["-ffreestanding", "-nostdlib"]
M4 = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", *BARE, "-Wl,--defsym=origin=0"]
M4 += ["-T", EXAMPLE / "board.ld", EXAMPLE / "board.c"]
QEMU_M4 = ["qemu-system-arm", "-M", "mps2-an386", "-display", "none", "-nodefaults"]
QEMU_M4 += ["-chardev", "stdio,id=out", "-semihosting-config", "enable=on,chardev=out"]
RV32 = ["riscv64-unknown-elf-gcc", "-march=rv32imc", "-mabi=ilp32", *BARE, "-Wl,--no-relax"]


def run(*command):
    done = subprocess.run(command, input="", capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done
    return done.stdout


HOST = re.search(r"host: (\S+)", run("rustc", "-vV"))[1]
# The compiler's command, and the one that runs its output.
PLATFORMS = {
    HOST: (["cc", TESTS / "host.c"], []),
    "thumbv7em-none-eabi": (M4, [*QEMU_M4, "-icount", "shift=0", "-kernel"]),
    "riscv32imc-unknown-none-elf": (
        [*RV32, TESTS / "rv32.c"],
        ["qemu-riscv32", "-cpu", "rv32,a=false,f=false,d=false"],
    ),
}


@pytest.fixture(params=SETS)
def name(request):
    return request.param


def edge_cases(name):
    vectors = json.loads((ROOT / f"vectors/edge/{SETS[name]}.json").read_text())
    return [case | {"key": vectors["keys"][case["key"]]["pk"]} for case in vectors["cases"]]


def packed(cases):
    table, offsets, data = [len(cases)], {}, b""
    for part in (bytes.fromhex(case[field]) for case in cases for field in ["key", "msg", "sig"]):
        if part not in offsets:
            # The extra byte leaves most parts unaligned.
            offsets[part] = 4 + 24 * len(cases) + len(data) + 1
            data += b"\0" + part
        table += [offsets[part], len(part)]
    return struct.pack(f"<{len(table)}I", *table) + data


def build(target, name, source, folder):
    (folder / "cases").write_bytes(packed(edge_cases(name)))
    macros = {"SET": name, "WORK_BYTES": f"QTESLA_{name.upper()}_WORK_BYTES"}
    macros["CASES"] = f'"{folder / "cases"}"'
    options = ["-std=c11", "-Os", "-Wall", "-Wextra", "-Werror", f"-I{BUILT / 'include'}"]
    options += [f"-D{macro}={value}" for macro, value in macros.items()]
    library = BUILT / target / "libqtesla_verify.a"
    run(*PLATFORMS[target][0], *options, TESTS / source, library, "-o", folder / "program")
    return folder / "program"


def numbers(target, program):
    return [int(line) for line in run(*PLATFORMS[target][1], program).split()]


@pytest.mark.parametrize("target", PLATFORMS)
def test_the_edge_vectors(target, name, tmp_path):
    statuses = numbers(target, build(target, name, "verdicts.c", tmp_path))
    assert [STATUSES[status] for status in statuses] == [it["result"] for it in edge_cases(name)]


def test_bad_input_has_its_status_and_stays_in_bounds(name, tmp_path):
    program = build(HOST, name, "bad_input.c", tmp_path)
    lengths = run("valgrind", "--quiet", "--error-exitcode=9", program).split()
    header = (BUILT / "include/qtesla_verify.h").read_text()
    assert lengths == re.findall(rf"_{name.upper()}_(?:PUBLIC_KEY|SIGNATURE)_BYTES (\d+)", header)


@pytest.mark.parametrize("target", PLATFORMS)
def test_the_library_has_no_allocator_and_needs_nothing_but_memcpy_and_its_kin(target):
    symbols = run("nm", "--demangle", BUILT / target / "libqtesla_verify.a")
    assert len(re.findall(r" T ", symbols)) == len(re.findall(r" T qtesla_p_i+_", symbols)) == 6
    assert set(re.findall(r" U (\S+)", symbols)) <= {
        "memcpy",
        "memmove",
        "memset",
        "memcmp",
        "bcmp",
    }
    assert not re.search(r"alloc|sbrk|abort", symbols)
    # No writable data, so no state.
    assert not re.search(r" [bB] ", symbols)


def test_a_cortex_m4_stays_within_its_limits(name, tmp_path):
    limits = {"p_i": (18 << 10, 42 << 10, 10e6), "p_iii": (26 << 10, 60 << 10, 25e6)}[name]
    target = "thumbv7em-none-eabi"
    program = build(target, name, "measure.c", tmp_path)
    status, ram, instructions = numbers(target, program)
    # The whole program, with its start-up code, less the key and the other inputs.
    flash = int(run("size", program).split()[6]) - (tmp_path / "cases").stat().st_size
    print(f"\n{SETS[name]}: {ram} B of RAM, {flash} B of flash, {instructions} instructions")
    assert status == 0
    assert all(
        0 < used <= most for used, most in zip((ram, flash, instructions), limits, strict=True)
    )
    assert set(re.findall(r"qtesla_(p_i+)_", run("nm", program))) == {name}


def test_the_boot_loader_runs_a_signed_image_and_no_other(tmp_path):
    places = [f"OUT={tmp_path}", f"LIBRARY={BUILT}", f"QTESLA={TARGET / 'release/qtesla'}"]
    boot = ["make", "--silent", "--no-print-directory", "-C", EXAMPLE, *places]
    assert run(*boot).endswith("boot: the image is signed\napp: hello\n")

    slot = (tmp_path / "slot.bin").read_bytes()
    in_signature, in_image = [0, 5663], [5664, 5664 + 28, 5664 + 31, len(slot) - 1]
    for at in in_signature + in_image:
        (tmp_path / "changed").write_bytes(slot[:at] + bytes([slot[at] ^ 1]) + slot[at + 1 :])
        done = subprocess.run(
            [*boot, f"SLOT={tmp_path / 'changed'}"], capture_output=True, text=True
        )
        assert done.returncode != 0
        assert done.stdout == "boot: the image is refused\n", done
