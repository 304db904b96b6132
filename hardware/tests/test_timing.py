"""Data steers timing and addresses only through the signals that are declared public."""

import pytest

from netlist import Netlist
from qtesla_hw.params import MlDsa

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


def test_the_trace_finds_each_public_signal_when_it_is_not_declared(netlist, public):
    for name in public:
        assert leaks(netlist, public - {name}), name
