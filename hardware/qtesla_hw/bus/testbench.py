"""The wrapper's testbench. Its vectors come from the simulated core, which the tests hold equal
to the software, so it checks a user's tools and netlist."""

from itertools import count
from pathlib import Path

from ..design import Design
from ..flow.build import build
from ..flow.simulator import Outcome, Simulator
from ..flow.verilog import verilog_of
from ..interface import Operation
from .files import filled
from .registers import FLAGS, REGISTERS, RESULT, WORD_BYTES

SEED, MESSAGE = bytes(range(32)), b"A testbench signs this."
WORDS_A_LINE = 8
# More than the bench spends on the bus for a word, each time that it moves.
CYCLES_A_WORD = 100


def testbench(design: Design, cache: Path) -> str:
    message = b"\x00\x03ctx" * design.has_context + MESSAGE
    with Simulator(build(verilog_of(design, cache), cache)) as core:
        keys = core.keygen(SEED)
        randomness, signed = _quick_signature(core, keys.packets[1], message)
    packets = {"SEED": SEED, "RANDOMNESS": randomness, "MESSAGE": message}
    packets |= zip(("PUBLIC_KEY", "SECRET_KEY"), keys.packets, strict=True)
    packets["SIGNATURE"] = signed.packets[0]

    words: list[int] = []
    numbers = {operation.name: operation.value for operation in Operation}
    for name, packet in packets.items():
        numbers |= {name: len(words), f"{name}_BYTES": len(packet)}
        starts = range(0, len(packet), WORD_BYTES)
        words += [int.from_bytes(packet[at : at + WORD_BYTES], "little") for at in starts]
    most_cycles = 8 * (keys.cycles + signed.cycles) + CYCLES_A_WORD * len(words)
    numbers |= {"WORDS": len(words), "MOST_CYCLES": most_cycles, "RESULT_SHIFT": RESULT.shift}
    numbers |= {flag.name: flag.mask for flag in FLAGS}

    constants = [f"    localparam integer {name} = {value};" for name, value in numbers.items()]
    constants += [f"    localparam [11:0] {each.name} = 12'h{each.offset:x};" for each in REGISTERS]
    assignments = [f"vectors[{at}] = 32'h{word:08x};" for at, word in enumerate(words)]
    lines = (assignments[at : at + WORDS_A_LINE] for at in range(0, len(words), WORDS_A_LINE))
    vectors = "\n".join(f"        {' '.join(line)}" for line in lines)
    template = Path(__file__).with_name("testbench.v")
    return filled(template, design, constants="\n".join(constants), vectors=vectors)


def _quick_signature(core: Simulator, secret_key: bytes, message: bytes) -> tuple[bytes, Outcome]:
    """One of at most two attempts, since a simulator of plain Verilog is slow."""
    tries = (index.to_bytes(32, "little") for index in count())
    outcomes = ((each, core.sign(secret_key, each, message)) for each in tries)
    return next(pair for pair in outcomes if pair[1].error or pair[1].attempts <= 2)
