from dataclasses import replace

from qtesla_hw.design import BASELINE, Design
from qtesla_hw.flow.build import build
from qtesla_hw.flow.simulator import Simulator
from qtesla_hw.flow.tools import default_cache
from qtesla_hw.flow.verilog import verilog_of
from qtesla_hw.interface import Status
from qtesla_hw.params import named


def test_a_loop_ends_with_an_error_before_it_would_repeat_a_nonce():
    """No seed of a real set gets there, so this set has a bound that nothing meets."""
    design, cache = Design(replace(named("qTESLA-I"), l_e=1), BASELINE), default_cache()
    with Simulator(build(verilog_of(design, cache), cache)) as core:
        outcome = core.keygen(bytes(32))
    assert (outcome.status, outcome.error) == (Status.EXHAUSTED, True)
    assert (outcome.attempts, outcome.packets) == (256, [])
