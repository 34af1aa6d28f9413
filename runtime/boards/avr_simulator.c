// `avr-simulator MCU PROGRAM` runs a program that is linked with avr.S on simavr's core, and ends as it does.
// simavr's own command has no exit status, restarts a program that resets, and waits for gdb after a crash.
// A program sees nothing of this machine but its standard streams: even its timers count simulated cycles.
#include "runtime/boards/avr_calls.h"

#include <fcntl.h>
#include <gelf.h>
#include <signal.h>
#include <simavr/sim_avr.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    SIMULATOR_FAILED = 125,
    SIMULATOR_LAST_ADDRESS = 0xffff, // of data; avr.ld starts the stack there
    SIMULATOR_DATA_SPACE = 0x800000, // where the linker's addresses stop meaning flash
    SIMULATOR_CALL_REGISTER = 22,
    SIMULATOR_VALUE_REGISTER = 24,
};

static _Noreturn void simulator_refuse(const char *subject, const char *problem) {
    fprintf(stderr, "avr-simulator: %s: %s\n", subject, problem);
    exit(SIMULATOR_FAILED);
}

// Dies of the signal that an operating system would have sent.
static _Noreturn void simulator_crash(const avr_t *avr, int number, const char *deed) {
    fflush(stdout);
    fprintf(stderr, "avr-simulator: the program %s, at 0x%x\n", deed, (unsigned)avr->pc);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    raise(number);
    exit(128 + number);
}

// simavr only logs an invalid instruction, and would go on.
static void simulator_log(avr_t *avr, const int level, const char *format, va_list arguments) {
    if (level != LOG_ERROR || !avr)
        return;
    vfprintf(stderr, format, arguments);
    simulator_crash(avr, SIGILL, "did what the processor cannot");
}

static void simulator_skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {
    (void)avr, (void)cycles;
}

// Returns the end of what it put in flash.
static size_t simulator_load(avr_t *avr, const char *path) {
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(open(path, O_RDONLY), ELF_C_READ, NULL);
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header) || header.e_machine != EM_AVR || header.e_type != ET_EXEC)
        simulator_refuse(path, "cannot read it as an AVR executable");
    size_t end = 0;
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
        if (segment.p_type != PT_LOAD || !segment.p_filesz || segment.p_paddr >= SIMULATOR_DATA_SPACE)
            continue;
        const Elf_Data *data =
            elf_getdata_rawchunk(elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_BYTE);
        if (!data || segment.p_paddr + data->d_size > (size_t)avr->flashend + 1)
            simulator_refuse(path, "it is damaged, or too large for the flash");
        memcpy(avr->flash + segment.p_paddr, data->d_buf, data->d_size);
        if (end < segment.p_paddr + data->d_size)
            end = segment.p_paddr + data->d_size;
    }
    elf_end(elf);
    return end;
}

static unsigned simulator_word(const avr_t *avr, size_t address) {
    return address < avr->flashend ? avr->flash[address] | (unsigned)avr->flash[address + 1] << 8 : 0;
}

static void simulator_serve(avr_t *avr) {
    uint8_t *value = &avr->data[SIMULATOR_VALUE_REGISTER];
    int result = 0;
    if (simulator_word(avr, avr->pc + 2) != AVR_CALL_MARK)
        simulator_crash(avr, SIGTRAP, "reached a breakpoint");
    switch (avr->data[SIMULATOR_CALL_REGISTER]) {
    case AVR_CALL_GET:
        result = getchar();
        result = result == EOF ? AVR_END_OF_INPUT : result;
        break;
    case AVR_CALL_PUT_OUTPUT: result = putchar(*value) == EOF; break;
    case AVR_CALL_PUT_ERROR: result = fputc(*value, stderr) == EOF; break;
    case AVR_CALL_EXIT: exit(*value);
    case AVR_CALL_ABORT: simulator_crash(avr, SIGABRT, "aborted");
    default: simulator_crash(avr, SIGSYS, "made an unknown call");
    }
    value[0] = (uint8_t)result;
    value[1] = (uint8_t)((unsigned)result >> 8);
    avr->pc += 4;
}

// One instruction at a time. Only the call of exit ends it well.
static _Noreturn void simulator_run(avr_t *avr, size_t end) {
    for (;;) {
        if (avr->pc >= end)
            simulator_crash(avr, SIGSEGV, "jumped out of its code");
        if (simulator_word(avr, avr->pc) == AVR_BREAK) {
            simulator_serve(avr);
            continue;
        }
        int state = avr_run(avr);
        if (state != cpu_Running && state != cpu_Sleeping)
            simulator_crash(avr, SIGSEGV, "stopped without calling exit");
        if (avr->pc == 0)
            simulator_crash(avr, SIGSEGV, "reset the processor");
    }
}

int main(int count, char **words) {
    if (count != 3)
        simulator_refuse("usage", "avr-simulator MCU PROGRAM; the program can have no arguments");
    setvbuf(stdout, NULL, _IONBF, 0); // so that a program that hangs has shown all that it printed
    avr_global_logger_set(simulator_log);
    avr_t *avr = avr_make_mcu_by_name(words[1]);
    if (!avr)
        simulator_refuse(words[1], "simavr has no such processor");
    avr->ramend = SIMULATOR_LAST_ADDRESS;
    if (avr_init(avr) != 0)
        simulator_refuse(words[1], "simavr cannot start it");
    avr->sleep = simulator_skip_sleep;
    simulator_run(avr, simulator_load(avr, words[2]));
}
