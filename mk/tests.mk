# tests/: what spans front ends, and the build's own scripts.

.PHONY: test-matrix test-recipes test-openssl-java hybrid-openssl test-build lint-shell

test: test-matrix test-openssl-java test-build
check-products: hybrid-openssl test-recipes

test-matrix: build c java js openssl-example python python-tools ## sign and verify across front ends
	$(NEED) javac openssl
	javac -Xlint:all -Werror -cp java/target/qtesla.jar -d "$(TARGET_DIR)/matrix" tests/matrix/Driver.java
	$(PYTEST) tests/matrix

test-recipes: build c openssl python-tools ## run the manual's recipes for Go and for Node's own crypto
	$(NEED) go node pkg-config
	$(PYTEST) tests/test_recipes.py

test-openssl-java: openssl java ## exchange PKCS#12 stores between keytool and openssl
	$(NEED) openssl
	$(OSSL_CHECK) tests/openssl-java.sh

hybrid-openssl: build ## exchange ML-DSA, ECDSA and Ed25519 files with the OpenSSL under OPENSSL35
	tests/hybrid-openssl.sh "$(TARGET_DIR)/release/qtesla"

test-build: python-tools ## test the help, the message for a missing tool and the ban on skips
	$(NEED) cargo
	$(PYTEST) tests/test_build.py

lint: lint-shell
lint-shell: ## run shellcheck
	$(NEED) git shellcheck
	git ls-files -z .ci/run '*.sh' | xargs -0 shellcheck
