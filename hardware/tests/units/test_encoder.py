"""Rounding and packing, from the memory's read port to a stream of words."""

import random

import pytest
from amaranth.hdl import Module
from dilithium_py.ml_dsa import ML_DSA_44

import model
from drive import QTESLA, drive, name_of, pulse, simulate
from qtesla_hw.design import POINTS, Design
from qtesla_hw.params import named
from qtesla_hw.programs.image import assemble
from qtesla_hw.units.encoder import READ_LATENCY, Encoder, ReadPort
from qtesla_hw.units.gearbox import Merger
from software import pack

each_point = pytest.mark.parametrize(
    "point", [POINTS["baseline"], POINTS["pipelined"]], ids=name_of
)


def encode(p, point, values, **features):
    """Uses the core's own encoding that has these features."""
    encodings, lanes, pauses = assemble(Design(p, point)).encodings, point.lanes, random.Random(7)
    (mode,) = [i for i, each in enumerate(encodings) if features.items() <= vars(each).items()]
    port = ReadPort(p.ring, lanes, len(values) // lanes)
    encoder, glue, output = Encoder(p.ring.q, encodings, port), Module(), bytearray()
    merger = Merger(encoder.grain)
    glue.d.comb += merger.pieces.take(encoder.pieces)

    async def bench(sim):
        drive(sim, encoder, mode=mode, end=len(values) // lanes)
        await pulse(sim, encoder.start)
        asked = [None] * (READ_LATENCY - 1)
        for _ in range(10 * len(values)):
            sim.set(merger.words.ready, pauses.random() < 0.7)
            sim.set(port.granted, granted := pauses.random() < 0.7)
            if sim.get(merger.words.moves):
                output.extend(pack([sim.get(merger.words.data)], 64)[: sim.get(merger.words.size)])
                if sim.get(merger.words.last):
                    return
            asked.append(sim.get(port.word) * lanes if granted else None)
            await sim.tick()
            first = asked.pop(0)
            for lane, value in zip(port.data, values[first:], strict=False):
                sim.set(lane, 0 if first is None else value % p.ring.q)

    simulate(bench, encoder, merger, glue)
    return output


def spread(low, high, count=256):
    return [low, high, *random.Random(high).choices(range(low, high + 1), k=count - 2)]


@each_point
@pytest.mark.parametrize("p", QTESLA, ids=name_of)
def test_qteslas_encodings(p, point):
    q, half = p.ring.q, 1 << (p.d - 1)
    t, s, z = spread(0, q - 1, 72), spread(-127, 127, 72), spread(-p.z_bound, p.z_bound, 72)
    assert encode(p, point, t, centred=False) == pack(t, p.ring.bits)
    assert encode(p, point, s, bits=p.secret_bits, shift=0) == pack(s, p.secret_bits)
    assert encode(p, point, z, bits=p.b + 1, centred=True) == pack(z, p.b + 1)
    w = [sign * x + step for x in (half, q // 2) for sign in (1, -1) for step in (0, 1)] + t
    assert encode(p, point, w, shift=p.d) == pack([model.high(p, x) for x in w], 8)


@each_point
def test_ml_dsas_encodings(point):
    p, ring = named("ML-DSA-44"), ML_DSA_44.R
    s, z, w1 = spread(-p.eta, p.eta), spread(1 - p.gamma1, p.gamma1), spread(0, 43)
    t = [4095, 4096, 4097, 8191, 8192, *spread(0, p.ring.q - 1, 251)]
    t1, t0 = ring(t).power_2_round(p.d)
    assert encode(p, point, t, bits=10) == t1.bit_pack_t1()
    assert encode(p, point, t, bits=13) == t0.bit_pack_t0()
    assert encode(p, point, s, bits=3) == ring(s).bit_pack_s(p.eta)
    assert encode(p, point, z, bits=18) == ring(z).bit_pack_z(p.gamma1)
    assert encode(p, point, w1, bits=6) == ring(w1).bit_pack_w(p.gamma2)
