"""Cores that keep a public key, and ML-DSA's context string and external mu."""

from dataclasses import replace

import pytest
from dilithium_py.ml_dsa import ML_DSA_44

from cores import simulator
from qtesla_hw.design import PIPELINED, Design, MessageForm
from qtesla_hw.interface import VERIFY_AGAIN, Operation, Status
from qtesla_hw.params import MlDsa, named
from software import Example, flipped, noise


@pytest.fixture
def has_context(params):
    return isinstance(params, MlDsa)


@pytest.fixture
def keeper(design, has_context):
    message = MessageForm.CONTEXT if has_context else MessageForm.PLAIN
    with simulator(replace(design, keeps_key=True, message=message)) as core:
        yield core


@pytest.fixture
def signed(example, has_context):
    return replace(example, message=b"\0\0" * has_context + example.message)


def again(core, signed, signature=None):
    return core.run(VERIFY_AGAIN, [signature or signed.signature, signed.message])


def test_a_kept_key_gives_the_same_verdicts_in_fewer_cycles(keeper, core, params, example, signed):
    whole = core.run(Operation.VERIFY, example.request(Operation.VERIFY))
    assert keeper.run(Operation.VERIFY, signed.request(Operation.VERIFY)).status == Status.OK
    for bit in (5, 8 * len(signed.signature) - 1):
        assert again(keeper, signed, flipped(signed.signature, bit)).status == Status.INVALID
        outcome = again(keeper, signed)
        assert outcome.status == Status.OK
    assert outcome.cycles < (0.65 if params.name.startswith("qTESLA-p") else 0.9) * whole.cycles


def test_a_new_key_replaces_the_kept_one(keeper, software, signed):
    other = Example.made_by(software, "other").public_key
    assert keeper.run(Operation.VERIFY, signed.request(Operation.VERIFY)).status == Status.OK
    assert keeper.verify(other, signed.signature, signed.message).status == Status.INVALID
    assert again(keeper, signed).status == Status.INVALID


@pytest.mark.parametrize("ending", ["keygen", "sign", "error", "reset"])
def test_anything_but_a_verdict_forgets_the_key_and_wipes_it_all(
    keeper, params, has_context, signed, ending
):
    keeper.await_ready()
    blank = keeper.state()
    assert again(keeper, signed).status == Status.BAD_KEY
    keeper.await_ready()
    refused = keeper.state()

    assert keeper.run(Operation.VERIFY, signed.request(Operation.VERIFY)).status == Status.OK
    if ending == "reset":
        keeper.reset()
        keeper.await_ready()
        assert keeper.state() == blank
    elif ending == "error":
        assert again(keeper, signed, signed.signature[:-8]).status == Status.SHORT_PACKET
    else:
        operation = Operation[ending.upper()]
        assert keeper.run(operation, signed.request(operation)).packets == signed.reply(operation)
        seed = (
            signed.secret_key[32:40]
            if has_context
            else signed.secret_key[-32 - 40 * params.final :][:8]
        )
        assert seed in keeper.state()
        keeper.await_ready()
        assert seed not in keeper.state()
    assert again(keeper, signed).status == Status.BAD_KEY
    keeper.await_ready()
    assert keeper.state() == refused


@pytest.mark.parametrize("length", [1, 6, 255])
def test_a_context_is_that_of_fips_204(length):
    context, (public_key, secret_key) = noise("context", length), ML_DSA_44.key_derive(bytes(32))
    packet = bytes([0, length]) + context + b"message"
    with simulator(Design(named("ML-DSA-44"), PIPELINED, True, MessageForm.CONTEXT)) as core:
        [signature] = core.sign(secret_key, bytes(32), packet).packets
        assert signature == ML_DSA_44.sign(secret_key, b"message", context, deterministic=True)
        assert core.verify(public_key, signature, packet).status == Status.OK
        assert core.verify(public_key, signature, b"\0\0message").status == Status.INVALID


@pytest.mark.variants
def test_external_mu_gives_the_signature_of_its_message():
    public_key, secret_key = ML_DSA_44.key_derive(bytes(32))
    mu = ML_DSA_44.prehash_external_mu(public_key, b"message", b"ctx")
    with simulator(Design(named("ML-DSA-44"), PIPELINED, message=MessageForm.MU)) as core:
        [signature] = core.sign(secret_key, bytes(32), mu).packets
        assert signature == ML_DSA_44.sign(secret_key, b"message", b"ctx", deterministic=True)
        assert core.verify(public_key, signature, mu).status == Status.OK
        assert core.sign(secret_key, bytes(32), mu[:-1]).status == Status.SHORT_PACKET
