"""Stalls, and requests of the wrong shape."""

import pytest

from qtesla_hw.flow.simulator import beats_of
from qtesla_hw.interface import Operation, Status
from software import each_operation

FIXED_LENGTH = [
    (Operation.KEYGEN, 0),
    *((operation, packet) for operation in (Operation.SIGN, Operation.VERIFY) for packet in (0, 1)),
]


def assert_failed(outcome, status):
    assert (outcome.status, outcome.error) == (status, True)
    assert (outcome.packets, outcome.unread_beats) == ([], 0)


def assert_works(core, example, operation):
    outcome = core.run(operation, example.request(operation))
    assert (outcome.status, outcome.error) == (Status.OK, False)
    assert outcome.packets == example.reply(operation)


@each_operation
def test_stalls_change_only_the_cycles(core, example, operation):
    plain = core.run(operation, example.request(operation))
    for percent in (10, 50, 90):
        stalled = core.run(operation, example.request(operation), stalls=(percent, percent))
        assert (stalled.status, stalled.attempts) == (Status.OK, plain.attempts)
        assert stalled.packets == example.reply(operation)
    assert stalled.cycles > plain.cycles


@pytest.mark.parametrize(("operation", "packet"), FIXED_LENGTH)
def test_a_packet_of_the_wrong_length_raises_the_error_flag(core, example, operation, packet):
    request = example.request(operation)
    whole = request[packet]
    for length in (0, 1, 8, len(whole) // 2, len(whole) - 8, len(whole) - 1):
        request[packet] = whole[:length]
        assert_failed(core.run(operation, request, stalls=(20, length)), Status.SHORT_PACKET)
    for extra in (1, 8, 100):
        request[packet] = whole + bytes(extra)
        assert_failed(core.run(operation, request), Status.LONG_PACKET)
    assert_works(core, example, operation)


@each_operation
def test_a_stream_that_ends_early_does_not_hang(core, example, operation):
    first = example.request(operation)[0]
    assert_failed(core.run(operation, [first[: len(first) // 16 * 8]]), Status.SHORT_PACKET)


@pytest.mark.parametrize(("beat", "keep"), [(0, 0x7F), (0, 0), (-2, 0x0F), (-1, 0b101), (-1, 0x80)])
def test_a_gap_in_tkeep_is_refused(core, example, beat, keep):
    beats = beats_of(*example.request(Operation.VERIFY))
    beats["keep"][beat] = keep
    assert_failed(core.run(Operation.VERIFY, beats), Status.BAD_KEEP)


def test_a_message_may_end_with_an_empty_beat(core, software, example):
    message = example.message[:16]
    beats = beats_of(example.secret_key, example.randomness, message, b"")
    beats["last"][-2] = 0
    expected = software.sign(example.secret_key, example.randomness, message)
    assert core.run(Operation.SIGN, beats).packets == [expected]


@each_operation
def test_the_next_request_is_left_in_the_stream(core, example, operation):
    outcome = core.run(operation, [*example.request(operation), bytes(24)])
    assert (outcome.status, outcome.unread_beats) == (Status.OK, 3)


def test_an_unknown_operation_is_refused(core, example):
    assert_failed(core.run(3, [example.seed]), Status.BAD_OPERATION)
    assert_works(core, example, Operation.VERIFY)
