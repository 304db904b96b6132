# The Python package, and .venv, which the lab and the cores share.

PYTHON ?= python3

.PHONY: python python-tools test-python lint-python python-install bench-python

%/bin/python:
	$(NEED) python
	$(PYTHON) -m venv $*

# pip always rebuilds a local folder, and Cargo skips what has not changed.
python: | .venv/bin/python ## install the package, the lab and qtesla-hw in .venv
	$(NEED) cargo
	.venv/bin/python -m pip install --quiet .

python-tools: | .venv/bin/python ## install pytest, ruff and mypy in .venv
	.venv/bin/python -m pip install --quiet --no-compile -r python/requirements-dev.txt

test: test-python
test-python: build python python-tools ## test the package, and its agreement with the program
	$(NEED) openssl
	$(PYTEST) python/tests

lint: lint-python
lint-python: python python-tools ## run ruff on the whole checkout, and mypy on the package
	.venv/bin/ruff format --check --exclude '*.md' .
	.venv/bin/ruff check .
	.venv/bin/mypy
	.venv/bin/python -m mypy.stubtest --mypy-config-file pyproject.toml qtesla

check-release: python-install
python-install: ## install the last commit from a git URL and as a wheel, outside the checkout
	$(NEED) cargo
	python/tests/install.sh

bench-python: python ## time calls from Python beside calls from Rust; needs a quiet machine
	PYTHON="$$PWD/.venv/bin/python" cargo bench --locked -p qtesla-python --bench overhead
