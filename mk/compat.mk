# What a release's user docs show, which checks/compat/ holds.

COMPAT := PYTHONPATH=checks .venv/bin/python -m compat

.PHONY: compat compat-record compat-tools lint-compat

check-products: compat
compat: compat-tools build c java ## fail if a released name, flag, field, symbol or signature has changed
	cargo check --locked -p qtesla-compat
	$(COMPAT)
	$(PYTEST) checks/compat

compat-record: compat-tools build c java ## at a release, promise today's interfaces too
	$(COMPAT) --record

compat-tools: python-tools lab hardware ## install what compat needs in .venv
	$(NEED) cargo gcc javap nm readelf
	.venv/bin/python -m pip install --quiet -r checks/compat/requirements.txt

lint: lint-compat
lint-compat: compat-tools ## run mypy on checks/
	.venv/bin/mypy --exclude test_ --follow-untyped-imports checks/compat checks/layers.py
