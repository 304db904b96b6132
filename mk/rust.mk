# The Cargo workspace.

LONG_RUNS := model:: survival::

.PHONY: test-rust test-runs test-signatures lint-rust deny

test: test-rust
test-rust: ## test the library, the program and the other crates
	$(NEED) cargo cc openssl strace
	$(NO_SKIPS) cargo test --locked --workspace -- $(LONG_RUNS:%=--skip %)

check-products: test-runs
test-runs: ## hold the program against a model of its rules, and kill it at each step
	$(NEED) cargo cc strace
	$(NO_SKIPS) cargo test --locked --workspace --test cli -- $(LONG_RUNS)

check-release: test-signatures
test-signatures: ## compare 100,000 signatures of each p set with the plain loop's
	$(NEED) cargo
	QTESLA_SIGNATURES=100000 $(NO_SKIPS) cargo test --locked --release -p qtesla --lib signatures_equal

lint: lint-rust
lint-rust: ## run rustfmt, clippy, rustdoc and the check for module cycles
	$(NEED) cargo cargo-clippy cc openssl-headers valgrind
	$(PYTHON) checks/layers.py
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked --workspace --features qtesla-cli/other-schemes -- -D warnings
	cargo clippy --locked -p qtesla --no-default-features -- -D warnings
	$(AUDIT_CARGO) clippy $(AUDIT_PACKAGE) --examples -- -D warnings
	cargo clippy --locked -p qtesla-proofs --features run --examples -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps -p qtesla -p qtesla-hybrid -p qtesla-release --all-features
	cargo fmt --manifest-path tests/platforms/bare/Cargo.toml --check
	cargo fmt --manifest-path .fuzz/Cargo.toml --check
	@# Clippy links nothing, so a made-up path saves compiling libFuzzer.
	CUSTOM_LIBFUZZER_PATH=unused/libfuzzer.a \
		cargo clippy --locked --manifest-path .fuzz/Cargo.toml -- -D warnings

check-products: deny
deny: ## check the dependencies' licences, bans and sources
	$(NEED) cargo cargo-deny
	cargo fetch --locked
	cargo deny --offline check licenses bans sources
