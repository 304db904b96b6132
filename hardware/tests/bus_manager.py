"""cocotb tests of the wrapper, with cocotbext-axi as the manager. test_bus.py runs them."""

import json
import os
import random
from hashlib import sha256
from itertools import count

import cocotb
from cocotb.clock import Clock
from cocotb.handle import ValueObjectBase
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp

from qtesla_hw.bus import registers as r
from qtesla_hw.interface import Operation, Status
from software import Example

LIMIT = {"timeout_time": 10_000_000, "timeout_unit": "step"}


def example():
    fields = json.loads(os.environ["EXAMPLE"])
    return Example(**{name: bytes.fromhex(value) for name, value in fields.items()})


class Manager:
    def __init__(self, dut):
        self.dut, self.random = dut, random.Random(1)
        Clock(dut.aclk, 2, "step").start(start_high=False)
        bus = AxiLiteBus.from_prefix(dut, "s_axi")
        self.axi = axi = AxiLiteMaster(bus, dut.aclk, dut.aresetn, reset_active_level=False)
        writing, reading = axi.write_if, axi.read_if
        channels = (writing.aw_channel, writing.w_channel, writing.b_channel)
        for channel in (*channels, reading.ar_channel, reading.r_channel):
            channel.set_pause_generator(self.random.random() < 0.3 for _ in count())

    async def reset(self):
        self.dut.aresetn.value = 0
        await RisingEdge(self.dut.aclk)
        self.dut.aresetn.value = 1
        await self.wait(r.READY)

    async def write(self, offset, value, response=AxiResp.OKAY, size=4):
        assert (await self.axi.write(offset, value.to_bytes(size, "little"))).resp == response

    async def read(self, offset, response=AxiResp.OKAY):
        reply = await self.axi.read(offset, 4)
        assert reply.resp == response
        return int.from_bytes(reply.data, "little")

    async def wait(self, flag):
        while not (status := await self.read(r.STATUS.offset)) & flag.mask:
            assert flag in (r.READY, r.DONE) or not status & r.DONE.mask
        return status

    async def sleep_until(self, flag):
        await self.write(r.IRQ_ENABLE.offset, flag.mask)
        await ClockCycles(self.dut.aclk, 2)
        if not self.dut.irq.value:
            await RisingEdge(self.dut.irq)
        await self.write(r.IRQ_ENABLE.offset, 0)
        await ClockCycles(self.dut.aclk, 2)
        assert not self.dut.irq.value

    def somewhere_in_data(self):
        return r.DATA.offset + 4 * self.random.randrange(r.DATA.words)

    async def begin(self, operation, *packets):
        await self.sleep_until(r.READY)
        await self.write(r.START.offset, operation)
        for packet in packets:
            await self.wait(r.WANTS_LENGTH)
            await self.write(r.LENGTH.offset, len(packet))
            for at in range(0, len(packet), 4):
                await self.wait(r.CAN_WRITE)
                word = int.from_bytes(packet[at : at + 4].ljust(4, b"\xa5"), "little")
                await self.write(self.somewhere_in_data(), word)

    async def expect(self, *packets):
        for packet in packets:
            await self.sleep_until(r.CAN_READ)
            for at in range(0, len(packet), 4):
                await self.wait(r.CAN_READ)
                word = await self.read(self.somewhere_in_data())
                assert word == int.from_bytes(packet[at : at + 4], "little")

    async def result(self):
        await self.sleep_until(r.DONE)
        return (await self.wait(r.DONE) & r.RESULT.mask) >> r.RESULT.shift

    def held(self):
        """Every register of the wrapper that data passes through."""
        return int(self.dut.core.s_axis_tdata.value), int(self.dut.s_axi_rdata.value)

    async def settled(self):
        """Every signal of the wrapper, after a read that leaves the bus as it always does."""
        await self.write(r.IRQ_ENABLE.offset, 0)
        await self.read(r.STATUS.offset)
        await ClockCycles(self.dut.aclk, 4)
        signals = (each for each in self.dut if isinstance(each, ValueObjectBase))
        return {each._name: str(each.value) for each in signals if not each._name.endswith("ready")}


