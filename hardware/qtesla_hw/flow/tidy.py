"""Rewrites that keep a design's meaning, for the sake of linters and simulators."""

import re

_OPERATOR = re.compile(r"^  cell \$(add|sub|shl|eq|ne|lt|le|gt|ge) .*?^  end\n", re.M | re.S)
# A RAM is wiped before use, and the tools spend long on thousands of initial zeros.
_ZEROED_MEMORY = re.compile(r"  initial begin\n(?:    \S+ ?\[\d+\] = \d+'h0+;\n)+  end\n")
_EMPTY_WIRE = re.compile(r"^  wire \[-1:0\] .*\n", re.M)
# Sign extension comes out bit by bit, and Verilator would compute it so.
_REPEATED_BIT = re.compile(r"(?<=\{ )([^\s,{}]+ ?(?:\[\d+\])?)((?:, \1(?=,| \})){2,})")


def tidy_rtlil(text: str) -> str:
    return _OPERATOR.sub(_with_full_operands, text)


def _with_full_operands(match: re.Match[str]) -> str:
    """Amaranth leaves the extension of an operand to Verilog's rules, and linters object.

    They also object to a comparison that every value passes, or none.
    """
    kind, cell, before = match[1], match[0], ""
    numbers = {name: int(value) for name, value in re.findall(r"parameter \\(\w+) (\d+)", cell)}
    is_arithmetic = kind in ("add", "sub", "shl")
    width = numbers["Y_WIDTH"] if is_arithmetic else max(numbers["A_WIDTH"], numbers["B_WIDTH"], 1)
    ones = f"connect \\B {width}'{'1' * width}\n"
    if kind in ("gt", "le") and ones in cell and not numbers["B_SIGNED"]:
        (result,) = re.findall(r"connect \\Y (.*)", cell)
        return f"  connect {result} 1'{int(kind == 'le')}\n"
    for port in "A" if kind == "shl" else "AB":
        own = numbers[f"{port}_WIDTH"]
        if own < width:
            (operand,) = re.findall(rf"connect \\{port} (.*)", cell)
            top = "1'0"
            if own and numbers[f"{port}_SIGNED"]:
                wire = f"{cell.split()[2]}{port}"
                before += f"  wire width {own} {wire}\n  connect {wire} {operand}\n"
                top = f"{wire} [{own - 1}]"
            widened = f"connect \\{port} {{ {' '.join([top] * (width - own))} {operand} }}"
            cell = cell.replace(f"connect \\{port} {operand}", widened)
            cell = cell.replace(f"\\{port}_WIDTH {own}\n", f"\\{port}_WIDTH {width}\n")
    return before + cell


def tidy_verilog(text: str) -> str:
    text = _EMPTY_WIRE.sub("", _ZEROED_MEMORY.sub("", text))
    return _with_defaults(_REPEATED_BIT.sub(_replicated, text))


def _replicated(match: re.Match[str]) -> str:
    return f"{{{match[2].count(',') + 1}{{{match[1]}}}}}"


def _with_defaults(text: str) -> str:
    """Each value is assigned before its `case`, so an empty default changes nothing."""
    lines, has_default = [], []
    for line in text.splitlines(keepends=True):
        words = line.strip()
        if words.startswith("casez"):
            has_default.append(False)
        elif words.startswith("default"):
            has_default[-1] = True
        elif words == "endcase" and not has_default.pop():
            lines.append(line.replace("endcase", "  default: ;"))
        lines.append(line)
    return "".join(lines)
