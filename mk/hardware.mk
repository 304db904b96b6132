.PHONY: hardware hardware-tools test-hardware test-hardware-all lint-hardware

# CI gives these tests an environment of their own, since other targets change .venv meanwhile.
HARDWARE_VENV ?= .venv
HARDWARE_PYTHON := $(HARDWARE_VENV)/bin/python
HARDWARE_TESTS = QTESLA_CLI=$(RELEASE_DIR)/qtesla QTESLA_HW_CACHE=$(abspath $(TARGET_DIR))/hardware \
	$(HARDWARE_PYTHON) -m pytest --quiet hardware/tests

python: hardware

hardware: | $(HARDWARE_PYTHON)
	$(HARDWARE_PYTHON) -m pip install --quiet ./hardware

hardware-tools: hardware
	$(HARDWARE_PYTHON) -m pip install --quiet -r hardware/requirements-dev.txt

test: test-hardware

test-hardware: hardware-tools build
	$(HARDWARE_TESTS)

test-hardware-all: hardware-tools build
	$(HARDWARE_TESTS) --designs all

lint: lint-hardware

# `lint-python` runs ruff on the whole checkout.
lint-hardware: hardware python-tools
	.venv/bin/mypy --config-file hardware/pyproject.toml hardware/qtesla_hw
