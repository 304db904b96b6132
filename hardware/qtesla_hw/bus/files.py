"""The wrapper's Verilog, header, driver and page, all from `registers.py`."""

from pathlib import Path
from string import Template

from ..design import Design
from ..flow.verilog import convert
from ..interface import MEANINGS, VERIFY_AGAIN, Operation
from .registers import REGISTERS, WORD_BYTES, Field, Register
from .wrapper import Wrapper


class _Template(Template):
    delimiter = "@@"  # C, Markdown and Verilog all use the other marks.


def filled(template: Path, design: Design, **values: object) -> str:
    names = {"core": design.name, "CORE": design.name.upper(), "wrapper": wrapper_name(design)}
    return _Template(template.read_text("utf-8")).substitute(names, **values)


def wrapper_name(design: Design) -> str:
    return f"{design.name}_axi_lite"


def wrapper_verilog(design: Design) -> str:
    wrapper = Wrapper(design)
    return convert(wrapper, wrapper_name(design), [*wrapper.inputs, *wrapper.outputs])


def driver(design: Design) -> dict[str, str]:
    """The header and the source, by their names."""
    here = Path(__file__).parent
    return {
        f"{design.name}.h": filled(here / "driver.h", design, constants=_constants(design)),
        f"{design.name}.c": filled(here / "driver.c", design),
    }


def _constants(design: Design) -> str:
    p = design.params
    rows: list[tuple[str, object, str]] = [
        ("PUBLIC_KEY_BYTES", p.public_key_bytes, ""),
        ("SECRET_KEY_BYTES", p.secret_key_bytes, ""),
        ("SIGNATURE_BYTES", p.signature_bytes, ""),
        ("KEEPS_KEY", int(design.keeps_key), ""),
        ("HAS_CONTEXT", int(design.has_context), ""),
        *((f"OPERATION_{each.name}", each.value, "") for each in Operation),
        ("OPERATION_VERIFY_AGAIN", VERIFY_AGAIN, "only with KEEPS_KEY"),
        *((f"RESULT_{code.name}", code.value, text) for code, text in MEANINGS.items()),
    ]
    for register in REGISTERS:
        rows.append((register.name, f"{register.offset:#05x}u", register.meaning))
        for field in register.fields:
            name = f"{register.name}_{field.name}"
            rows.append((name, f"{field.mask:#010x}u", field.meaning))
            rows += [(f"{name}_SHIFT", field.shift, "")] * (field.bits > 1)
    return "\n".join(
        f"#define {design.name.upper()}_{name} {value}" + f" /* {text} */" * bool(text)
        for name, value, text in rows
    )


def page(design: Design) -> str:
    registers = (f"| {_offsets(x)} | {x.name} | {x.access} | {x.meaning} |" for x in REGISTERS)
    fields = (
        f"| {register.name} | {_bits(field)} | {field.name} | {field.meaning} |"
        for register in REGISTERS
        for field in register.fields
    )
    tables = {"registers": "\n".join(registers), "fields": "\n".join(fields)}
    return filled(Path(__file__).with_name("registers.md"), design, **tables)


def _offsets(register: Register) -> str:
    last = register.offset + WORD_BYTES * (register.words - 1)
    return " to ".join(f"{each:#05x}" for each in sorted({register.offset, last}))


def _bits(field: Field) -> str:
    return ":".join(map(str, sorted({field.shift, field.shift + field.bits - 1}, reverse=True)))
