"""FPGA cores for qTESLA and ML-DSA. The `qtesla-hw` command is the only public interface."""
