"""Results as one HTML page that loads nothing and runs nothing."""

import base64
from html import escape

import pandas as pd
from matplotlib.figure import Figure

from ..escape import plain
from ..result import PUBLISHED, Result, shown
from .files import png

LONGEST_OPEN_TABLE = 30
ALWAYS_OPEN = (PUBLISHED, "kilocycles")
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: #fff;
       max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc; overflow-wrap: anywhere; }
p { max-width: 52rem; overflow-wrap: anywhere; }
nav a { margin-right: 1rem; color: #005a8c; }
img { display: block; max-width: 100%; margin: 1rem 0; }
details { margin: 1rem 0; overflow-x: auto; }
summary { cursor: pointer; font-weight: 600; }
table { border-collapse: collapse; font-size: 14px; }
th, td { padding: .2rem .7rem; text-align: left; vertical-align: top;
         border-bottom: 1px solid #e4e4e4; }
td:first-child { white-space: nowrap; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
"""


def render(title: str, introduction: list[str], sections: dict[str, Result]) -> str:
    links = (f'<a href="#{name}">{name}</a>' for name in sections)
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<meta http-equiv="Content-Security-Policy"'
            " content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">",
            f"<title>{_text(title)}</title><style>{STYLE}</style><h1>{_text(title)}</h1>",
            *map(_paragraph, introduction),
            f"<nav>{' '.join(links)}</nav>",
            *(_section(name, result) for name, result in sections.items()),
            "</html>\n",
        ]
    )


def _text(value: object) -> str:
    return escape(plain(shown(value)))


def _paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def _section(name: str, result: Result) -> str:
    summary = [(key.replace("_", " "), value) for key, value in result.summary.items()]
    tables = {"summary": pd.DataFrame(summary, columns=["quantity", "value"])} if summary else {}
    return "\n".join(
        [
            f'<h2 id="{name}">{_text(result.title)}</h2>',
            *map(_paragraph, result.notes),
            *map(_image, result.figures.values()),
            *(_table(caption, table) for caption, table in (tables | result.tables).items()),
        ]
    )


def _image(figure: Figure) -> str:
    data = base64.b64encode(png(figure)).decode()
    return f'<img alt="{_text(figure.get_suptitle())}" src="data:image/png;base64,{data}">'


def _table(caption: str, table: pd.DataFrame) -> str:
    rows = [list(row.values()) for row in table.to_dict("records")]
    numeric = [all(map(_is_number, column)) for column in zip(*rows, strict=True)]

    def line(tag: str, cells: list[object]) -> str:
        styles = (' class="number"' if is_numeric else "" for is_numeric in numeric)
        pairs = zip(styles, cells, strict=True)
        return (
            f"<tr>{''.join(f'<{tag}{style}>{_text(cell)}</{tag}>' for style, cell in pairs)}</tr>"
        )

    head = line("th", [str(column).replace("_", " ") for column in table.columns])
    body = "\n".join(line("td", row) for row in rows)
    state = " open" if len(rows) <= LONGEST_OPEN_TABLE or caption in ALWAYS_OPEN else ""
    summary = f"<summary>{_text(caption)}: {len(rows)} row{'s' * (len(rows) != 1)}</summary>"
    return f"<details{state}>{summary}<table>{head}\n{body}</table></details>"


def _is_number(value: object) -> bool:
    return value is None or (isinstance(value, int | float) and not isinstance(value, bool))
