import pytest
from amaranth.hdl import Module, Signal

from qtesla_hw.flow.routing import Shell, place_and_route
from qtesla_hw.flow.verilog import convert


def adder(bits, cache):
    """It has no register, so its only paths between registers are those of the shell."""
    m, clock, x, y = Module(), Signal(name="clk"), Signal(bits, name="x"), Signal(bits, name="y")
    m.d.comb += y.eq(x + x.rotate_left(1))
    return place_and_route(
        convert(m, "adder", [clock, x, y]), Shell("adder", [clock, x], [y]), 1, cache
    )


def test_the_clock_is_that_of_the_longest_path_through_the_ports(tmp_path, capsys):
    short, long = adder(8, tmp_path), adder(96, tmp_path)
    assert (short.cells["flip_flops"], long.cells["flip_flops"]) == (16, 192)
    assert 50 < long.mhz < short.mhz
    assert long.mhz == pytest.approx(1000 / (long.logic_ns + long.wire_ns), rel=0.05)
    assert len(long.critical_path) >= 2
    assert "Routing" in capsys.readouterr().err
    assert (adder(96, tmp_path), capsys.readouterr().err) == (long, "")
