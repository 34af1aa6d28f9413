# Sources and tests are found by folder, so a new file needs no entry here.
#
#   make           build into $(BUILD); installs nothing
#   make run       install missing packages, build, and run a short nightly
#   make test      install missing packages, build, and run the tests (TESTS=AREA or a pattern narrows them)
#   make fuzz      install missing packages, and run every fuzz target briefly (see tests/fuzz/run)
#   make bench     install missing packages, build, and run bench/run $(BENCH) (BENCH=--help shows the choices)
#   make lint      check formatting, warnings and scripts, and run clang-tidy
#   make buildbot-demo   install missing packages, build, and run one nightly on a real Buildbot
#   make install   copy a self-contained tree into $(DESTDIR)$(PREFIX)
#   make deb       build, and pack that tree as a Debian package in $(BUILD)
#
# SANITIZE=1 builds with ASan, UBSan and the internal checks, into build/sanitize.
# FUZZ=1 also instruments for libFuzzer, into build/fuzz.
# QUICK=1 builds the translator file by file, as does a CC or CFLAGS of your own.
ifdef FUZZ
BUILD ?= build/fuzz
CC := clang-14
SANITIZE := 1
COVERAGE_FLAGS := -fsanitize=fuzzer-no-link
endif
ifdef SANITIZE
BUILD ?= build/sanitize
CFLAGS ?= -O1 -g
VARIANT_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -DTCRUN_CHECKING
# With wide address randomisation, a position-independent program can land on ASan's own memory.
VARIANT_LINK_FLAGS := -no-pie
endif
BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
PROJECT_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. $(WARNINGS)
RUNNER_LIBRARIES := -lsqlite3 -lelf -larchive -lz -lcurl -lpcre2-8 -ljansson -linih -lzstd -lxxhash -lmd -lm
TRANSLATOR_LIBRARIES := -lelf -lm
UNIT_LIBRARIES = $(shell pkg-config --libs check) -lZydis -lcapstone
# Another compiler builds the runtime, so that a fault in the translator cannot hide in its own helpers.
ifndef RUNTIME_CC
RUNTIME_CC := $(or $(notdir $(shell command -v clang-14 || command -v clang || ls -v /usr/bin/clang-[1-9][0-9] 2>/dev/null | tail -n 1)),clang)
endif
RUNTIME_FLAGS := -O2 -fPIC -fno-builtin -I.
RUNTIME_FLAGS_x8632 := --target=i686-linux-gnu -march=pentium4
RUNTIME_FLAGS_x8664 := --target=x86_64-linux-gnu -march=x86-64
RUNTIME_FLAGS_arm32 := --target=arm-linux-gnueabihf -march=armv7-a -marm -mfpu=vfpv3-d16 -mfloat-abi=hard
RUNTIME_FLAGS_arm64 := --target=aarch64-linux-gnu -march=armv8-a -mno-outline-atomics
# One unmarked object would take the protection of branches from a whole program.
RUNTIME_MARKS_x8632 := -fcf-protection
RUNTIME_MARKS_x8664 := -fcf-protection
RUNTIME_MARKS_arm64 := -mbranch-protection=standard

# A folder named `sample` holds programs for the runner to test: they are data.
files_in = $(sort $(shell find $(wildcard $(1)) /dev/null -name sample -prune -o -name '$(2)' -print))
# The sources in runner/engine/warm/preload make a library that is loaded into tools, and are no part of tcrun.
# Nor is the program in runner/engine/process/rusage.
objects_in = $(patsubst %.c,$(BUILD)/objects/%.o,$(filter-out runner/engine/warm/preload/% runner/engine/process/rusage/%,$(call files_in,$(1),*.c)))
archives_of = $(patsubst %,$(BUILD)/objects/%.a,$(wildcard $(1)))

# What each area links with, in dependency order.
AREAS := support suites results buildbot runner translator runtime/sandbox/validator runtime/sandbox/loader
USES_support := support
USES_suites := suites support
USES_results := results support
USES_buildbot := buildbot support
USES_runner := runner suites results buildbot support
USES_translator := translator support
USES_sandbox := runtime/sandbox/validator support

