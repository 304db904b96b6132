# The parameter lab.

LAB_TESTS = QTESLA_CLI=$(RELEASE_DIR)/qtesla $(PYTEST)

.PHONY: lab lab-extrap test-lab test-lab-report test-lab-extrap lint-lab

python: lab
lab: | .venv/bin/python ## install qtesla-lab in .venv
	$(NEED) cargo
	.venv/bin/python -m pip install --quiet ./lab

lab-extrap: | .venv/bin/python ## the same with Extra-P, which brings Qt and an older NumPy
	$(NEED) cargo
	.venv/bin/python -m pip install --quiet './lab[extrap]'

test: test-lab
test-lab: lab python-tools build java ## test the lab
	$(LAB_TESTS) lab/tests -m "not extrap and not benchmarks"

check-products: test-lab-report
test-lab-report: lab python-tools build java ## run the lab's benchmarks and its whole report
	$(LAB_TESTS) lab/tests -m benchmarks

check-release: test-lab-extrap
test-lab-extrap: lab-extrap python-tools build ## test the lab's fits with Extra-P
	$(LAB_TESTS) lab/tests/test_tune.py lab/tests/test_papers.py

lint: lint-lab
lint-lab: lab python-tools java ## run mypy and javac -Xlint on the lab
	.venv/bin/python -m pip install --quiet -r lab/requirements-dev.txt
	.venv/bin/mypy --config-file lab/pyproject.toml lab/qtesla_lab
	javac -Xlint:all -Werror -cp java/target/qtesla.jar -d target/lab-java lab/qtesla_lab/timing/Timer.java
