"""The samplers and the unpacking, from a stream of words to the memory's write port."""

import random

import pytest
from amaranth.hdl import Signal
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65

import model
from drive import QTESLA, drive, name_of, pulse, simulate
from qtesla_hw.design import POINTS, Design
from qtesla_hw.engines.decoder import Decoder
from qtesla_hw.engines.sequencer import layouts_of
from qtesla_hw.formats import Fields, Sparse
from qtesla_hw.isa import Move, Source
from qtesla_hw.params import named
from qtesla_hw.programs.image import assemble
from qtesla_hw.units.collector import WritePort
from qtesla_hw.units.logic import Wipe, bits_of
from software import noise, pack, unpack

SEED, WIDE_SEED = noise("seed", 32), noise("seed", 64)


@pytest.fixture(params=["baseline", "pipelined"])
def point(request):
    return POINTS[request.param]


def decode(p, point, wanted, data, count=0):
    """Uses the core's own decoding that `wanted` picks. Returns the polynomial and the verdict."""
    image, lanes, wipe, pauses = assemble(Design(p, point)), point.lanes, Wipe(), random.Random(3)
    (index,) = [i for i, each in enumerate(image.decodings) if wanted(each)]
    layout, port = layouts_of(image)[Move], WritePort(p.ring, lanes, 2 * p.ring.n // lanes)
    move = Signal(layout)
    unit = Decoder(p, image.decodings, move, port, wipe)
    words, poly, refusals = unpack(data + bytes(4096), 64), [None] * p.ring.n, []

    async def bench(sim):
        sim.set(wipe.active, 0)
        instruction = Move(Source.SPONGE, count, polys=1, decoding=index)
        sim.set(move.as_value(), bits_of(layout, instruction))
        await pulse(sim, unit.start)
        sim.set(unit.active, 1)
        granted = False
        while sim.get(~unit.idle | unit.flushing):
            drive(sim, unit.words, data=words[0], valid=pauses.random() < 0.8)
            if sim.get(unit.words.moves):
                words.pop(0)
            for lane in range(lanes * sim.get(port.valid) * granted):
                if sim.get(port.lanes) >> lane & 1:
                    poly[sim.get(port.word) * lanes + lane] = sim.get(port.data[lane])
            sim.set(port.granted, granted := pauses.random() < 0.8)
            await sim.tick()
            refusals.append(sim.get(unit.refused))

    simulate(bench, unit)
    return poly, any(refusals)


def fields(**features):
    def wanted(decoding):
        return isinstance(decoding, Fields) and features.items() <= vars(decoding).items()

    return wanted


def residues(p, values):
    return [value % p.ring.q for value in values]


def test_ml_dsas_uniform_sampler(point):
    p, data = named("ML-DSA-44"), model.shake(128, SEED + bytes([1, 2]), 1000)
    expected = ML_DSA_44.R.rejection_sample_ntt_poly(SEED, 2, 1).coeffs
    assert decode(p, point, fields(limit=p.ring.q), data) == (expected, False)


@pytest.mark.parametrize("p", [named("ML-DSA-44"), named("ML-DSA-65")], ids=name_of)
def test_ml_dsas_other_samplers(p, point):
    ring, data = ML_DSA_65.R, model.shake(256, WIDE_SEED + bytes([7, 0]), 1000)
    bounded = ring.rejection_bounded_poly(WIDE_SEED, 7, p.eta)
    mask = ring.sample_mask_polynomial(WIDE_SEED, 7, 0, p.gamma1)
    challenge = ring.sample_in_ball(WIDE_SEED + bytes([7, 0]), p.tau)
    for wanted, expected in (
        (fields(bits=4, discard=True), bounded),
        (fields(offset=p.gamma1), mask),
        (lambda each: each is Sparse.CHALLENGE, challenge),
    ):
        assert decode(p, point, wanted, data) == (residues(p, expected.coeffs), False)


def test_qteslas_uniform_sampler_discards_from_q_up(point):
    p, generator = QTESLA[0], random.Random(4)
    q = p.ring.q
    words = [q, q - 1, 1 << 23, *[q + 1] * 20, *generator.sample(range(1 << 24), 1300)]
    kept = [word % (1 << 23) for word in words if word % (1 << 23) < q]
    assert decode(p, point, fields(limit=q, discard=True), pack(words, 24)) == (kept[:512], False)


def test_qteslas_mask_sampler_discards_one_value(point):
    p, generator = QTESLA[0], random.Random(5)
    bound = (1 << p.b) - 1
    words = [0, 2 * bound, 2 * bound + 1, (1 << 24) - 1, *generator.sample(range(1 << 24), 540)]
    kept = [y for word in words if (y := word % (2 * bound + 2) - bound) <= bound]
    expected = (residues(p, kept[:512]), False)
    assert decode(p, point, fields(offset=-bound), pack(words, 24)) == expected


@pytest.mark.parametrize("p", QTESLA[:2], ids=name_of)
def test_qteslas_challenge(p, point):
    c, triples = model.enc(p, SEED)
    data = b"".join([triples[0], *triples]) + bytes(200)
    assert decode(p, point, lambda each: each is Sparse.CHALLENGE, data) == (residues(p, c), False)


@pytest.mark.parametrize("last", [0, 1], ids=["q - 1", "q"])
def test_unpacking_refuses_a_coefficient_of_t_from_q_up(point, last):
    p = QTESLA[0]
    q = p.ring.q
    t = [*random.Random(6).sample(range(q), 511), q - 1 + last]
    poly, refused = decode(p, point, fields(limit=q, discard=False), pack(t, 23))
    assert (poly[:-1], refused) == (t[:-1], bool(last))


@pytest.mark.parametrize("extra", [0, 1])
def test_one_hint_too_many_is_refused_in_time_at_the_last_coefficient(point, extra):
    p = named("ML-DSA-44")
    flags = bytes([1] * (p.omega + extra)).rjust(p.ring.n, b"\0")
    assert decode(p, point, lambda each: each is Sparse.HINT_FLAGS, flags, p.ring.n)[1] == extra
