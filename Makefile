# `make help` lists the targets. A target's line there is the text after its two hashes.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := demo

TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
RELEASE_DIR := $(abspath $(TARGET_DIR))/release

# Fetched tools. CI names a folder that it keeps between runs.
export QTESLA_TOOLS ?= $(abspath $(TARGET_DIR))/tools
export CROSS ?= $(wildcard $(QTESLA_TOOLS)/cross)

NEED = @CC="$(CC)" CXX="$(CXX)" PYTHON="$(PYTHON)" scripts/need.sh
NO_SKIPS := scripts/no-skips.sh
PYTEST := $(NO_SKIPS) .venv/bin/python -m pytest --quiet

.PHONY: help demo build test lint check check-products check-evidence check-release

help: ## list the targets
	@awk -F ':.*## ' 'FNR == 1 && NR > 1 { print "" } \
		/^[a-z0-9-]+:.*## / { printf "%-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: build ## make a key, sign a file and verify it
	@scripts/demo.sh "$(TARGET_DIR)/release/qtesla"

build: ## build the qtesla program, in target/release/
	$(NEED) cargo
	cargo build --locked --release $(BUILT_TOGETHER)

# Alone, each front end asks for its own features of the library, and Cargo compiles it for each.
test: export BUILT_TOGETHER = -p qtesla-cli -p qtesla-c -p qtesla-jni -p qtesla-openssl
# Some parts set CC, and Cargo would take each change for a reason to build again.
test: export CC := $(CC)

# The files in mk/ add their own prerequisites to these.
test: ## run the tests of the library and of every front end
lint: ## run every formatter's check, linter and type checker

check: test check-products check-evidence ## run everything that CI runs
check-products: demo lint ## the part of check that uses the built products and further tools
check-evidence: ## the part of check that makes its own builds of the library
check-release: ## run what is too slow for CI

include $(sort $(wildcard mk/*.mk))
