# The Makefile's rules for the part of the sandboxed runtime that needs nothing from newlib. clang makes its
# bitcode once, and each new translator translates it again.
SANDBOX_BASE := runtime/sandbox/libc/base
SANDBOX_BASE_SOURCES := $(wildcard $(SANDBOX_BASE)/*.c) runtime/divide.c
SANDBOX_BASE_HEADERS := $(wildcard $(SANDBOX_BASE)/*.h) runtime/szrt.h runtime/sandbox/abi.h \
	runtime/sandbox/libc/include/sys/fenv.h
# Pointers have 32 bits there, though the objects are ELF64.
SANDBOX_BASE_FLAGS_x8664 := --target=x86_64-linux-gnux32
sandbox_base_cc = $(call runtime_cc,$(1)) $(SANDBOX_BASE_FLAGS_$(1)) -fno-pic -ffp-contract=off -I'$(CURDIR)'
sandbox_base_work = $(BUILD)/objects/$(SANDBOX_BASE)/$(1)

.PHONY: sandbox-base lint-sandbox-base
sandbox-base: $(SANDBOX_TARGETS:%=$(BUILD)/runtime/szrt_sandbox_%.a)

$(call sandbox_base_work,%)/compiled: $(SANDBOX_BASE_SOURCES) $(SANDBOX_BASE_HEADERS) $(SANDBOX_BASE)/%.S \
		$(SANDBOX_BASE)/routine.inc
	@rm -rf $(@D) && mkdir -p $(@D)
	cd $(@D) && $(call sandbox_base_cc,$*) -emit-llvm -c $(SANDBOX_BASE_SOURCES:%='$(CURDIR)/%')
	$(RUNTIME_CC) $(RUNTIME_FLAGS_$*) -I. -c -o $(@D)/machine.o $(SANDBOX_BASE)/$*.S
	@touch $@

$(BUILD)/runtime/szrt_sandbox_%.a: $(call sandbox_base_work,%)/compiled $(BUILD)/bin/tcrun-sz
	@mkdir -p $(@D) && rm -f $@
	for module in $(<D)/*.bc; do \
		$(BUILD)/bin/tcrun-sz -sandbox -O2 -ffunction-sections -o "$${module%.bc}.o" "$$module" || exit; \
	done
	$(AR) rcsD $@ $(<D)/*.o

lint-sandbox-base:
	$(foreach target,$(SANDBOX_TARGETS),\
		$(call sandbox_base_cc,$(target)) -Werror -fsyntax-only $(SANDBOX_BASE_SOURCES) &&) true
