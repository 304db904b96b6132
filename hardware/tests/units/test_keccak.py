import pytest

import model
from drive import drive, pulse, simulate, until
from qtesla_hw.units.keccak import Sponge
from software import noise, pack, unpack


async def digest(sim, sponge, level, data, domain, words):
    drive(sim, sponge, shake256=level == 256, customised=domain is not None, domain=domain or 0)
    await pulse(sim, sponge.start)
    padded = data + (b"\x1f" if domain is None else b"\x04")
    message = unpack(padded + bytes(-len(padded) % 8), 64)
    for index, word in enumerate(message):
        await until(sim, sponge.absorbed.ready)
        drive(sim, sponge.absorbed, data=word, last=index == len(message) - 1)
        await pulse(sim, sponge.absorbed.valid)
    output, cycles = [], []
    for _ in range(words):
        cycles.append(1 + await until(sim, sponge.squeezed.valid))
        output.append(sim.get(sponge.squeezed.data))
        await pulse(sim, sponge.squeezed.ready)
    return pack(output, 64), cycles


@pytest.mark.parametrize(("level", "rate"), [(128, 168), (256, 136)])
def test_shake_and_cshake(level, rate):
    sponge = Sponge()

    async def bench(sim):
        for length in (0, 7, rate - 8, rate - 1, rate, 2 * rate + 1):
            data = noise(length, length)
            plain, cycles = await digest(sim, sponge, level, data, None, 45)
            assert plain == model.shake(level, data, 360)
            assert sum(cycles[1:][: rate // 8]) == 24
            customised, _ = await digest(sim, sponge, level, data, 0xFE00 + length, 4)
            assert customised == model.cshake(level, data, 0xFE00 + length, 32)

    simulate(bench, sponge)
