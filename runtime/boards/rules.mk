# What the bare-metal targets link with and run on. builtin.ini calls this folder {boards}.
BOARDS := $(BUILD)/lib/tcrun/boards
BOARD_FLAGS_riscv := --target=riscv64-unknown-elf -march=rv64imafdc -mabi=lp64d -mcmodel=medany -mno-relax -O2 \
	-ffreestanding -fno-addrsig $(WARNINGS)
BOARD_FLAGS_avr := --target=avr -mmcu=atmega128 -nostdlib -I.
HAS_SIMAVR := $(shell $(CC) $(CPPFLAGS) -E -include simavr/sim_avr.h -x c /dev/null >/dev/null 2>&1 && echo yes)

.PHONY: boards board-objects install-boards
boards: $(BOARDS)/riscv-linux $(patsubst runtime/boards/%,$(BOARDS)/%,$(wildcard runtime/boards/*.ld)) \
	$(if $(HAS_SIMAVR),$(BOARDS)/avr-simulator)
board-objects: $(BOARDS)/riscv.o $(BOARDS)/avr.o

$(BOARDS)/%.ld: runtime/boards/%.ld
	install -D -m 644 $< $@

# A view of /usr in which clang finds the GCC for riscv64 Linux, and cannot take the bare-metal one for it.
$(BOARDS)/riscv-linux:
	mkdir -p $@/lib/gcc $@/lib/gcc-cross
	ln -sfn /usr/lib/gcc/riscv64-linux-gnu $@/lib/gcc/riscv64-linux-gnu
	ln -sfn /usr/lib/gcc-cross/riscv64-linux-gnu $@/lib/gcc-cross/riscv64-linux-gnu

$(BOARDS)/riscv.o: runtime/boards/riscv.c
$(BOARDS)/avr.o: runtime/boards/avr.S runtime/boards/avr_calls.h
$(BOARDS)/riscv.o $(BOARDS)/avr.o:
	@mkdir -p $(@D)
	$(RUNTIME_CC) $(BOARD_FLAGS_$(basename $(@F))) -c -o $@ $<

# Never with sanitizers, which would take the signals that it raises for its own faults.
$(BOARDS)/avr-simulator: runtime/boards/avr_simulator.c runtime/boards/avr_calls.h
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) -O2 -g $(LDFLAGS) -o $@ $< -lsimavr -lelf

install-boards: all
	mkdir -p '$(DESTDIR)$(PREFIX)/lib/tcrun' && cp -R $(BOARDS) '$(DESTDIR)$(PREFIX)/lib/tcrun'
