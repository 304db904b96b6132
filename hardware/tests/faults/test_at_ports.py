"""No single flip makes a core that only verifies accept a forgery. Some do fool a whole core."""

import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from campaign import AtPorts, Ending

from forgeries import forgeries
from netlist import Netlist
from qtesla_hw.design import PIPELINED, Design
from qtesla_hw.interface import Operation
from qtesla_hw.params import named
from software import Example, software_for

pytestmark = [pytest.mark.faults, pytest.mark.parametrize("name", ["ML-DSA-65", "qTESLA-p-I"])]

# For each kind of forgery. A flag decides more than a bit of a counter does, so it gets more flips,
# and some more in the last cycles, which have the verdict.
FLIPS_OF_A_FLAG, FLIPS_OF_DATA = 8, 1500
WIDEST_FLAG, LAST_CYCLES = 3, 48


def split(core, folder):
    """Into control and data. Data is what the input reaches, unless it is as narrow as a flag."""
    netlist = Netlist(core.verilog, folder)
    reached = netlist.reached_by_data(netlist.wires(".public_"))
    listed = (netlist.wire(store.name) for store in core.stores if store.rows == 1)
    assert netlist.flip_flops() <= set().union(*listed)

    def is_data(store):
        return store.rows > 1 or (store.width > WIDEST_FLAG and netlist.wire(store.name) & reached)

    return [x for x in core.stores if not is_data(x)], [x for x in core.stores if is_data(x)]


def flips_for(control, data, seed, cycles):
    rng, flips = random.Random(seed), []
    for store in control:
        for bit in range(store.width):
            times = [rng.randrange(cycles)]
            if store.width <= WIDEST_FLAG:
                times = rng.sample(range(cycles), FLIPS_OF_A_FLAG)
                times += rng.sample(range(cycles)[-LAST_CYCLES:], FLIPS_OF_A_FLAG // 2)
            flips += [(store.index, bit, cycle) for cycle in times]
    for store in rng.choices(data, k=FLIPS_OF_DATA):
        flips.append((store.index, rng.randrange(store.width * store.rows), rng.randrange(cycles)))
    return flips


def fooling_stores(design, folder):
    """Prints the counts, and returns the stores that gave "valid" under each kind of forgery."""
    core, software = AtPorts(design), software_for(design.params)
    valid = Example.made_by(software, 1).request(Operation.VERIFY)
    control, data = split(core, folder)
    requests = forgeries(design.params, software)

    def run(kind):
        return core.endings(valid, requests[kind], partial(flips_for, control, data, kind))

    counts, fooling = Counter(), {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for kind, (flips, endings) in zip(requests, pool.map(run, requests), strict=True):
            counts.update(Ending(each).name for each in endings)
            fooling[kind] = {core.stores[at].name for at in flips["store"][endings == Ending.VALID]}
    bits = sum(store.width for store in control)
    print(f"\n{design.name}: {bits} bits of control, {counts.total()} trials, {dict(counts)}")
    assert {"OTHER_STATUS", "STALLED"} <= counts.keys(), "the flips changed nothing"
    return fooling


def test_a_verifier_is_never_fooled(name, tmp_path):
    fooling = fooling_stores(Design(named(name), PIPELINED, verifies_only=True), tmp_path)
    assert fooling == {kind: set() for kind in fooling}


def test_a_whole_core_is_fooled_with_each_kind_of_forgery(name, tmp_path):
    fooling = fooling_stores(Design(named(name), PIPELINED), tmp_path)
    print(*(f"{kind}: {' '.join(sorted(names))}" for kind, names in fooling.items()), sep="\n")
    assert all("status" in names for names in fooling.values())
    assert "arithmetic.out_of_bounds" in fooling["z past its bound"]
