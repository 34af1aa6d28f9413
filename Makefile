# `make` only builds. Sources are found by folder, so a new file needs no entry here.
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
PROJECT_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. $(WARNINGS)

sources_in = $(sort $(shell find $(wildcard $(1)) /dev/null -name sample -prune -o -name '*.c' -print))
objects_of = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

SUPPORT_OBJECTS := $(call objects_of,$(call sources_in,support))
RUNNER_OBJECTS := $(call objects_of,$(call sources_in,runner suites results buildbot))
TRANSLATOR_OBJECTS := $(call objects_of,$(call sources_in,translator))
RUNNER_LIBRARIES := -lsqlite3 -lelf -larchive -ljansson -linih -lzstd -lxxhash -lmd -lm
TRANSLATOR_LIBRARIES := -lelf

.PHONY: all clean
all: $(BUILD)/bin/tcrun $(BUILD)/bin/tcrun-sz

$(BUILD)/bin/tcrun: $(RUNNER_OBJECTS) $(SUPPORT_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(RUNNER_LIBRARIES)

$(BUILD)/bin/tcrun-sz: $(TRANSLATOR_OBJECTS) $(SUPPORT_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TRANSLATOR_LIBRARIES)

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(SUPPORT_OBJECTS) $(RUNNER_OBJECTS) $(TRANSLATOR_OBJECTS))
