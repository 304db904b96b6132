"""Data steers timing and addresses only through the signals that are declared public."""

from dataclasses import replace

import pytest

import model
from netlist import Netlist
from qtesla_hw.design import MessageForm
from qtesla_hw.flow.tools import default_cache
from qtesla_hw.flow.verilog import verilog_of
from qtesla_hw.interface import Operation
from qtesla_hw.params import MlDsa
from software import noise, pack, unpack

TIMING_PORTS = (
    *("ready", "done", "status", "error", "attempts", "s_axis_tready"),
    *("m_axis_tvalid", "m_axis_tkeep", "m_axis_tlast"),
)


@pytest.fixture(scope="session")
def netlist(verilog, tmp_path_factory):
    return Netlist(verilog, tmp_path_factory.mktemp("netlist"))


@pytest.fixture
def public(params):
    return {"verdict", "discarded", "challenge", *["hints"] * isinstance(params, MlDsa)}


def leaks(netlist, public):
    barriers = set().union(*(netlist.wires(f".public_{name}") for name in public))
    reached = netlist.reached_by_data(barriers)
    assert netlist.port("m_axis_tdata") <= reached
    watched = {name: netlist.port(name) for name in TIMING_PORTS} | netlist.memory_controls()
    return sorted(name for name, bits in watched.items() if bits & reached)


def test_no_other_path_leads_from_data_to_timing_or_an_address(netlist, public):
    assert leaks(netlist, public) == []


def test_nor_does_one_in_a_core_with_options(design, public, tmp_path):
    message = MessageForm.CONTEXT if isinstance(design.params, MlDsa) else MessageForm.PLAIN
    design = replace(design, keeps_key=True, message=message)
    assert leaks(Netlist(verilog_of(design, default_cache()), tmp_path), public) == []


def test_the_trace_finds_each_public_signal_when_it_is_not_declared(netlist, public):
    for name in public:
        assert leaks(netlist, public - {name}), name


def rotated_qtesla_key(p, example, places):
    """Multiplying s, e and t by a power of U gives another key with the same a."""

    def turned(data, bits, signed):
        blocks, values = [], unpack(data, bits, signed)
        for start in range(0, len(values), p.ring.block):
            block = values[start : start + p.ring.block]
            blocks += [-x if signed else -x % p.ring.q for x in block[-places:]] + block[:-places]
        return pack(blocks, bits)

    size = (p.k + 1) * p.ring.n * p.secret_bits // 8
    key = turned(example.secret_key[:size], p.secret_bits, True) + example.secret_key[size:][:64]
    t = turned(example.public_key[:-32], p.ring.bits, False)
    return key + model.shake(p.level, t, p.digest_bytes) * p.final


def candidates_of_challenge(p, signature):
    if not isinstance(p, MlDsa):
        return len(model.enc(p, signature[-32:])[1])
    stream, i = model.shake(256, signature[: p.commitment_bytes], 999)[8:], 256 - p.tau
    return next(count for count, j in enumerate(stream) if (i := i + (j <= i)) == 256)


def test_signing_at_the_first_attempt_takes_the_same_time_with_any_secrets(
    core, params, software, example
):
    """The keys share their public matrix, and the challenges discard equally many candidates."""
    cycles, limit, compared = {}, None, 0
    for index in range(1, 250):
        if isinstance(params, MlDsa):
            key = example.secret_key[:32] + software.keygen(noise(index, 32))[1][32:]
        else:
            key = rotated_qtesla_key(params, example, index % 100 + 1)
        request = [key, noise(("y", index), 32), example.message]
        outcome = core.run(Operation.SIGN, request, cycle_limit=limit)
        if outcome.status is None:
            core.reset()
        elif outcome.attempts == 1:
            limit = outcome.cycles + 500
            candidates = candidates_of_challenge(params, *outcome.packets)
            compared += candidates in cycles
            assert cycles.setdefault(candidates, outcome.cycles) == outcome.cycles
            if compared == 3:
                return
    pytest.fail("too few signatures could be compared")