PROGRAMS := $(BUILD)/bin/tcrun $(if $(wildcard translator),$(addprefix $(BUILD)/bin/,tcrun-sz tcrun-cc tcrun-c++))
SANDBOX_TARGETS := x8632 x8664 arm32
RUNTIME_TARGETS := $(SANDBOX_TARGETS) arm64
RUNTIME_MEMBERS := $(filter-out runtime/szrt.c,$(wildcard runtime/*.c))
runtime_cc = $(RUNTIME_CC) $(RUNTIME_FLAGS_$(1)) $(RUNTIME_FLAGS) -ffreestanding $(WARNINGS)
PRELOAD := $(if $(wildcard runner/engine/warm/preload),$(BUILD)/lib/tcrun/warm.so)
RUSAGE_WRAPPER := $(if $(wildcard runner/engine/process/rusage),$(BUILD)/lib/tcrun/rusage)
DATA_LINKS := $(addprefix $(BUILD)/share/tcrun/,suites buildbot runner results runtime)
INSTALLED_DATA := $(wildcard suites/*/sample suites/*/worker suites/*/known-failures runner/cli/config/*.ini results/report/page) \
	runtime/sandbox/abi.h $(addprefix runtime/sandbox/libc/,newlib.ini include port base/base.h) runtime/sandbox/libcxx \
	$(filter-out %.c %.h,$(wildcard buildbot/*))

.PHONY: all runtime packages run test fuzz lint bench lint-format lint-shell lint-python lint-runtime install clean
.PHONY: charts buildbot-demo lint-types lint-page lint-layers
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:

all: $(PROGRAMS) $(PRELOAD) $(RUSAGE_WRAPPER) $(DATA_LINKS) runtime charts sandbox boards manual

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(VARIANT_FLAGS) $(COVERAGE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The folders are prerequisites so that deleting a source also remakes the archive.
$(BUILD)/objects/%.a: $$(call objects_in,$$*) $$(sort $$(dir $$(call files_in,$$*,*.c)))
	@mkdir -p $(@D) && rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

link = mkdir -p $(@D) && $(CC) $(VARIANT_FLAGS) $(VARIANT_LINK_FLAGS) $(CFLAGS) $(LDFLAGS) -o $@ \
	$(filter %.o,$^) $(1) $(filter %.a,$^) $(2)
# tcrun takes every object, so that a name defined twice is an error. Other programs take what they use.
link_program = $(call link,-Xlinker --whole-archive,-Xlinker --no-whole-archive)

$(BUILD)/bin/tcrun: $(call archives_of,$(USES_runner))
	$(link_program) $(RUNNER_LIBRARIES)

# As one program the translator is 5% faster, but any change rebuilds all of it. Only GCC, unasked, builds it so.
ifeq ($(QUICK)$(SANITIZE)$(origin CC) $(origin CFLAGS) $(findstring Free,$(shell $(CC) --version)),default file Free)
$(BUILD)/bin/tcrun-sz: $(call files_in,translator,*.[ch]) $(wildcard support/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -flto -flto-partition=one --param max-inline-insns-auto=40 $(LDFLAGS) \
		-o $@ $(filter %.c,$^) $(TRANSLATOR_LIBRARIES)
else
$(BUILD)/bin/tcrun-sz: $(call archives_of,$(USES_translator))
	$(link) $(TRANSLATOR_LIBRARIES)
endif

# The program acts on the name of its file, so that users can still link to it under any other.
$(BUILD)/bin/tcrun-cc $(BUILD)/bin/tcrun-c++: $(BUILD)/bin/tcrun-sz
	ln -f $< $@

# Never with sanitizers, whose runtime the tools lack.
$(BUILD)/lib/tcrun/warm.so: $(wildcard runner/engine/warm/preload/*.[ch]) runner/engine/warm/protocol.h \
		$(addprefix runner/cache/trace/,channel.h journal.h observe.h)
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) -O2 -g -shared -fPIC -fvisibility=hidden -o $@ $(filter %.c,$^)

# Never with sanitizers, since it must stay small.
$(BUILD)/lib/tcrun/rusage: $(wildcard runner/engine/process/rusage/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) -O2 -g -o $@ $(filter %.c,$^)

$(BUILD)/tests/unit-%: $(BUILD)/objects/tests/unit/unit.o $$(call objects_in,tests/unit/$$*) \
		$$(call archives_of,$$(USES_$$*))
	$(call link) $(RUNNER_LIBRARIES) $(TRANSLATOR_LIBRARIES) $(UNIT_LIBRARIES)

$(BUILD)/bench/generate: $(BUILD)/objects/bench/history/world.o
$(BUILD)/bench/%: $(BUILD)/objects/bench/history/%.o $(call archives_of,$(USES_results))
	$(call link) $(RUNNER_LIBRARIES)

# fuzzers/AREA-NAME comes from tests/fuzz/AREA/NAME.c. It finds the data as a program in bin/ does.
fuzzed_area = $(firstword $(subst -, ,$(1)))
fuzz_object = $(BUILD)/objects/tests/fuzz/$(call fuzzed_area,$(1))/$(1:$(call fuzzed_area,$(1))-%=%).o
$(BUILD)/fuzzers/%: $(BUILD)/objects/tests/fuzz/fuzz.o $$(call fuzz_object,$$*) \
		$$(call archives_of,$$(USES_$$(call fuzzed_area,$$*))) | $(DATA_LINKS)
	$(call link) -fsanitize=fuzzer $(RUNNER_LIBRARIES) $(TRANSLATOR_LIBRARIES)

# The build tree has the installed layout, with links in place of copies.
$(DATA_LINKS):
	@mkdir -p $(@D) && ln -sfnr $(@F) $@

# Every report gets a copy of the chart library, with its licence.
CHART_FILES ?= /usr/share/javascript/chart.js/chart.min.js /usr/share/doc/libjs-chart.js/copyright
charts:
ifeq ($(wildcard $(CHART_FILES)),$(CHART_FILES))
	@install -C -D -m 644 -t $(BUILD)/share/tcrun/chart.js $(CHART_FILES)
else
	@echo "make: reports will have no charts: libjs-chart.js is missing; 'make packages' installs it"
endif

# Only the _sz opt sets need the runtime, so a machine without its compiler still gets the rest.
ifeq ($(shell $(RUNTIME_CC) --version >/dev/null 2>&1 && echo works),works)
runtime: $(foreach kind,o a,$(RUNTIME_TARGETS:%=$(BUILD)/runtime/szrt_native_%.$(kind))) sandbox-base board-objects
else
runtime:
	@echo "make: the _sz opt sets lack their runtime: '$(RUNTIME_CC)' does not work; 'make packages' installs it"
endif

$(BUILD)/runtime/szrt_native_%.o: $(wildcard runtime/*.[ch])
	@mkdir -p $(@D)
	$(call runtime_cc,$*) $(RUNTIME_MARKS_$*) -c -o $@ runtime/szrt.c

# From the archive, a program takes only the helpers that it calls.
$(BUILD)/runtime/szrt_native_%.a: $(wildcard runtime/*.[ch])
	@rm -rf $@ $(BUILD)/objects/runtime/$* && mkdir -p $(@D) $(BUILD)/objects/runtime/$*
	cd $(BUILD)/objects/runtime/$* && $(call runtime_cc,$*) $(RUNTIME_MARKS_$*) -I'$(CURDIR)' -c $(RUNTIME_MEMBERS:%='$(CURDIR)/%')
	$(AR) rcsD $@ $(BUILD)/objects/runtime/$*/*.o

include runtime/sandbox/rules.mk runtime/sandbox/libc/rules.mk runtime/boards/rules.mk packaging/rules.mk

packages:
	@scripts/install-packages build run

run: packages
	@$(MAKE) --no-print-directory -s -j$(JOBS) all
	@scripts/short-nightly $(BUILD)/bin/tcrun

test:
	@scripts/install-packages build run test buildbot deb
	@BUILD='$(BUILD)' JOBS='$(JOBS)' tests/run $(TESTS)

fuzz:
	@scripts/install-packages build run test
	@BUILD='$(BUILD)/fuzz' JOBS='$(JOBS)' tests/fuzz/run $(TESTS)

bench:
	@scripts/install-packages build run bench
	@$(MAKE) --no-print-directory -s -j$(JOBS) all $(BUILD)/bench/simulate $(BUILD)/bench/generate
	@TCRUN='$(BUILD)/bin/tcrun' JOBS='$(JOBS)' bench/run $(or $(BENCH),runner)

buildbot-demo:
	@scripts/install-packages build run buildbot
	@$(MAKE) --no-print-directory -s -j$(JOBS) all
	@rm -rf $(BUILD)/buildbot-demo
	@buildbot/example/demo.py --tcrun $(BUILD)/bin/tcrun --directory $(BUILD)/buildbot-demo

LINTED_SOURCES := $(call files_in,$(AREAS) tests/unit tests/fuzz bench/history,*.c) runtime/boards/avr_simulator.c
LINTED_HEADERS := $(call files_in,$(AREAS) tests/unit tests/fuzz bench/history,*.h)
SHELL_SCRIPTS := .ci/run tests/run tests/fuzz/run tests/peers/run $(wildcard scripts/*) $(call files_in,tests,*.sh) \
	$(call files_in,tests,*.bash)
PYTHON_SCRIPTS := bench/run $(call files_in,$(AREAS) tests bench,*.py)

lint:
	@scripts/install-packages build run lint
	@$(MAKE) --no-print-directory -s -k -j$(JOBS) -O lint-format lint-shell lint-python lint-types lint-runtime \
		lint-page lint-layers $(patsubst %.c,$(BUILD)/lint/%.passed,$(LINTED_SOURCES))

lint-format:
	clang-format-14 --dry-run -Werror $(LINTED_SOURCES) $(LINTED_HEADERS) $(call files_in,runtime,*.[ch])

lint-layers:
	scripts/check-layers

lint-shell:
	shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_SCRIPTS)

lint-python:
	flake8 --max-line-length=120 $(PYTHON_SCRIPTS)

# Buildbot 3.7 has no type annotations.
lint-types:
	mypy --strict --ignore-missing-imports --allow-subclassing-any --no-namespace-packages \
		--cache-dir $(BUILD)/lint/mypy bench/run $(call files_in,$(AREAS) bench tests/peers,*.py)

# Only Debian's own node looks in /usr/share/nodejs unasked.
lint-page:
	tsc -p results/report
	NODE_PATH=/usr/share/nodejs eslint -f unix -c results/report/eslintrc.json results/report/page

lint-runtime: lint-sandbox-base
	$(foreach target,$(RUNTIME_TARGETS),$(call runtime_cc,$(target)) -Werror -fsyntax-only runtime/szrt.c &&) true

# gcc finds some faults only while it optimises. clang sees the checking build, so both variants are covered.
$(BUILD)/lint/%.passed: %.c .clang-tidy
	@mkdir -p $(@D)
	gcc $(PROJECT_FLAGS) -Werror -O2 -MMD -MP -MT $@ -MF $(@:.passed=.d) -S -o /dev/null $<
	clang-14 $(PROJECT_FLAGS) -DTCRUN_CHECKING -Werror -fsyntax-only $<
	clang-tidy-14 --quiet $< -- $(PROJECT_FLAGS) -DTCRUN_CHECKING -fno-caret-diagnostics
	@touch $@

install: all install-sandbox install-boards install-manual
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(PROGRAMS)
	install -D -t '$(DESTDIR)$(PREFIX)/lib/tcrun' $(RUSAGE_WRAPPER)
	for object in $(BUILD)/runtime/*.[ao] $(PRELOAD); do \
		[ ! -e "$$object" ] || install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib/tcrun' "$$object" || exit; \
	done
	rm -rf '$(DESTDIR)$(PREFIX)/share/tcrun' && mkdir -p '$(DESTDIR)$(PREFIX)/share/tcrun'
	cp -R --parents $(INSTALLED_DATA) '$(DESTDIR)$(PREFIX)/share/tcrun'
	[ ! -d $(BUILD)/share/tcrun/chart.js ] || cp -R $(BUILD)/share/tcrun/chart.js '$(DESTDIR)$(PREFIX)/share/tcrun'

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(call objects_in,$(AREAS) tests/unit tests/fuzz bench/history))
-include $(patsubst %.c,$(BUILD)/lint/%.d,$(LINTED_SOURCES))
