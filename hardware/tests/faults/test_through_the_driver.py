"""The generated driver on its wrapper, with and without a flip in the wrapper's registers."""

import ctypes as c
import random
from collections import Counter
from dataclasses import replace

import pytest
from campaign import Driver, message_of

from forgeries import forgeries
from qtesla_hw.bus.registers import LITE, STREAM
from qtesla_hw.design import PIPELINED, Design
from qtesla_hw.interface import Operation, Status
from qtesla_hw.params import named
from software import Example, software_for

WHOLE = Design(named("ML-DSA-44"), PIPELINED)
RANDOM_CYCLES, LAST_CYCLES = 2, 4


@pytest.mark.variants
def test_through_the_streams_each_operation_works_and_verifying_costs_little_more(
    design, core, example
):
    driver, p, message = Driver(design, STREAM), design.params, message_of(example.message)
    sizes = (p.public_key_bytes, p.secret_key_bytes, p.signature_bytes)
    public_key, secret_key, signature = (c.create_string_buffer(size) for size in sizes)
    request = example.request(Operation.VERIFY)
    with driver.session() as base:
        assert driver.run("keygen", base, example.seed, public_key, secret_key) == Status.OK
        assert driver.run("sign", base, secret_key, example.randomness, message, signature) == 0
        assert [public_key.raw, secret_key.raw] == example.reply(Operation.KEYGEN)
        assert signature.raw == example.signature
        damaged = b"\x7f" * p.secret_key_bytes
        assert driver.run("sign", base, damaged, bytes(32), message, signature) == Status.BAD_KEY
        assert driver.trial(base, [*request[:2], b""])[0] == Status.INVALID
        result, cycles = driver.trial(base, request)
        # The whole reply is in the FIFO before the driver looks.
        driver.pause(base, 100_000)
        late = c.create_string_buffer(p.secret_key_bytes)
        assert driver.run("keygen", base, example.seed, public_key, late) == Status.OK
        assert late.raw == example.secret_key
    bare = core.verify(*request).cycles
    print(f"\n{design.name}: {cycles} cycles through the driver, and {bare} bare")
    assert (result, bare < cycles <= 1.1 * bare) == (Status.OK, True)


def fooling_stores(design, bus):
    """Flips each bit at random cycles, and at each of the last, when the verdict is on its way."""
    driver, software, rng = Driver(design, bus), software_for(design.params), random.Random(1)
    valid = Example.made_by(software, 1).request(Operation.VERIFY)
    request = forgeries(design.params, software)["one bit of the message"]
    results, fooling = Counter(), set()
    with driver.session(most_polls=3000) as base:
        assert driver.run("verify", base, *valid[:2], message_of(valid[2])) == Status.OK
        result, cycles = driver.trial(base, request)
        assert result == Status.INVALID
        for store in driver.stores:
            for bit in range(store.width):
                times = rng.sample(range(cycles), RANDOM_CYCLES)
                for cycle in (*times, *range(cycles - LAST_CYCLES, cycles)):
                    result, _ = driver.trial(base, request, (store.index, bit, cycle))
                    results[result] += 1
                    fooling |= {store.name} if result == Status.OK else set()
    print(f"\n{bus.wrapper_name(design)}: {results.total()} trials, by result {dict(results)}")
    return fooling


@pytest.mark.faults
@pytest.mark.parametrize("bus", [LITE, STREAM], ids=lambda bus: bus.name)
def test_no_flip_in_a_verifier_s_wrapper_fools_its_driver(bus):
    assert fooling_stores(replace(WHOLE, verifies_only=True), bus) == set()


@pytest.mark.faults
def test_a_flip_of_the_status_word_fools_a_whole_core_s_driver():
    assert "s_axi_rdata" in fooling_stores(WHOLE, STREAM)
