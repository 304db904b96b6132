"""A simulated RISC-V system whose boot ROM verifies an image with a core."""
