"""Traces which bits of a core the input data can reach, in any number of cycles."""

import json
from collections import defaultdict

from qtesla_hw.flow.synthesis import yosys

SCRIPT = (
    "read_verilog core.v; hierarchy -auto-top; proc; setattr -unset keep_hierarchy; flatten; "
    "write_json netlist.json"
)
BITWISE = {"$not", "$and", "$or", "$xor", "$pos"}


class Netlist:
    def __init__(self, verilog, folder):
        (folder / "core.v").write_text(verilog)
        yosys(SCRIPT, folder)
        (self.module,) = json.loads((folder / "netlist.json").read_text())["modules"].values()
        self.feeds = defaultdict(list)
        for name, cell in self.module["cells"].items():
            for source, target in edges(name, cell):
                self.feeds[source].append(target)

    def port(self, name):
        return set(self.module["ports"][name]["bits"])

    def wire(self, name):
        return set(self.module["netnames"][name]["bits"])

    def wires(self, part):
        nets = self.module["netnames"]
        return {bit for name in nets if part in name for bit in nets[name]["bits"]}

    def flip_flops(self):
        """Those of the source. Yosys adds unused ones, with hidden names, for a memory's writes."""
        cells, nets = self.module["cells"].values(), self.module["netnames"].values()
        bits = {bit for cell in cells if "dff" in cell["type"] for bit in cell["connections"]["Q"]}
        return bits & {bit for net in nets if not net["hide_name"] for bit in net["bits"]}

    def reached_by_data(self, barriers, port="s_axis_tdata"):
        reached = self.port(port)
        pending = list(reached)
        while pending:
            fresh = set(self.feeds[pending.pop()]) - reached - barriers
            reached |= fresh
            pending += fresh
        return reached

    def memory_controls(self):
        """The address and enable bits of each memory, but for tables that are logic."""
        controls = defaultdict(set)
        for cell in self.module["cells"].values():
            if cell["type"].startswith(("$memrd", "$memwr")):
                name = cell["parameters"]["MEMID"].removeprefix("\\")
                if self.module["memories"][name]["attributes"].get("rom_style") != "logic":
                    controls[name] |= {*cell["connections"]["ADDR"], *cell["connections"]["EN"]}
        return controls


def edges(name, cell):
    """Unless a cell is known to work bit by bit, every input reaches every output."""
    kind, pins = cell["type"], cell["connections"]
    inputs, outputs = (
        [bit for pin, bits in pins.items() if cell["port_directions"][pin] == way for bit in bits]
        for way in ("input", "output")
    )
    hub = cell["parameters"]["MEMID"] if kind.startswith("$memwr") else name
    if kind.startswith("$memrd"):
        inputs.append(cell["parameters"]["MEMID"])

    if kind in ("$mux", "$pmux", "$dff"):
        inputs = pins.get("S") or pins["CLK"]
        for pin in pins.keys() & {"A", "B", "D"}:
            yield from ((bit, outputs[i % len(outputs)]) for i, bit in enumerate(pins[pin]))
    elif kind in BITWISE and all(len(bits) == len(outputs) for bits in pins.values()):
        yield from ((bit, outputs[i % len(outputs)]) for i, bit in enumerate(inputs))
        return
    yield from ((bit, hub) for bit in inputs)
    yield from ((hub, bit) for bit in outputs)
