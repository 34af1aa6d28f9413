# The Makefile's rules for tcrun-sandbox and the linker scripts of sandboxed programs.
SANDBOX_SCRIPTS := $(RUNTIME_TARGETS:%=$(BUILD)/runtime/sandbox_%.ld)
# A linker script gives its filler in the order of the bytes.
SANDBOX_HALT_x8632 := 0xF4F4F4F4
SANDBOX_HALT_x8664 := 0xF4F4F4F4
SANDBOX_HALT_arm32 := 0xFFDEFEE7

.PHONY: sandbox install-sandbox
sandbox: $(SANDBOX_SCRIPTS)

$(BUILD)/runtime/sandbox_%.ld: runtime/sandbox/program.ld.in runtime/sandbox/abi.h
	@mkdir -p $(@D)
	$(CC) -E -P -x assembler-with-cpp -I. -DHALT=$(SANDBOX_HALT_$*) -o $@ $<

install-sandbox: sandbox
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib/tcrun' $(SANDBOX_SCRIPTS)
