"""From a design to Verilog, a simulator and an area count."""
