"""Each part must notice a planted break, and must let a planted addition pass."""

import json
import shutil
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

import pytest
from qtesla_hw.bus import files
from qtesla_hw.engines.core import Ports
from qtesla_lab.result import Result

from . import __main__ as program
from . import c, cli, hardware, java, lab, make, python, rust
from .baseline import RELEASED, broken
from .shapes import accepted, parser_facts
from .tools import ROOT, output

SPECIMEN = Path(__file__).with_name("specimen.rs")


def planted(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def assert_noticed(before, after, word):
    """`word` must be in a broken fact. Without one, the change must break nothing."""
    lost = broken(before, after)
    assert any(word in fact for fact in lost) if word else lost == [], lost


def released(part):
    return (RELEASED / f"{part}.txt").read_text().splitlines()


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ("pub use inner::Key;", "", "Key: struct"),
        ("pub fn sign", "#[doc(hidden)] pub fn sign", "sign"),
        ("[u8; 32]", "[u8; 64]", "sign"),
        ("&self, message", "&mut self, message", "sign"),
        ("AsRef<[u8]>", "AsRef<[u8]> + Copy", "sign"),
        ("const fn", "fn", "constant"),
        ("#[derive(Clone)]", "", "Clone"),
        ("pub low: i32", "pub low: *const i32", "Send"),
        ("pub low: i32", "pub low: i32, pub high: i32", "exactly"),
        ("{ Pem }", "{ Pem, Der }", "exactly"),
        ("found: usize", "found: u64", "found"),
        ("fn name", "fn size(&self); fn name", "requires"),
        ("fn name", "fn size(&self) {} fn name", None),
        ("{ Short", "{ Long, Short", None),
        ("(Clone)", "(Clone, Debug)", None),
        ("inner", "moved", None),
        ("-> Self", "-> Key", None),
        ("crate::Result<[u8; 32]>", "Result<[u8; 32], crate::Error>", None),
        ("pub fn unpromised() {}", "fn private() {} pub fn added() {}", None),
    ],
)
def test_rust(tmp_path, old, new, word):
    def listed():
        options = ("--edition=2024", "--crate-type=lib", *rust.AS_JSON, "--out-dir", tmp_path)
        output("rustdoc", *options, source, RUSTC_BOOTSTRAP="1")
        return list(rust.crate_facts(json.loads(source.with_suffix(".json").read_text())))

    source = Path(shutil.copy(SPECIMEN, tmp_path))
    before = listed()
    planted(source, old, new)
    assert_noticed(before, listed(), word)


@pytest.mark.parametrize(
    ("header", "old", "new", "word"),
    [
        ("qtesla.h", "uint32_t flags", "uint64_t flags", "qtesla_keypair"),
        ("qtesla.h", "QTESLA_FORMAT_DER 2", "QTESLA_FORMAT_DER 4", "QTESLA_FORMAT_DER"),
        ("qtesla/api.h", "14880, 5184", "14880, 5185", "qTESLA_p_I_r2: CRYPTO_SECRETKEYBYTES"),
        ("qtesla/api.h", "int crypto_sign_open", "long crypto_sign_open", "crypto_sign_open"),
        ("qtesla/api.h", "ifdef QTESLA_NIST_RANDOMBYTES", "ifdef OTHER", "RANDOMBYTES"),
        ("qtesla.h", "define QTESLA_VERSION_MINOR ", "define OTHER ", "QTESLA_VERSION_MINOR"),
        ("qtesla.h", "define QTESLA_VERSION_MINOR ", "define QTESLA_VERSION_MINOR 9", None),
        ("qtesla.h", "#define QTESLA_OK 0", "#define QTESLA_OK 0\nint qtesla_new(void);", None),
    ],
)
def test_c_headers(tmp_path, header, old, new, word):
    include = shutil.copytree(c.STAGE / "include", tmp_path / "include")
    before = list(c.header_facts(include))
    planted(include / header, old, new)
    assert_noticed(before, c.header_facts(include), word)


def test_c_symbols(tmp_path):
    original, changed = c.STAGE / "lib" / "libqtesla.so", tmp_path / "libqtesla.so"
    changed.write_bytes(original.read_bytes().replace(b"qtesla_verify\0", b"qtesla_verifx\0"))
    lost = broken(c.library_facts(original), c.library_facts(changed))
    assert lost == ["exports qtesla_verify"]


