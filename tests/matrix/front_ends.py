"""Every front end behind the same three calls, which take paths and exchange keys as PEM.

`verify` returns False only for a signature that does not verify. Any other trouble raises.
"""

import os
import subprocess
from pathlib import Path

import qtesla

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
PROVIDER = {
    "OPENSSL_MODULES": str(TARGET / "ossl-modules"),
    "OPENSSL_CONF": str(ROOT / "crates/qtesla-openssl/openssl.cnf"),
}


def run(*command, may_refuse=False):
    done = subprocess.run(
        command, env=os.environ | PROVIDER, capture_output=True, text=True, check=False
    )
    assert done.returncode in ((0, 1) if may_refuse else (0,)), done
    return done


class Cli:
    program = TARGET / "release/qtesla"

    def keygen(self, params, secret, public):
        run(self.program, "keygen", "--params", params, "--out", secret.with_suffix(""))

    def sign(self, secret, message, signature):
        run(self.program, "sign", "--key", secret, "--out", signature, message)

    def verify(self, public, message, signature):
        command = [self.program, "verify", "--pub", public, "--sig", signature, message]
        return run(*command, may_refuse=True).returncode == 0


class Driven:
    """A front end with one entry point, `ask`, that takes the call's name first."""

    def keygen(self, *arguments):
        assert self.ask("keygen", *arguments)

    def sign(self, *arguments):
        assert self.ask("sign", *arguments)

    def verify(self, *arguments):
        return self.ask("verify", *arguments)


class ExampleProgram(Driven):
    def __init__(self, name):
        self.program = TARGET / name

    def ask(self, *words):
        return run(self.program, *words, may_refuse=True).returncode == 0


class Resident(Driven):
    """A program that answers one call on each line."""

    def __init__(self, *command):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def ask(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer in ("true\n", "false\n"), "the driver has stopped"
        return answer == "true\n"


def java(engine):
    class_path = f"{ROOT / 'java/target/qtesla.jar'}{os.pathsep}{TARGET / 'matrix'}"
    access = "--enable-native-access=ALL-UNNAMED"
    return Resident("java", access, "-cp", class_path, "Driver", engine)


def javascript():
    return Resident("node", ROOT / "js/test/matrix-driver.js")


class Python:
    def keygen(self, params, secret, public):
        key = qtesla.PrivateKey.generate(params)
        secret.write_bytes(key.private_bytes())
        public.write_bytes(key.public_key().public_bytes())

    def sign(self, secret, message, signature):
        signature.write_bytes(qtesla.load_pem_private_key(secret.read_bytes()).sign_file(message))

    def verify(self, public, message, signature):
        key = qtesla.load_pem_public_key(public.read_bytes())
        try:
            key.verify_file(signature.read_bytes(), message)
        except qtesla.InvalidSignature:
            return False
        return True


class OpenSsl:
    """The stock program, or for the empty message, which `pkeyutl` refuses, OpenSSL's API."""

    api = ExampleProgram("evp_sign")

    def keygen(self, params, secret, public):
        run("openssl", "genpkey", "-algorithm", params, "-out", secret)
        run("openssl", "pkey", "-in", secret, "-pubout", "-out", public)

    def sign(self, secret, message, signature):
        if message.stat().st_size == 0:
            self.api.sign(secret, message, signature)
        else:
            files = ["-inkey", secret, "-in", message, "-out", signature]
            run("openssl", "pkeyutl", "-sign", "-rawin", *files)

    def verify(self, public, message, signature):
        if message.stat().st_size == 0:
            return self.api.verify(public, message, signature)
        files = ["-pubin", "-inkey", public, "-in", message, "-sigfile", signature]
        done = run("openssl", "pkeyutl", "-verify", "-rawin", *files, may_refuse=True)
        # Its status is 1 for a key that it cannot read, too.
        assert done.stdout.startswith("Signature Verifi"), done
        return done.returncode == 0
