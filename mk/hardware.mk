.PHONY: hardware hardware-tools test-hardware test-hardware-all lint-hardware

HARDWARE_TESTS = QTESLA_CLI=$(RELEASE_DIR)/qtesla QTESLA_HW_CACHE=$(abspath $(TARGET_DIR))/hardware \
	.venv/bin/python -m pytest --quiet hardware/tests

python: hardware

hardware: | .venv/bin/python
	.venv/bin/python -m pip install --quiet ./hardware

hardware-tools: hardware python-tools
	.venv/bin/python -m pip install --quiet -r hardware/requirements-dev.txt

test: test-hardware

test-hardware: hardware-tools build
	$(HARDWARE_TESTS)

test-hardware-all: hardware-tools build
	$(HARDWARE_TESTS) --designs all

lint: lint-hardware

# `lint-python` runs ruff on the whole checkout.
lint-hardware: hardware-tools
	.venv/bin/mypy --config-file hardware/pyproject.toml hardware/qtesla_hw
