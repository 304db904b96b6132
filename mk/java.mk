# The Java provider.

MVN = mvn --batch-mode --quiet
# Not quiet, since the count of skipped tests is in its summary.
JAVA_TESTS = $(NO_SKIPS) mvn --batch-mode --no-transfer-progress -f java
JAVA_BENCH = $(MVN) -f java/bench compile exec:exec

.PHONY: java test-java test-java24 java-install java-outside java-bench java-soak

java: ## build java/target/qtesla.jar
	$(NEED) mvn
	$(MVN) -f java -DskipTests package

# Compiling runs javac -Xlint and Animal Sniffer.
test: test-java
test-java: build ## test the provider, on each JDK that is installed
	$(NEED) mvn
	$(JAVA_TESTS) -Dqtesla.cli=$(RELEASE_DIR)/qtesla -Dqtesla.cli.built verify

check-products: test-java24
test-java24: java ## test the jar with native access denied; needs a JDK 24 or later beside the first
	$(JAVA_TESTS) -Dit.test=DeniedNativeAccess failsafe:integration-test failsafe:verify

java-install: ## install the jar in the local Maven repository
	$(NEED) mvn
	$(MVN) -f java -DskipTests install

check-products: java-outside
java-outside: java-install ## run the examples outside the checkout, and lint the benchmarks
	java/test-examples.sh
	$(MVN) -f java/bench compile

java-bench: java-install ## time both engines beside Bouncy Castle
	cargo build --locked --release -p qtesla-jni --example baseline
	$(JAVA_BENCH) -Dexec.args="-Djava.library.path=$(RELEASE_DIR)/examples -cp %classpath qtesla.bench.Contest"

java-soak: java-install ## watch a JVM's memory over long runs
	$(JAVA_BENCH) -Dexec.args="-Xms128m -Xmx128m -XX:+AlwaysPreTouch -cp %classpath qtesla.bench.Soak"
