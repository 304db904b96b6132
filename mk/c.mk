# libqtesla. `make c` lays it out under target/c as `make install` does under PREFIX.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

C_CRATE := crates/qtesla-c
C_STAGE := $(abspath $(TARGET_DIR)/c)
C_STRICT := -std=c99 -pedantic -O2 -g -Wall -Wextra -Werror

CBINDGEN_VERSION := 0.29.4
CBINDGEN_ROOT := $(QTESLA_TOOLS)/cbindgen-$(CBINDGEN_VERSION)
CBINDGEN := $(CBINDGEN_ROOT)/bin/cbindgen
C_GENERATE := $(CBINDGEN) --quiet --config $(C_CRATE)/cbindgen.toml $(C_CRATE)/src/lib.rs

C_ARCHIVE := $(TARGET_DIR)/release/libqtesla_sealed.a
C_HEADERS := qtesla.h qtesla/api.h
C_LIBRARIES := libqtesla.a libqtesla.so.0 libqtesla.so
C_DESCRIPTIONS := pkgconfig/qtesla.pc pkgconfig/qtesla-nist.pc \
	cmake/qtesla/qtesla-config.cmake cmake/qtesla/qtesla-config-version.cmake

# $(call c_install,DESTDIR,PREFIX,LIBDIR)
define c_install
	$(C_CRATE)/package/describe.sh "$(1)" "$(2)" "$(3)" $$(echo __SIZEOF_POINTER__ | $(CC) -E -P -)
	install -m 644 $(C_ARCHIVE) "$(1)$(3)/libqtesla.a"
	install -m 755 $(TARGET_DIR)/release/libqtesla_c.so "$(1)$(3)/libqtesla.so.0"
	ln -sf libqtesla.so.0 "$(1)$(3)/libqtesla.so"
endef

.PHONY: c install uninstall c-header test-c test-c-package lint-c valgrind-c

c: ## build libqtesla and its example, in target/c/
	$(NEED) cargo cc objcopy
	cargo build --locked --release -p qtesla-c $(BUILT_TOGETHER)
	$(C_CRATE)/package/seal.sh $(TARGET_DIR)/release/libqtesla_c.a $(C_ARCHIVE)
	@$(call c_install,,$(C_STAGE),$(C_STAGE)/lib)
	$(CC) $(C_STRICT) -I$(C_STAGE)/include $(C_CRATE)/examples/sign_file.c \
		-L$(C_STAGE)/lib -lqtesla -Wl,-rpath,'$$ORIGIN/lib' -o $(C_STAGE)/sign_file

# Under sudo there is often no cargo. Then it installs what `make c` built.
install: $(if $(shell command -v cargo),c) ## install libqtesla under PREFIX
	@test -f $(C_ARCHIVE) || { echo "run 'make c' first" >&2; exit 2; }
	$(call c_install,$(DESTDIR),$(PREFIX),$(LIBDIR))

uninstall: ## remove what install put under PREFIX
	rm -f $(foreach name,$(C_HEADERS),"$(DESTDIR)$(PREFIX)/include/$(name)") \
		$(foreach name,$(C_LIBRARIES) $(C_DESCRIPTIONS),"$(DESTDIR)$(LIBDIR)/$(name)")
	for folder in "$(DESTDIR)$(PREFIX)/include/qtesla" "$(DESTDIR)$(LIBDIR)/cmake/qtesla"; do \
		[[ ! -d $$folder ]] || rmdir --ignore-fail-on-non-empty "$$folder"; \
	done

# cbindgen is a tool, not a dependency: its licence and its crates stay out of Cargo.lock.
$(CBINDGEN):
	$(NEED) cargo
	CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --locked --debug --root $(CBINDGEN_ROOT) \
		cbindgen@$(CBINDGEN_VERSION)

c-header: $(CBINDGEN) ## generate qtesla.h from the Rust source
	$(C_GENERATE) --output $(C_CRATE)/include/qtesla.h

lint: lint-c
lint-c: $(CBINDGEN) ## check that qtesla.h is up to date
	$(C_GENERATE) | diff -u $(C_CRATE)/include/qtesla.h - \
		|| { echo "qtesla.h is out of date; run 'make c-header'" >&2; exit 1; }

test: test-c
test-c: ## test an installed copy of libqtesla
	$(NEED) c++ pkg-config nm readelf
	CC="$(CC)" CXX="$(CXX)" $(C_CRATE)/tests/run.sh

check-products: test-c-package
test-c-package: ## test libqtesla's CMake package, its static library's symbols, and uninstall
	$(NEED) cmake pkg-config nm readelf
	CC="$(CC)" $(C_CRATE)/tests/package.sh

check-products: valgrind-c
valgrind-c: c ## run the C example and tests under valgrind
	$(NEED) valgrind
	CC="$(CC)" checks/c-valgrind.sh $(C_STAGE)
