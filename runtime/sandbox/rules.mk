# The Makefile's rules for tcrun-sandbox and the linker scripts of sandboxed programs.
SANDBOX_SCRIPTS := $(SANDBOX_TARGETS:%=$(BUILD)/runtime/sandbox_%.ld)
# A linker script gives its filler in the order of the bytes.
SANDBOX_HALT_x8632 := 0xF4F4F4F4
SANDBOX_HALT_x8664 := 0xF4F4F4F4
SANDBOX_HALT_arm32 := 0xFFDEFEE7

SANDBOX_SHARED := $(wildcard runtime/sandbox/validator/*.c) \
	$(filter-out %/main.c %/emulator.c,$(wildcard runtime/sandbox/loader/*.c))
SANDBOX_HOST_OBJECTS := $(patsubst %,$(BUILD)/objects/%.o,$(basename $(SANDBOX_SHARED) \
	$(addprefix runtime/sandbox/loader/,main emulator x86/machine x86/gate)))
# The x86-32 sandbox is the loader's lowest GiB. A static program also starts sooner.
SANDBOX_LINK_FLAGS := $(if $(SANITIZE),-Xlinker -Ttext-segment=0x50000000,-static-pie)

SANDBOX_ARM := $(BUILD)/lib/tcrun/sandbox-arm32
SANDBOX_ARM_CC := $(RUNTIME_CC) $(RUNTIME_FLAGS_arm32)
SANDBOX_ARM_FLAGS := $(PROJECT_FLAGS) -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 -O2
SANDBOX_ARM_SOURCES := $(SANDBOX_SHARED) $(wildcard runtime/sandbox/loader/arm/*.[cS]) \
	$(patsubst %,support/%.c,arena command error file memory spelling text vector)
SANDBOX_ARM_OBJECTS := $(SANDBOX_ARM_SOURCES:%=$(BUILD)/objects/arm32/%.o)
# These options print a bare name for what they cannot find.
SANDBOX_ARM_TOOLS := $(filter /%,$(shell for option in file-name=libc.a file-name=libgcc.a prog-name=ld.lld; do \
	$(SANDBOX_ARM_CC) -print-$$option 2>/dev/null; done))

.PHONY: sandbox sandbox-arm install-sandbox lint-sandbox
sandbox: $(BUILD)/bin/tcrun-sandbox $(SANDBOX_SCRIPTS) sandbox-arm

ifeq ($(words $(SANDBOX_ARM_TOOLS)),3)
sandbox-arm: $(SANDBOX_ARM)
else
sandbox-arm:
	@echo "make: the sandbox lacks its ARM loader: '$(RUNTIME_CC)' cannot link for ARM; 'make packages' sees to that"
endif

$(BUILD)/objects/%.o: %.S
	@mkdir -p $(@D)
	$(CC) -I. -MMD -MP -c -o $@ $<

$(BUILD)/bin/tcrun-sandbox: $(SANDBOX_HOST_OBJECTS) $(call archives_of,support)
	$(link) $(SANDBOX_LINK_FLAGS)

$(BUILD)/objects/arm32/%.o: %
	@mkdir -p $(@D)
	$(SANDBOX_ARM_CC) $(SANDBOX_ARM_FLAGS) -MMD -MP -c -o $@ $<

# It lies above the sandbox, and above the place where qemu puts its stack.
$(SANDBOX_ARM): $(SANDBOX_ARM_OBJECTS)
	@mkdir -p $(@D)
	$(SANDBOX_ARM_CC) -static -fuse-ld=lld -Wl,--image-base=0x70000000,-z,noexecstack -o $@ $^

$(BUILD)/tests/unit-sandbox: $(patsubst %,$(BUILD)/objects/runtime/sandbox/loader/%.o,confine grants)
$(BUILD)/fuzzers/sandbox-x86: TRANSLATOR_LIBRARIES += -lZydis

lint-runtime: lint-sandbox
lint-sandbox:
	$(SANDBOX_ARM_CC) $(SANDBOX_ARM_FLAGS) -Werror -fsyntax-only $(filter %.c,$(SANDBOX_ARM_SOURCES))

$(BUILD)/runtime/sandbox_%.ld: runtime/sandbox/program.ld.in runtime/sandbox/abi.h
	@mkdir -p $(@D)
	$(CC) -E -P -x assembler-with-cpp -I. -DHALT=$(SANDBOX_HALT_$*) -o $@ $<

install-sandbox: sandbox
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib/tcrun' $(SANDBOX_SCRIPTS)
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(BUILD)/bin/tcrun-sandbox
	[ ! -e $(SANDBOX_ARM) ] || install -t '$(DESTDIR)$(PREFIX)/lib/tcrun' $(SANDBOX_ARM)

-include $(SANDBOX_ARM_OBJECTS:.o=.d) $(BUILD)/objects/runtime/sandbox/loader/x86/gate.d
