"""`qtesla-hw route`: the clock, the cells and the critical path of a routed core."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from ..design import Design
from ..engines.core import Ports
from ..flow.routing import DEVICE, Shell, place_and_route
from ..flow.verilog import verilog_of


def route(design: Design, seed: int, as_json: bool, cache: Path) -> int:
    print(f"this takes ten minutes or more, unless it is already in {cache}", file=sys.stderr)
    ports = Ports()
    shell = Shell(design.name, ports.inputs, ports.outputs)
    routed = place_and_route(verilog_of(design, cache), shell, seed, cache)
    if as_json:
        about = {"params": design.params.name, "point": design.point.name}
        about["core"] = design.name
        print(json.dumps(about | {"device": DEVICE, "seed": seed} | asdict(routed), indent=2))
        return 0
    print(f"{design.name} on an {DEVICE}, seed {seed}: {routed.mhz} MHz")
    print(", ".join(f"{count} {name.replace('_', ' ')}" for name, count in routed.cells.items()))
    print(f"critical path: {routed.logic_ns} ns in cells and {routed.wire_ns} ns in wires, through")
    print(*(f"  {net}" for net in routed.critical_path), sep="\n")
    return 0
