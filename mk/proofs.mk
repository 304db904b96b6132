# The machine-checked claims about the kernels. docs/security.md says what they show.

Z3_VENV := $(QTESLA_TOOLS)/z3-venv
PROOFS := PATH="$(Z3_VENV)/bin:$$PATH" checks/proofs/run.sh

.PHONY: proofs-tools proofs proofs-neon trace

proofs-tools: | $(Z3_VENV)/bin/python ## install z3, in z3-venv/ among the fetched tools
	$(Z3_VENV)/bin/python -m pip install --quiet z3-solver==5.5.0.0

check-evidence: proofs
proofs: proofs-tools ## check each claim, and that it catches planted faults
	$(PROOFS)
	$(PROOFS) --neon transforms sums sampler methods

check-release: proofs-neon
proofs-neon: proofs-tools ## check the exhaustive claims on NEON too, under qemu
	$(PROOFS) --neon rounding z-test w-test filter packing

trace: proofs-tools ## only single-step the kernels of AVX2, AVX-512 and NEON
	$(PROOFS) x86-trace neon-trace
