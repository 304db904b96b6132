# libqtesla_verify.a, which verifies with no heap.

EMBEDDED := $(abspath $(TARGET_DIR))/embedded
HOST_TARGET = $(shell rustc --print host-tuple)
TESTED_BOARDS := thumbv7em-none-eabi riscv32imc-unknown-none-elf
EMBEDDED_TARGETS ?= $(HOST_TARGET) $(TESTED_BOARDS) thumbv7em-none-eabihf

.PHONY: embedded embedded-demo test-embedded lint-embedded

embedded: ## build libqtesla_verify.a for the host, Cortex-M4 and RV32IMC, in target/embedded/
	$(WITH_CROSS) embedded/build.sh $(EMBEDDED) $(EMBEDDED_TARGETS)

embedded-demo: EMBEDDED_TARGETS = thumbv7em-none-eabi
embedded-demo: embedded build ## boot a signed image on a Cortex-M4, under qemu
	$(NEED) arm-none-eabi-gcc qemu-system-arm
	$(MAKE) -C embedded/example run OUT=$(EMBEDDED)/example LIBRARY=$(EMBEDDED) QTESLA=$(RELEASE_DIR)/qtesla

check-products: test-embedded
test-embedded: EMBEDDED_TARGETS = $(HOST_TARGET) $(TESTED_BOARDS)
test-embedded: embedded build python-tools ## test it from C on all three, and measure it on the Cortex-M4
	$(NEED) arm-none-eabi-gcc riscv64-unknown-elf-gcc qemu-system-arm qemu-riscv32 valgrind
	$(PYTEST) --capture=no embedded/tests

lint: lint-embedded
lint-embedded: ## run rustfmt and clippy on it
	cargo fmt --manifest-path embedded/Cargo.toml --check
	RUSTFLAGS="--cfg qtesla_no_alloc" cargo clippy --locked --release --manifest-path embedded/Cargo.toml \
		--target-dir $(EMBEDDED)/lint -- -D warnings
