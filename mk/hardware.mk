# The FPGA cores.

# CI gives these tests an environment of their own, since other targets change .venv meanwhile.
HARDWARE_VENV ?= .venv
HARDWARE_PYTHON := $(HARDWARE_VENV)/bin/python
HARDWARE_TESTS = QTESLA_CLI=$(RELEASE_DIR)/qtesla QTESLA_HW_CACHE=$(abspath $(TARGET_DIR))/hardware \
	$(NO_SKIPS) $(HARDWARE_PYTHON) -m pytest --quiet hardware/tests

.PHONY: hardware hardware-tools test-hardware test-hardware-all test-hardware-system lint-hardware

python: hardware
hardware: | $(HARDWARE_PYTHON) ## install qtesla-hw in .venv
	$(NEED) cargo
	$(HARDWARE_PYTHON) -m pip install --quiet ./hardware

hardware-tools: hardware ## install what the cores' tests need
	$(NEED) c++
	$(HARDWARE_PYTHON) -m pip install --quiet './hardware[route]' -r hardware/requirements-dev.txt

test: test-hardware
test-hardware: hardware-tools build ## test every unit, simulate two cores and route an adder
	$(HARDWARE_TESTS) -m "not synthesis and not system"

check-release: test-hardware-all
test-hardware-all: hardware-tools build ## simulate all 27 cores, and synthesise one
	$(HARDWARE_TESTS) --designs all -m "not system"

check-release: test-hardware-system
test-hardware-system: hardware-tools build ## run the bus wrapper in Icarus, and boot an image
	$(NEED) iverilog riscv64-unknown-elf-gcc
	$(HARDWARE_PYTHON) -m pip install --quiet cocotb==2.1.0 cocotbext-axi==0.1.28
	$(HARDWARE_TESTS) -m system

lint: lint-hardware
lint-hardware: hardware python-tools ## run mypy on qtesla-hw
	.venv/bin/mypy --config-file hardware/pyproject.toml hardware/qtesla_hw
