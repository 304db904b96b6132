# The npm package, and the page that verifies in a browser.

JS_OUT := $(abspath $(TARGET_DIR))/js
NODE_TESTS := $(NO_SKIPS) node --test --test-reporter=tap

.PHONY: js test-js test-page lint-js bench-js

js/node_modules: js/package-lock.json
	$(NEED) node npm
	cd js && npm ci --silent --ignore-scripts --no-audit --no-fund && touch node_modules

js: js/node_modules ## build the npm package and verify.html, in target/js/
	$(NEED) cargo
	$(WITH_CROSS) js/build-wasm.sh $(JS_OUT)/build
	rm -rf js/dist $(JS_OUT)/*.tgz
	cd js && npx tsc --project tsconfig.types.json && node build.js $(JS_OUT)
	js/pack.sh $(JS_OUT)

test: test-js
test-js: js ## test the npm package in Node
	$(NODE_TESTS) js/test/*.test.js
	js/test/install.sh $(JS_OUT)/qtesla-*.tgz

check-products: test-page
test-page: js build python python-tools ## drive verify.html in Chromium, and hold it and Python to the command
	$(NEED) chromium
	QTESLA_PAGE=$(JS_OUT)/verify.html QTESLA_CLI=$(RELEASE_DIR)/qtesla $(NODE_TESTS) js/test/page/*.test.js
	$(PYTEST) tests/releases

lint: lint-js
lint-js: js ## run tsc, Biome, and clippy on the WebAssembly half
	cd js && npx tsc && npx biome ci --error-on-warnings
	$(WITH_CROSS) cargo clippy --locked -p qtesla-js --target wasm32-unknown-unknown --target-dir $(JS_OUT)/build -- -D warnings

bench-js: js build ## time the package beside @noble/post-quantum, and weigh the page; needs a quiet machine
	node js/bench/speed.js
	QTESLA_PAGE=$(JS_OUT)/verify.html QTESLA_CLI=$(RELEASE_DIR)/qtesla node js/bench/page.js
