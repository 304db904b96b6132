# The OpenSSL provider. Building it needs no part of OpenSSL.

OSSL_CRATE := crates/qtesla-openssl
OSSL_MODULES := $(abspath $(TARGET_DIR)/ossl-modules)
OSSL_CHECK := OPENSSL_MODULES=$(OSSL_MODULES) CC="$(CC)"

.PHONY: openssl openssl-example test-openssl test-openssl35 valgrind-openssl

openssl: ## build the provider, target/ossl-modules/qtesla.so, and an openssl.cnf beside it
	$(NEED) cargo cc
	cargo build --locked --release -p qtesla-openssl $(BUILT_TOGETHER)
	install -D $(TARGET_DIR)/release/libqtesla_openssl.so $(OSSL_MODULES)/qtesla.so
	sed '/^\[qtesla_provider]/a module = "$(OSSL_MODULES)/qtesla.so"' $(OSSL_CRATE)/openssl.cnf >$(OSSL_MODULES)/openssl.cnf

openssl-example: openssl ## build its example, target/evp_sign
	$(NEED) openssl-headers
	$(CC) $(C_STRICT) $(OSSL_CRATE)/examples/evp_sign.c -lcrypto -o $(TARGET_DIR)/evp_sign

test: test-openssl
test-openssl: openssl-example ## test the provider in the system's OpenSSL
	$(NEED) openssl
	for part in constants keys certificates oqs api parity; do $(OSSL_CHECK) $(OSSL_CRATE)/tests/$$part.sh; done

check-products: test-openssl35 valgrind-openssl
test-openssl35: openssl ## test it, with CMS and TLS, in the OpenSSL 3.5 under OPENSSL35
	$(NEED) openssl-3.5
	for part in constants keys certificates oqs api parity cms tls; do \
		$(OSSL_CHECK) OPENSSL_PREFIX="$(abspath $(OPENSSL35))" $(OSSL_CRATE)/tests/$$part.sh; \
	done

valgrind-openssl: openssl-example ## run the provider's C tests under valgrind
	$(NEED) openssl valgrind
	$(OSSL_CHECK) RUNNER="valgrind --quiet --error-exitcode=99 --leak-check=full" $(OSSL_CRATE)/tests/api.sh
