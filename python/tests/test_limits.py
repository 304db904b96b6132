"""A small stack or little memory must not kill the interpreter, so each test runs in its own."""

import subprocess
import sys

SMALLEST_STACK = """
import os, sys, threading, qtesla

def work():
    custom = qtesla.ParameterSet.from_toml("base = 'qTESLA-V-s'")
    for params in ("qTESLA-p-III", custom):
        options = {"params": params, "allow_insecure": True}
        key = qtesla.PrivateKey.generate(**options, verify_after_signing=True)
        key = qtesla.load_raw_private_key(key.private_bytes("raw"), **options)
        public = qtesla.load_raw_public_key(key.public_key().public_bytes("raw"), **options)
        public.verify(key.sign(b"x"), b"x")
        assert public.verify_batch((one, b"x") for one in key.sign_batch([b"x"], threads=2))[0]
    os.chdir(sys.argv[1])
    open("app", "wb").close()
    for scheme in qtesla.standard_schemes():
        key = qtesla.PrivateKey.generate(scheme, verify_after_signing=True)
        key = qtesla.load_pem_private_key(key.private_bytes())
        public = qtesla.load_pem_public_key(key.public_key().public_bytes())
        signer = key.signer()
        signer.update(b"x")
        signatures = [key.sign(b"x"), signer.sign(), *key.sign_batch([b"x"] * 2, threads=2)]
        assert public.verify_batch(((one, b"x") for one in signatures), threads=2)
        public.verify_file(key.sign_file("app"), "app")
        with open("key.pub", "wb") as file:
            file.write(public.public_bytes())
        with open("policy.toml", "w") as file:
            file.write("[[signer]]\\nkeys = ['key.pub']")
        qtesla.sign_release("SUMS", ["app"], [key])
        for policy in qtesla.Policy.load("policy.toml"), qtesla.Policy.all_of([public]):
            assert qtesla.verify_release("SUMS", policy, False) and policy.signers
    sealed = qtesla.PrivateKey.generate().private_bytes(password=b"pw")
    print(qtesla.load_pem_private_key(sealed, b"pw").params)

threading.stack_size(32 * 1024)
threading.Thread(target=work).start()
"""

LITTLE_MEMORY = """
import base64, resource, sys, qtesla

der = base64.b64decode("".join(open(sys.argv[1]).read().splitlines()[1:-1]))
# r = 8 becomes 127, so scrypt takes 254 MiB.
costly = der.replace(bytes.fromhex("02024000020108"), bytes.fromhex("0202400002017f"))
resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))
print(qtesla.load_der_private_key(der, b"golden passphrase").params)
try:
    qtesla.load_der_private_key(costly, b"golden passphrase")
except MemoryError as error:
    print(error)
"""


def output_of(program, *arguments):
    return subprocess.check_output([sys.executable, "-c", program, *arguments], text=True)


def test_every_call_works_on_the_smallest_stack_that_python_gives(tmp_path):
    assert output_of(SMALLEST_STACK, tmp_path) == "qTESLA-p-III\n"


def test_scrypt_without_its_memory_raises(root):
    key = root / "vectors/golden/qTESLA-p-I.scrypt.pem"
    opened, refusal = output_of(LITTLE_MEMORY, key).splitlines()
    assert opened == "qTESLA-p-I"
    assert "takes 255 MiB of memory" in refusal