def test_java(tmp_path):
    sources = shutil.copytree(java.SOURCES, tmp_path / "java")
    provider = sources / "qtesla" / "QteslaProvider.java"
    planted(provider, "withThreads(int ", "withThreads(long ")
    planted(provider, "public int getThreads", "public void added() {} public int getThreads")
    (lost,) = broken(released("java"), java.facts(sources))
    assert "withThreads(int)" in lost


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ("def sign_file(", "def sign_path(", "sign_file"),
        ("threads: int = 1", "workers: int = 1", "(threads)"),
        ("threads: int = 1", "threads: int = 2", "defaults to 1"),
        ("def public_key(self", "def public_key(self, needed: int", "1 arguments"),
        ('"der", "raw"', '"der"', "raw"),
        ('"der", "raw"', '"der", "raw", "jwk"', None),
        ("def public_key(self", "def public_key(self, *, optional: int = 0", None),
    ],
)
def test_python(tmp_path, old, new, word):
    package = shutil.copytree(ROOT / "python" / "qtesla", tmp_path / "qtesla")
    planted(package / "_native.pyi", old, new)
    assert_noticed(python.facts(), python.package_facts("qtesla", tmp_path), word)


def test_cli(tmp_path):
    edits = 's/--upgrade/--update/; s/, elvish//; s/"fingerprint"/"digest"/; s/^Options:/&\\n  -z/'
    edits += '; s/"new_key"/"next_key"/'
    changed = tmp_path / "qtesla"
    changed.write_text(f"#!/bin/bash\nset -o pipefail\n'{cli.PROGRAM}' \"$@\" | sed '{edits}'\n")
    changed.chmod(0o700)
    assert broken(released("cli"), cli.facts(changed)) == [
        "qtesla completions ARGUMENT elvish",
        "qtesla convert --upgrade",
        "qtesla inspect --json $.fingerprint",
        "qtesla inspect --json $.fingerprint: string",
        "qtesla migrate --json $.new_key",
        "qtesla migrate --json $.new_key: string",
    ]


@pytest.mark.parametrize(
    ("flag", "changes", "word"),
    [
        ("--quick", {"option_strings": ["--fast"]}, "--quick"),
        ("--params", {"required": True}, "accepts `derive`"),
        ("--quick", {"option_strings": ["--quick", "--fast"]}, None),
    ],
)
def test_lab_options(monkeypatch, flag, changes, word):
    def listed():
        return [*parser_facts("lab", lab.parser()), *accepted("lab", lab.parser(), ["derive"])]

    def add_changed(parser, *names, **options):
        action = add_argument(parser, *names, **options)
        vars(action).update(changes if flag in names else {})
        return action

    before, add_argument = listed(), ArgumentParser.add_argument
    monkeypatch.setattr(ArgumentParser, "add_argument", add_changed)
    assert_noticed(before, listed(), word)


def test_lab_json(monkeypatch):
    before, as_json = lab.result_facts("check"), Result.as_json
    monkeypatch.setattr(Result, "as_json", lambda result: as_json(replace(result, passed="yes")))
    assert_noticed(before, lab.result_facts("check"), "passed: boolean")


def test_hardware(monkeypatch):
    inputs = Ports.inputs.fget
    monkeypatch.setattr(Ports, "inputs", property(lambda ports: inputs(ports)[1:]))
    monkeypatch.setattr(hardware.cli, "_many_designs", lambda parser: None)
    monkeypatch.setattr(files, "REGISTERS", [replace(x, offset=0x20) for x in files.REGISTERS])
    monkeypatch.setitem(hardware.CELLS, "DP16KD", "memories")
    today = list(hardware.facts())
    for word in ("input clk", "explore --jobs", "_ABORT 0x008u", "$.cells.block_rams"):
        assert_noticed(released("hardware"), today, word)


def test_make(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    shutil.copytree(ROOT / "mk", tmp_path / "mk")
    planted(tmp_path / "mk" / "java.mk", "\njava-soak:", "\njava-steep:")
    assert broken(released("make"), make.facts(tmp_path)) == ["make java-soak"]


@pytest.mark.parametrize("options", [[], ["--record"]])
def test_a_break_fails_the_program_and_is_never_recorded(monkeypatch, tmp_path, options):
    baseline = tmp_path / "part.txt"
    baseline.write_text("kept\nlost\n")
    monkeypatch.setattr(program, "RELEASED", tmp_path)
    monkeypatch.setattr(program, "PARTS", {"part": lambda: ["kept", "new"]})
    monkeypatch.setattr("sys.argv", ["compat", *options])
    assert (program.main(), baseline.read_text()) == (1, "kept\nlost\n")