@cocotb.test(**LIMIT)
async def each_operation_gives_the_software_s_bytes(dut):
    manager, known = Manager(dut), example()
    await manager.reset()
    for operation in Operation:
        await manager.begin(operation, *known.request(operation))
        await manager.expect(*known.reply(operation))
        assert await manager.result() == Status.OK
        await ClockCycles(dut.aclk, 2)
        assert manager.held() == (0, 0)
    await manager.begin(Operation.VERIFY, known.public_key, known.signature, b"")
    assert await manager.result() == Status.INVALID


@cocotb.test(**LIMIT)
async def a_wrong_access_is_refused_and_changes_nothing(dut):
    manager, known, refused = Manager(dut), example(), AxiResp.SLVERR
    await manager.reset()
    for offset, value in [(r.DATA.offset, 1), (r.LENGTH.offset, 4), (r.START.offset, 3)]:
        await manager.write(offset, value, refused)
    for offset in (r.STATUS.offset, r.IDENTITY.offset, 0x18, 0x3FC, 0x800, 0xFFC):
        await manager.write(offset, 0, refused)
    await manager.write(r.START.offset, 0, refused, size=2)
    assert await manager.read(r.STATUS.offset) == r.READY.mask

    await manager.begin(Operation.KEYGEN)
    await manager.write(r.START.offset, 0, refused)
    await manager.write(r.DATA.offset, 1, refused)
    await manager.write(r.LENGTH.offset, 32)
    await manager.write(r.LENGTH.offset, 32, refused)
    for at in range(0, 32, 4):
        await manager.wait(r.CAN_WRITE)
        await manager.write(r.DATA.offset, int.from_bytes(known.seed[at : at + 4], "little"))
    await manager.sleep_until(r.CAN_READ)
    await manager.write(r.DATA.offset, 1, refused)
    await manager.write(r.LENGTH.offset, 4, refused)
    await manager.expect(known.public_key[:64])

    await manager.write(r.ABORT.offset, 0)
    await manager.begin(Operation.KEYGEN, known.seed[:9])
    assert await manager.result() == Status.SHORT_PACKET
    assert manager.held()[0] == 0


@cocotb.test(**LIMIT)
async def a_secret_is_never_read_back_and_either_reset_clears_it(dut):
    manager, secret = Manager(dut), 0xC0DEFACE
    await manager.reset()
    for give_up in (manager.reset, lambda: manager.write(r.ABORT.offset, 0)):
        await manager.begin(Operation.KEYGEN)
        await manager.write(r.LENGTH.offset, 32)
        await manager.write(r.DATA.offset, secret)
        assert manager.held()[0] == secret
        readable = {r.STATUS.offset: r.CAN_WRITE.mask, r.IRQ_ENABLE.offset: 0}
        readable[r.IDENTITY.offset] = int.from_bytes(sha256(dut._name.encode()).digest()[:4])
        for offset in range(0, 1 << r.ADDRESS_BITS, 4):
            response = AxiResp.OKAY if offset in readable else AxiResp.SLVERR
            assert await manager.read(offset, response) == readable.get(offset, 0)
        await give_up()
        assert await manager.wait(r.READY) == r.READY.mask
        assert manager.held()[0] == 0
    await manager.begin(Operation.KEYGEN, example().seed)
    await manager.expect(example().public_key[:64])


@cocotb.test(**LIMIT)
async def a_reset_of_one_cycle_at_any_time_leaves_the_wrapper_blank(dut):
    manager, known = Manager(dut), example()

    async def keygen():
        await manager.begin(Operation.KEYGEN, known.seed)
        await manager.expect(known.public_key)

    await manager.reset()
    blank = await manager.settled()
    assert {"_bytes_left", "_running", "s_axi_rdata"} <= blank.keys()
    for cut in [*range(20, 60), *range(60, 180, 17), 4000, 4101]:
        task = cocotb.start_soon(keygen())
        await ClockCycles(dut.aclk, cut)
        task.cancel()
        await manager.reset()
        assert await manager.settled() == blank, cut
    await keygen()
