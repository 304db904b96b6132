CAPI=2:
name: qtesla:hw:@@wrapper:@@version
description: The core @@core on an AXI bus. @@wrapper.md describes it.

filesets:
  rtl:
    file_type: verilogSource
    files: [@@core.v, @@wrapper.v]
  testbench:
    file_type: verilogSource
    files: [@@{wrapper}_tb.v]

targets:
  default:
    filesets: [rtl]
    toplevel: @@wrapper
  lint:
    filesets: [rtl]
    toplevel: @@wrapper
    flow: lint
    flow_options: {tool: verilator}
  sim:
    filesets: [rtl, testbench]
    toplevel: @@{wrapper}_tb
    flow: sim
    flow_options: {tool: icarus}
