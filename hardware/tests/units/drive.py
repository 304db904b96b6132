"""Runs one unit in Amaranth's own simulator."""

from amaranth.hdl import ClockDomain, Module
from amaranth.sim import Simulator

from qtesla_hw.params import SETS, MlDsa, Qtesla

QTESLA = [params for params in SETS if isinstance(params, Qtesla)]
ML_DSA = [params for params in SETS if isinstance(params, MlDsa)]


def name_of(value):
    return getattr(value, "name", None)


def simulate(bench, *units):
    top = Module()
    top.domains.sync = ClockDomain()
    top.submodules += units
    simulator = Simulator(top)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()


def drive(sim, unit, **values):
    for name, value in values.items():
        sim.set(getattr(unit, name), value)


async def pulse(sim, signal):
    sim.set(signal, 1)
    await sim.tick()
    sim.set(signal, 0)


async def until(sim, condition, limit=20_000):
    """Returns the cycles that it took."""
    for cycles in range(limit):
        if sim.get(condition):
            return cycles
        await sim.tick()
    raise AssertionError("the unit hangs")


def through_pipeline(unit, latency, inputs, outputs, **fixed):
    """Feeds a dictionary of inputs each cycle, and returns a tuple of outputs for each."""
    results = []

    async def bench(sim):
        drive(sim, unit, **fixed)
        for values in [*inputs, *[{}] * latency]:
            results.append(tuple(sim.get(getattr(unit, name)) for name in outputs))
            drive(sim, unit, **values)
            await sim.tick()

    simulate(bench, unit)
    return results[latency:]
