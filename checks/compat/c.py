"""libqtesla: its symbols, and both headers as GCC reads them."""

import re
from collections.abc import Iterator
from pathlib import Path

from .tools import TARGET, gcc, output

STAGE = TARGET / "c"
SWITCHES = ("QTESLA_NIST_ALLOW_INSECURE", "QTESLA_NIST_RANDOMBYTES")


def facts() -> Iterator[str]:
    yield from library_facts(STAGE / "lib" / "libqtesla.so")
    yield from header_facts(STAGE / "include")
    yield from (f"installs {path.relative_to(STAGE)}" for path in STAGE.glob("*/**/*.*"))


def library_facts(library: Path) -> Iterator[str]:
    symbols = output("nm", "--dynamic", "--defined-only", "--format=just-symbols", library)
    yield from (f"exports {symbol}" for symbol in symbols.split())
    yield from re.findall(r"soname: \[.*\]", output("readelf", "--dynamic", library, LC_ALL="C"))


def header_facts(include: Path) -> Iterator[str]:
    def read(source: str, *options: str) -> str:
        return gcc(source, "-I", include, *options)

    def nist(name: str) -> str:
        return f"#define QTESLA_NIST_SET {name}\n#include <qtesla/api.h>\n"

    both = nist("qTESLA_p_III")
    prototypes = read(both, "-fsyntax-only", "-aux-info", "/dev/stdout")
    for prototype in re.findall(r"\*/ (.*? \**(?:qtesla|crypto_sign)\w* \(.*?\));", prototypes):
        # GCC names the parameters of an inline function, and callers do not depend on those.
        yield re.sub(r" ?\w+(?=[,)])", "", prototype) if "static" in prototype else prototype
    yield from re.findall(r"typedef struct qtesla_\w+ \w+", read(both, "-E"))

    # A name that ends in an underscore is private.
    macros = read(both, "-E", "-dM")
    for name, value in re.findall(r"#define (QTESLA_\w*[A-Z\d]) (.+)", macros):
        if name.startswith("QTESLA_VERSION"):  # Each release has another value.
            yield f"defines {name}"
        elif name != "QTESLA_NIST_SET":
            yield f"{name} = {value}"

    names = re.findall(r"#define (CRYPTO_\w+) ", macros)
    for chosen in re.findall(r"#define QTESLA_ROW_(\w+)", macros):
        values = read(nist(chosen) + "\n".join(names), "-E", "-P").splitlines()[-len(names) :]
        for name, value in zip(names, values, strict=True):
            yield f"{chosen}: {name} = {value.strip()}"

    plain = read(both, "-E", "-P")
    for switch in SWITCHES:
        if read(both, "-E", "-P", f"-D{switch}") != plain:
            yield f"heeds {switch}"
