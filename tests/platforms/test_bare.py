"""The library without std. The programs in bare/ print the digests of the first ten records."""

import os
from pathlib import Path

import wasmtime
from systems import ROOT, tool
from test_vectors import digests

CRATE = Path(__file__).with_name("bare")
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "bare"


def build(example, target, *options):
    """Lints and builds an example, and returns its folder."""
    options = ["--locked", "--release", "--example", example, "--target", target, *options]
    place = {"cwd": CRATE, "env": os.environ | {"RUSTC_BOOTSTRAP": "1", "CARGO_TARGET_DIR": TARGET}}
    tool("cargo", "clippy", *options, "--", "-D", "warnings", **place)
    tool("cargo", "build", *options, **place)
    return TARGET / target / "release/examples"


def test_the_records_on_wasm32():
    file = build("wasm", "wasm32-unknown-unknown") / "wasm.wasm"
    store, printed = wasmtime.Store(), bytearray()
    signature = wasmtime.FuncType([wasmtime.ValType.i32()], [])
    imports = [wasmtime.Func(store, signature, printed.append)]
    instance = wasmtime.Instance(store, wasmtime.Module.from_file(store.engine, file), imports)
    instance.exports(store)["run"](store)
    assert dict(map(str.split, printed.decode().splitlines())) == digests()


def run_on_cortex_m4(example):
    """The words of each line that it prints."""
    file = build(example, "thumbv7em-none-eabihf", "-Zbuild-std=core,alloc") / example
    board = ["-M", "mps2-an386", "-nographic", "-semihosting", "-nic", "none"]
    printed = tool("qemu-system-arm", *board, "-kernel", file, input="", timeout=1800)
    return [line.split() for line in printed.splitlines()]


def test_the_records_on_cortex_m4():
    assert dict(run_on_cortex_m4("cortex_m4")) == digests()


def test_cortex_m4_needs_little_memory_and_its_stack_is_wiped_deeply_enough():
    peaks = {}
    for name, operation, stack, heap, unwiped in run_on_cortex_m4("cortex_m4_memory"):
        peaks[name, operation] = (int(stack) + int(heap)) / 1024
        assert operation == "verify_once" or int(unwiped) < 16, (name, operation)
    assert peaks["qTESLA-p-III", "verify_once"] <= 48
    assert peaks["qTESLA-p-I", "verify_once"] <= 28
    assert peaks["qTESLA-p-I", "load-and-sign"] <= 160
