"""Nothing outlasts an operation. The comparison covers every register and memory of the model."""

import random

import pytest

from qtesla_hw.engines.core import wipe_cycles
from qtesla_hw.interface import Operation, Status
from software import each_operation, noise


def settled(core):
    core.await_ready()
    return core.state()


@each_operation
def test_a_reset_clears_everything_and_the_core_recovers(core, example, operation):
    blank, request = settled(core), example.request(operation)
    length = core.run(operation, request).cycles
    cuts = [*range(3, 64), length - 2, *random.Random(1).sample(range(1, length), 12)]
    for cut in cuts:
        assert core.run(operation, request, stalls=(30, cut), cycle_limit=cut).status is None
        assert core.state() != blank
        core.reset()
        assert settled(core) == blank
    outcome = core.run(operation, request)
    assert (outcome.status, outcome.packets) == (Status.OK, example.reply(operation))
    assert outcome.cycles == length


def test_a_reset_as_the_wipe_begins_does_not_cut_it_short(design, core, example):
    blank = settled(core)
    core.keygen(example.seed)
    assert example.seed[:8] in core.state()
    core.reset()
    assert core.await_ready() == wipe_cycles(design)
    assert core.state() == blank


@pytest.mark.parametrize("operation", [Operation.KEYGEN, Operation.SIGN], ids=["keygen", "sign"])
def test_only_the_results_on_the_ports_outlast_an_operation(core, software, example, operation):
    """Two keys that took the same number of attempts must leave the same state."""
    left = {}
    for index in range(100):
        seed = noise(("wipe", index), 32)
        if operation == Operation.KEYGEN:
            outcome = core.keygen(seed)
        else:
            outcome = core.sign(software.keygen(seed)[1], seed, example.message)
        before, after = core.state(), settled(core)
        if outcome.attempts in left:
            assert before != left[outcome.attempts][0]
            assert after == left[outcome.attempts][1]
            return
        left[outcome.attempts] = before, after
    pytest.fail("no two keys took the same number of attempts")


def test_an_error_wipes_the_part_of_the_key_that_was_read(core, software):
    keys = [software.keygen(noise(("error", index), 32))[1] for index in range(2)]
    states = []
    for key in keys:
        assert core.run(Operation.SIGN, [key[:-1]]).status == Status.SHORT_PACKET
        states.append((core.state(), settled(core)))
    (first_before, first_after), (second_before, second_after) = states
    assert first_before != second_before
    assert first_after == second_after
