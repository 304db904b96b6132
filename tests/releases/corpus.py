"""Good and tampered releases. Each case changes a signed folder, and states what must come of it.

A case runs beside the keys, with the release in dist/. The outcomes that it does not state are
"ok", and "list" as its result means that the list is refused and no file is judged.
"""

import base64
import hashlib
import shutil
import unicodedata
from dataclasses import dataclass
from pathlib import Path

FILES = {"app.tar": b"an archive", "doc/caf\xe9.txt": b"a guide", "empty": b""}
GUIDE = "doc/caf\xe9.txt"
KEYS = {"q": "qTESLA-p-III", "m": "ML-DSA-65", "e": "Ed25519", "stranger": "qTESLA-p-III"}
POLICY = "threshold = 2\n" + "".join(
    f'[[signer]]\nname = "{name}"\nkeys = ["{name}.pub"]\n' for name in "qme"
)
DIST = Path("dist")
LIST = DIST / "SHA512SUMS"
SIGNATURE = DIST / "SHA512SUMS.sig"


@dataclass
class Case:
    change: object
    expected: object
    trusted: tuple = ("q.pub",)
    ignore_missing: bool = False


def write(name, contents):
    return lambda _: (DIST / name).write_bytes(contents)


def remove(*names):
    return lambda _: [(DIST / name).unlink() for name in names]


def rename(old, new):
    return lambda _: (DIST / old).rename(DIST / new)


def edit(path, change):
    return lambda _: path.write_bytes(change(path.read_bytes()))


def also_signed_by(key):
    return lambda qtesla: qtesla("sign", "--key", f"{key}.key", "--add", "--manifest", LIST)


def signed_by(key):
    return lambda qtesla: qtesla("sign", "--key", f"{key}.key", "--force", LIST)


def relisted(change):
    return lambda qtesla: (edit(LIST, change)(qtesla), signed_by("q")(qtesla))


def line(digest, name):
    return f"{digest.hexdigest()}  {name}\n".encode()


def resigned_with_own_key(qtesla):
    shutil.copy("stranger.pub", DIST / "q.pub")
    qtesla("sign", "--key", "stranger.key", "--force", "--manifest", LIST, DIST)


def unchanged(_):
    pass


DECOMPOSED = unicodedata.normalize("NFD", GUIDE)
BACKSLASHED = GUIDE.replace("/", "\\")
ALL_MISSING = dict.fromkeys(FILES, "missing")
CASES = {
    "as signed": Case(unchanged, {}),
    "a changed file": Case(write("app.tar", b"another"), {"app.tar": "changed"}),
    "a filled empty file": Case(write("empty", b"\0"), {"empty": "changed"}),
    "an added file": Case(write("extra.sh", b"echo"), {"extra.sh": "unlisted"}),
    "an added hidden file": Case(write("doc/.profile", b"echo"), {"doc/.profile": "unlisted"}),
    "a missing file": Case(remove(GUIDE), {GUIDE: "missing"}),
    "every file missing": Case(remove(*FILES), ALL_MISSING),
    "a partial download": Case(remove(GUIDE), {GUIDE: None}, ignore_missing=True),
    "a partial download of nothing": Case(remove(*FILES), "list", ignore_missing=True),
    "a renamed file": Case(rename("app.tar", "b"), {"app.tar": "missing", "b": "unlisted"}),
    "a backslash for a slash": Case(
        rename(GUIDE, BACKSLASHED), {GUIDE: "missing", BACKSLASHED: "unlisted"}
    ),
    "a decomposed accent": Case(
        rename(GUIDE, DECOMPOSED), {GUIDE: "missing", DECOMPOSED: "unlisted"}
    ),
    "a script named as a signature": Case(
        write("SHA512SUMS.0123456789abcdef.sig", b"#!/bin/sh\necho"),
        {"SHA512SUMS.0123456789abcdef.sig": "unlisted"},
    ),
    "a script named as an old list": Case(
        write("SHA512SUMS.old-1", b"echo"), {"SHA512SUMS.old-1": "unlisted"}
    ),
    "an old list": Case(lambda _: shutil.copy(LIST, DIST / "SHA512SUMS.old-1"), {}),
    "a stranger's signature too": Case(also_signed_by("stranger"), {}),
    "a changed list": Case(edit(LIST, lambda text: text + b"\n"), "list"),
    "no signature": Case(remove("SHA512SUMS.sig"), "list"),
    "a cut signature": Case(edit(SIGNATURE, lambda old: old[:-1]), "list"),
    "an empty signature": Case(write("SHA512SUMS.sig", b""), "list"),
    "a signature in Base64": Case(edit(SIGNATURE, base64.encodebytes), {}),
    "a stranger's signature": Case(signed_by("stranger"), "list"),
    "a stranger's key in the release": Case(resigned_with_own_key, "list"),
    "both halves of a pair": Case(also_signed_by("m"), {}, ("q.pub", "m.pub")),
    "half of a pair": Case(unchanged, "list", ("q.pub", "m.pub")),
    "two of three": Case(also_signed_by("e"), {}, ("policy.toml",)),
    "one of three": Case(also_signed_by("stranger"), "list", ("policy.toml",)),
    "a list from Windows": Case(
        relisted(lambda text: text.decode().replace("\n", "\r\n").encode("utf-16")), {}
    ),
    "a list that contradicts itself": Case(
        relisted(lambda text: text + line(hashlib.sha512(b"another"), "app.tar")),
        {"app.tar": "contradicted"},
    ),
    "a file listed only under SHA-1": Case(
        relisted(
            lambda text: line(hashlib.sha1(b"an archive"), "app.tar") + text.split(b"\n", 1)[1]
        ),
        {"app.tar": "error"},
    ),
    "a list that climbs out": Case(
        relisted(lambda text: text + line(hashlib.sha512(), "../q.key")), "list"
    ),
}

# These start from files that each have their own signature, and no list.
LONE_CASES = {
    "as signed": Case(unchanged, {}),
    "a changed file": Case(write("app.tar", b"another"), {"app.tar": "failed"}),
    "an added file": Case(write("extra.sh", b"echo"), {"extra.sh": "failed"}),
    "a missing signature": Case(remove("empty.sig"), {"empty": "failed"}),
    "a signature without its file": Case(remove("empty"), {"empty": None, "empty.sig": "failed"}),
    "a script named as a signature": Case(
        write("empty.0123456789abcdef.sig", b"#!/bin/sh\necho"),
        {"empty.0123456789abcdef.sig": "failed"},
    ),
    "an old signature": Case(lambda _: shutil.copy("dist/empty.sig", "dist/empty.sig.old-1"), {}),
    "the wrong key": Case(unchanged, dict.fromkeys(FILES, "failed"), ("stranger.pub",)),
}
