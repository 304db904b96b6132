"""What holds for both schemes."""

import random

from qtesla_hw.interface import Status
from software import Example, flipped, noise


def test_the_bytes_are_the_softwares_for_messages_around_a_hash_block(core, software):
    for length in (0, 1, 7, 69, 70, 71, 135, 136, 168, 5000):
        example = Example.made_by(software, length, length)
        public_key, secret_key = example.public_key, example.secret_key
        assert core.keygen(example.seed).packets == [public_key, secret_key]
        signed = core.sign(secret_key, example.randomness, example.message)
        assert signed.packets == [example.signature]
        assert core.verify(public_key, example.signature, example.message).status == Status.OK


def test_a_changed_message_is_refused(core, example):
    message = example.message
    for changed in (flipped(message, 0), flipped(message, -1), message[:-1], message + b"\0", b""):
        outcome = core.verify(example.public_key, example.signature, changed)
        assert (outcome.status, outcome.error) == (Status.INVALID, False)


def test_a_changed_signature_is_refused(core, example):
    bits = 8 * len(example.signature)
    for bit in (
        0,
        255,
        256,
        bits - 257,
        bits - 256,
        bits - 1,
        *random.Random(2).sample(range(bits), 20),
    ):
        outcome = core.verify(example.public_key, flipped(example.signature, bit), example.message)
        assert outcome.status == Status.INVALID, bit


def test_another_key_is_refused(core, software, example):
    public_key, _ = software.keygen(noise("another key", 32))
    assert core.verify(public_key, example.signature, example.message).status == Status.INVALID
