"""The simulated RISC-V system."""

import struct
import subprocess
from pathlib import Path

import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from qtesla_hw.bus.files import filled
from qtesla_hw.bus.registers import LITE
from qtesla_hw.design import PIPELINED, Design, MessageForm
from qtesla_hw.flow.tools import default_cache
from qtesla_hw.params import named
from qtesla_hw.system import machine
from software import CLI, flipped

pytestmark = pytest.mark.system

# lui a0, 0x10000; li a1, 'A'; sw a1, 0(a0); li a1, ESC; sw a1, 0(a0); ebreak; and an odd length.
PRINTS = (0x10000537, 0x04100593, 0x00B52023, 0x01B00593, 0x00B52023, 0x00100073)
IMAGE = struct.pack("<6I", *PRINTS) + b"end"


@pytest.mark.parametrize("name", ["qTESLA-p-I", "ML-DSA-44"])
def test_only_the_image_that_the_command_signed_boots(program, name):
    def boot(image, signature):
        Path("sent").write_bytes(image)
        Path("sent.sig").write_bytes(signature)
        result = program("boot", "--pub", "k.pub", "--sig", "sent.sig", "sent")
        return result.returncode, "console: A\\x1b\n" in result.stdout

    Path("image").write_bytes(IMAGE)
    subprocess.run([CLI, "keygen", "--params", name, "--out", "k"], check=True)
    subprocess.run([CLI, "sign", "--key", "k.key", "image"], check=True)
    signature = Path("image.sig").read_bytes()
    assert boot(IMAGE, signature) == (0, True)
    assert boot(flipped(IMAGE, 8 * len(IMAGE) - 1), signature) == (1, False)
    assert boot(IMAGE, flipped(signature, 100)) == (1, False)
    assert boot(IMAGE, signature + b"\0") == (1, False)
    assert boot(bytes(machine.LARGEST_IMAGE + 1), signature) == (2, False)


def test_the_driver_runs_every_operation_and_option():
    design = Design(named("ML-DSA-44"), PIPELINED, True, MessageForm.CONTEXT)
    cache = default_cache()
    source = filled(Path(__file__).with_name("image.c"), design, LITE)
    image = machine.program(design, source, machine.MAP["RAM"], cache)
    public_key, secret_key = ML_DSA_44.key_derive(bytes(32))
    run = machine.boot(design, public_key, ML_DSA_44.sign(secret_key, image), image, 10**7, cache)
    expected = ML_DSA_44.sign(secret_key, b"message", b"ctx", deterministic=True)
    printed = [bytes.fromhex(line) for line in run.console.decode().splitlines()]
    assert printed == [bytes([0, 0, 2, 0, 1, 8, 2, 2]), public_key, expected]
