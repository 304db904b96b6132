"""A core behind AXI4-Lite: its registers, the wrapper, and the files that go with it."""
