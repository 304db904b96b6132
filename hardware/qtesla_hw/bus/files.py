"""A wrapper's Verilog, header, driver, page and FuseSoC file, all from `registers.py`."""

from importlib.metadata import version
from pathlib import Path
from string import Template

from ..design import Design, MessageForm
from ..flow.verilog import convert
from ..interface import MEANINGS, VERIFY_AGAIN, Operation
from .registers import LITE, STATUS, STREAM, WORD_BYTES, Bus, Field, Register
from .wrapper import Wrapper

HERE = Path(__file__).parent


class _Template(Template):
    delimiter = "@@"  # C, Markdown and Verilog all use the other marks.


def filled(template: Path, design: Design, bus: Bus, **values: object) -> str:
    names = {"core": design.name, "CORE": design.name.upper(), "wrapper": bus.wrapper_name(design)}
    return _Template(template.read_text("utf-8")).substitute(names, **values)


def wrapper_verilog(design: Design, bus: Bus = LITE) -> str:
    wrapper = Wrapper(design, bus)
    return convert(wrapper, bus.wrapper_name(design), [*wrapper.inputs, *wrapper.outputs])


def driver(design: Design, bus: Bus = LITE) -> dict[str, str]:
    """The header and the source, by their names."""
    constants = _constants(design, bus)
    return {
        f"{design.name}.h": filled(HERE / "driver.h", design, bus, constants=constants),
        f"{design.name}.c": filled(HERE / "driver.c", design, bus),
    }


def _constants(design: Design, bus: Bus) -> str:
    p = design.params
    rows: list[tuple[str, object, str]] = [
        ("PUBLIC_KEY_BYTES", p.public_key_bytes, ""),
        ("SECRET_KEY_BYTES", p.secret_key_bytes, ""),
        ("SIGNATURE_BYTES", p.signature_bytes, ""),
        ("VERIFIES_ONLY", int(design.verifies_only), ""),
        ("KEEPS_KEY", int(design.keeps_key), ""),
        ("HAS_CONTEXT", int(design.message is MessageForm.CONTEXT), ""),
        ("TAKES_MU", int(design.message is MessageForm.MU), "a message is then the 64 bytes of mu"),
        ("HAS_STREAMS", int(bus is STREAM), ""),
        ("OWN_IDENTITY", f"{bus.identity(design):#010x}u", ""),
        *((f"OPERATION_{each.name}", each.value, "") for each in Operation),
        ("OPERATION_VERIFY_AGAIN", VERIFY_AGAIN, "only with KEEPS_KEY"),
        *((f"RESULT_{code.name}", code.value, text) for code, text in MEANINGS.items()),
        *((each.name, f"{each.offset:#05x}u", each.meaning) for each in bus.registers),
    ]
    for field in bus.fields:
        name = f"{STATUS.name}_{field.name}"
        rows.append((name, f"{field.mask:#010x}u", field.meaning))
        rows += [(f"{name}_SHIFT", field.shift, "")] * (field.bits > 1)
    return "\n".join(
        f"#define {design.name.upper()}_{name} {value}" + f" /* {text} */" * bool(text)
        for name, value, text in rows
    )


def fusesoc_core(design: Design, bus: Bus) -> str:
    return filled(HERE / "fusesoc.yaml", design, bus, version=version("qtesla-hw"))


def page(design: Design, bus: Bus) -> str:
    registers = (f"| {_offsets(x)} | {x.name} | {x.access} | {x.meaning} |" for x in bus.registers)
    fields = (f"| {_bits(field)} | {field.name} | {field.meaning} |" for field in bus.fields)
    return filled(
        HERE / "registers.md",
        design,
        bus,
        registers="\n".join(registers),
        fields="\n".join(fields),
        identity=f"{bus.identity(design):#010x}",
        operation=filled(HERE / f"{bus.name}.md", design, bus),
    )


def _offsets(register: Register) -> str:
    last = register.offset + WORD_BYTES * (register.words - 1)
    return " to ".join(f"{each:#05x}" for each in sorted({register.offset, last}))


def _bits(field: Field) -> str:
    return ":".join(map(str, sorted({field.shift, field.shift + field.bits - 1}, reverse=True)))
