# Installs the pinned dependencies under build/, then drives CMake. No environment needs activating.
PRESET ?= $(if $(filter fuzz,$(MAKECMDGOALS)),asan,$(if $(filter test-races,$(MAKECMDGOALS)),tsan,release))
SIZE ?= full
SECONDS ?= 600
FUZZERS ?= $(patsubst tests/fuzz/%_fuzzer.cpp,%,$(wildcard tests/fuzz/*_fuzzer.cpp))
PREFIX ?= /usr/local
DEPS ?= $(CURDIR)/build
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))

BUILD := $(if $(filter release,$(PRESET)),build,build/$(PRESET))
# The JDK from conda-forge does not know the certificates that this machine has been told to trust.
MAVEN := JAVA_HOME=$(DEPS)/interop-env/lib/jvm $(DEPS)/interop-env/bin/mvn --batch-mode --quiet \
  $(addprefix -Djavax.net.ssl.trustStore=,$(wildcard /etc/ssl/certs/java/cacerts))
BENCH := PYTHONPATH=tests:$(DEPS)/bench-peers $(DEPS)/interop-env/bin/python -B -m bench
export PATH := $(DEPS)/env/bin:$(PATH)
export FRAZIL_DEPS := $(DEPS)
export FRAZIL := $(CURDIR)/$(BUILD)/bin/frazil
export AWS_EC2_METADATA_DISABLED := true

.PHONY: all configure demo install package test test-interop test-races soak fuzz bench bench-report lint format clean
.DELETE_ON_ERROR:

all: configure
	cmake --build $(BUILD) --target frazil

configure: $(DEPS)/env/.installed $(DEPS)/duckdb/.installed
	@test -f $(BUILD)/build.ninja || cmake --preset $(PRESET)

ifneq ($(filter asan tsan,$(PRESET)),)
configure: $(DEPS)/clang-env/.installed
# Any report ends the program, with a status that no test expects.
REPORTS := halt_on_error=1 exitcode=66 external_symbolizer_path=$(DEPS)/clang-env/bin/llvm-symbolizer
export ASAN_OPTIONS := $(REPORTS)
export UBSAN_OPTIONS := $(REPORTS) print_stacktrace=1
export TSAN_OPTIONS := $(REPORTS)
# The sanitizers cannot see into Arrow's own allocator.
export ARROW_DEFAULT_MEMORY_POOL := system
endif

demo: all
	$(FRAZIL) demo

install: all
	umask 022 && cmake --install $(BUILD) --prefix "$(PREFIX:~/%=$(HOME)/%)"

package: all
	umask 022 && cpack --config $(BUILD)/CPackConfig.cmake

test: configure $(DEPS)/test-env/.installed
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --parallel 2 --label-exclude interop
	$(DEPS)/test-env/bin/python -B -m pytest -n 2 tests/sql tests/system

test-interop: export FRAZIL_TEST_DATA := $(abspath $(FRAZIL_TEST_DATA))
test-interop: configure $(addprefix $(DEPS)/,$(addsuffix /.installed,jars iceberg-1.9-jars kafka-jars rest-kit-jars kinesalite))
	$(if $(wildcard $(FRAZIL_TEST_DATA)/iceberg-tables),,$(error Set FRAZIL_TEST_DATA to the folder of other projects' tables and samples))
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --label-regex interop
	$(DEPS)/interop-env/bin/python -B -m pytest tests/interop

# ThreadSanitizer cannot see how DuckDB's threads wait for each other, so it gets the layers below the engine.
test-races: configure
	cmake --build $(BUILD) --target storage_test catalog_test table_test stream_test
	ctest --test-dir $(BUILD) --output-on-failure --parallel 2 --tests-regex 'storage|catalog|table|stream'

soak: all $(DEPS)/test-env/.installed
	$(DEPS)/test-env/bin/python -B tests/soak.py $(if $(KILLS),--kills $(KILLS)) $(if $(SEED),--seed $(SEED))

fuzz: configure
	cmake --build $(BUILD) --target $(FUZZERS:=_fuzzer)
	$(DEPS)/env/bin/python -B tests/fuzz/run.py --build $(BUILD) --seconds $(SECONDS) $(FUZZERS)

# A peer that does not install holds up no other, and the benchmark says that it is missing.
bench: all $(DEPS)/interop-env/.installed
	cmake --build $(BUILD) --target libraries_only maintenance_bench
	-$(MAKE) --keep-going $(addprefix $(DEPS)/,$(addsuffix /.installed,jars kafka-jars connect-jars bench-peers))
	$(BENCH) run --size $(SIZE) $(ARGS)

bench-report: $(DEPS)/interop-env/.installed
	@$(BENCH) report $(ARGS)

lint: configure $(DEPS)/lint-env/.installed
	$(DEPS)/lint-env/bin/python -B tools/lint.py --build $(BUILD)

format: $(DEPS)/lint-env/.installed
	$(DEPS)/lint-env/bin/python -B tools/lint.py --format

clean:
	rm -rf build dist

define install-environment
	$(if $(CONDA),,$(error Frazil installs its dependencies with micromamba, mamba or conda, and none is on PATH))
	rm -rf $(@D)
	$(CONDA) env create --yes --quiet --prefix $(@D) --file $<
	touch $@
endef

$(DEPS)/env/.installed: environment.yml
	$(install-environment)

$(DEPS)/test-env/.installed: tests/environment.yml
	$(install-environment)

$(DEPS)/lint-env/.installed: tools/environment.yml
	$(install-environment)

$(DEPS)/clang-env/.installed: tests/fuzz/environment.yml
	$(install-environment)

$(DEPS)/interop-env/.installed: tests/interop/environment.yml
	$(install-environment)

$(DEPS)/jars/.installed: tests/interop/pom.xml | $(DEPS)/interop-env/.installed
	rm -rf $(@D)
	$(MAVEN) --file $< dependency:copy-dependencies -DexcludeTransitive -DoutputDirectory=$(@D)
	touch $@

$(DEPS)/%-jars/.installed: tests/interop/%/pom.xml | $(DEPS)/interop-env/.installed
	rm -rf $(@D)
	$(MAVEN) --file $< dependency:copy-dependencies -DoutputDirectory=$(@D)
	touch $@

$(DEPS)/connect-jars/.installed: bench/connect/pom.xml | $(DEPS)/interop-env/.installed
	rm -rf $(@D)
	$(MAVEN) --file $< dependency:copy-dependencies -DoutputDirectory=$(@D)
	touch $@

$(DEPS)/bench-peers/.installed: bench/requirements.txt | $(DEPS)/interop-env/.installed
	rm -rf $(@D)
	$(DEPS)/interop-env/bin/python -m pip install --quiet --no-deps --target $(@D) -r $<
	touch $@

$(DEPS)/kinesalite/.installed: | $(DEPS)/interop-env/.installed
	PATH=$(DEPS)/interop-env/bin:$$PATH npm install --silent --no-audit --no-fund --ignore-scripts --prefix $(@D) kinesalite@3.3.3
	touch $@

# conda-forge's libduckdb has no C++ headers, so they come from DuckDB's own source distribution, as do TPC-H's queries.
$(DEPS)/duckdb/.installed: cmake/duckdb-requirements.txt | $(DEPS)/env/.installed
	rm -rf $(@D)
	$(DEPS)/env/bin/python -m pip download --quiet --no-deps --no-binary duckdb --require-hashes -r $< -d $(@D)
	tar -xzf $(@D)/duckdb-*.tar.gz -C $(@D) --strip-components=4 $(addprefix duckdb-1.5.1/external/duckdb/, \
	  src/include extension/parquet/include $(addprefix third_party/,fastpforlib parquet thrift) extension/tpch/dbgen/queries) \
	  --wildcards '*/external/duckdb/third_party/*/LICENSE*'
	rm $(@D)/duckdb-*.tar.gz
	touch $@
