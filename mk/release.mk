# The artefacts for every platform, and their tests. docs/platforms.md lists the tools.

RELEASE_VENV := $(QTESLA_TOOLS)/release-venv
DIST := $(abspath $(TARGET_DIR))/dist
WITH_CROSS := PATH="$(if $(CROSS),$(CROSS)/bin:)$$PATH"
WITH_RELEASE_TOOLS := PATH="$(RELEASE_VENV)/bin:$(if $(CROSS),$(CROSS)/bin:)$$PATH"

.PHONY: release-tools dist test-platforms test-reproducible test-crates test-cross-jar lint-windows lint-release

release-tools: | $(RELEASE_VENV)/bin/python ## install the linker and the packers that dist uses
	$(RELEASE_VENV)/bin/python -m pip install --quiet -r release/requirements.txt

dist: release-tools js embedded ## build the archives, wheels, jar, npm package and page, in target/dist/; DIST_KEY=FILE signs their list
	$(WITH_RELEASE_TOOLS) release/dist.sh "$(TARGET_DIR)" "$(DIST_KEY)"

check-release: test-platforms test-reproducible test-crates
test-platforms: dist ## run those artefacts under wine, qemu, musl and glibc 2.17, and the library on Android, wasm32 and Cortex-M4
	$(NEED) wine qemu-aarch64 qemu-system-arm musl cmake pkg-config man openssl tools-{windows,aarch64,glibc-2.17}
	$(WITH_RELEASE_TOOLS) QTESLA_DIST=$(DIST) QTESLA_JAR=$$(echo $(DIST)/qtesla-*[0-9].jar) \
		$(NO_SKIPS) python -m pytest --quiet tests/platforms

test-reproducible: dist ## build them again in another folder, and demand the same bytes
	checks/reproducible.sh $(DIST)/SHA512SUMS

test-crates: ## build the packages for crates.io, and install the program from a git URL
	$(NEED) cargo git
	tests/crates.sh

CROSS_JAR := $(abspath $(TARGET_DIR))/cross-jar
BUILD_NATIVE := $(WITH_CROSS) CARGO_TARGET_DIR=$(CROSS_JAR)/build NATIVE_FOLDER=$(CROSS_JAR)/native java/build-native.sh

# conda-forge has no standard library for Windows. RUSTC_BOOTSTRAP lets Cargo build it.
check-products: test-cross-jar
test-cross-jar: java python-tools ## build the jar's library for Windows and aarch64, and run it under wine and qemu
	@$(WITH_CROSS) scripts/need.sh rust-src rust-std-aarch64-unknown-linux-gnu {aarch64-linux-gnu,x86_64-w64-mingw32}-gcc \
		wine qemu-aarch64 tools-{windows,aarch64}
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc $(BUILD_NATIVE) aarch64-unknown-linux-gnu
	RUSTC_BOOTSTRAP=1 $(BUILD_NATIVE) x86_64-pc-windows-gnu -Zbuild-std
	cp java/target/qtesla.jar $(CROSS_JAR)
	jar --update --file $(CROSS_JAR)/qtesla.jar -C $(CROSS_JAR)/native .
	QTESLA_JAR=$(CROSS_JAR)/qtesla.jar $(PYTEST) tests/platforms/test_{vectors,jar}.py -k 'jar and (windows or aarch64)'

# On this target, clippy asks for a `const` that is already there.
check-products: lint-windows
lint-windows: ## run clippy on the code for Windows
	@$(WITH_CROSS) scripts/need.sh cargo-clippy rust-src x86_64-w64-mingw32-gcc
	$(WITH_CROSS) RUSTC_BOOTSTRAP=1 cargo clippy --quiet --locked -p qtesla-cli -p qtesla-release -p qtesla-c -p qtesla-jni \
		--target x86_64-pc-windows-gnu -Zbuild-std --target-dir $(TARGET_DIR)/windows \
		-- -D warnings -A clippy::missing_const_for_thread_local

lint: lint-release
lint-release: python-tools ## run mypy on release/
	.venv/bin/mypy release/notices.py
