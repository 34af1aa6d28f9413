// Both x86 sandboxes run in the 64-bit loader itself.
//
// x86-32 runs in compatibility mode, in two segments of the local descriptor table. Their base is 0, since
// any other slows every access; so the sandbox is the loader's lowest GiB. A trampoline jumps far, to a
// 64-bit stub past the data segment's limit.
//
// AMD's processors use their cache of decoded instructions only in a code segment of a whole 4 GiB. That is
// safe if the loader owns all 4: as on x86-64, a masked branch then reaches validated code, a trampoline, a
// halt or a page that cannot be executed. Failing that, the segment ends with the code.
//
// x86-64 lies between its guards, and the gate's record in the page below them. A trampoline finds that from
// r15, and so holds no address of the host's.
#include "runtime/sandbox/loader/machine.h"

#include "runtime/sandbox/abi.h"
#include "runtime/sandbox/loader/x86/gate.h"

#ifdef __x86_64__

#include <asm/ldt.h>
#include <cpuid.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MACHINE_GUARD_BYTES (10 * SANDBOX_LARGE_BYTES)
#define MACHINE_GATE_DISTANCE (MACHINE_GUARD_BYTES + SANDBOX_PAGE_BYTES)
#define MACHINE_RESERVATION (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

enum {
    MACHINE_STUB_PAGE = SANDBOX_SMALL_BYTES + SANDBOX_PAGE_BYTES,
    MACHINE_STUB = MACHINE_STUB_PAGE + 1, // every bundle there starts with a halt
    MACHINE_STUB_END = MACHINE_STUB_PAGE + SANDBOX_PAGE_BYTES,
    MACHINE_CODE_ENTRY = 0,
    MACHINE_DATA_ENTRY = 1,
    MACHINE_WRITE_DESCRIPTOR = 0x11, // modify_ldt's function
    MACHINE_CLEAR_FLAGS = 0x202,
};

struct Machine {
    Gate *gate;
    const Space *space;
    bool is_64_bit;
};

// Appends machine code, and the operand that ends it.
static uint8_t *machine_emit(uint8_t *code, const char *opcode, uint64_t operand, size_t operand_bytes) {
    return mempcpy(mempcpy(code, opcode, strlen(opcode)), &operand, operand_bytes);
}

#define MOVE_TO_EAX "\xb8"
#define MOVE_TO_R11 "\x49\xbb"
#define ADD_R15_TO_R11 "\x4d\x01\xfb"
#define JUMP_THROUGH_R11 "\x41\xff\x23"
#define JUMP_FAR "\xea"

static void machine_write_trampolines(uint8_t *page, bool is_64_bit, uint64_t host_code_segment) {
    for (size_t service = 0; service < SANDBOX_SERVICE_COUNT; service++) {
        uint8_t *code = machine_emit(page + service * SANDBOX_TRAMPOLINE_BYTES, MOVE_TO_EAX, service, 4);
        if (is_64_bit) {
            code = machine_emit(code, MOVE_TO_R11, -MACHINE_GATE_DISTANCE, 8);
            machine_emit(code, ADD_R15_TO_R11 JUMP_THROUGH_R11, 0, 0);
        } else {
            machine_emit(code, JUMP_FAR, host_code_segment << 32 | MACHINE_STUB, 6);
        }
    }
}

// The segment covers the pages below `end`.
static bool machine_make_segment(unsigned entry, uint64_t end, uint64_t *selector, Error *error) {
    struct user_desc segment = {
        .entry_number = entry,
        .limit = end / SANDBOX_PAGE_BYTES - 1,
        .seg_32bit = 1,
        .contents = entry == MACHINE_CODE_ENTRY ? MODIFY_LDT_CONTENTS_CODE : MODIFY_LDT_CONTENTS_DATA,
        .limit_in_pages = 1,
    };
    *selector = entry << 3 | 7; // in the local table, for user mode
    return syscall(SYS_modify_ldt, MACHINE_WRITE_DESCRIPTOR, &segment, sizeof segment) == 0 ||
           error_set_system(error, "the x86-32 sandbox needs a kernel with CONFIG_MODIFY_LDT_SYSCALL, and a "
                                   "container that allows the call: modify_ldt");
}

// The firmware can switch this off.
static bool machine_data_cannot_run(void) {
    enum { NO_EXECUTE = 1 << 20 };
    unsigned unused, features;
    __cpuid(0x80000001, unused, unused, unused, features);
    return features & NO_EXECUTE;
}

static bool machine_claim(uintptr_t start, uintptr_t end) {
    return mmap((void *)start, end - start, PROT_NONE, MACHINE_RESERVATION | MAP_FIXED_NOREPLACE, -1, 0) ==
           (void *)start;
}

static bool machine_reserve_32(Machine *machine, Arena *arena, uint64_t code_end, Error *error) {
    Gate *gate = machine->gate = ARENA_NEW(arena, Gate);
    uint8_t *page = (uint8_t *)MACHINE_STUB_PAGE;
    if (!machine_claim(SANDBOX_TRAMPOLINES, MACHINE_STUB_END) ||
        mprotect(page, SANDBOX_PAGE_BYTES, PROT_READ | PROT_WRITE) != 0)
        return error_set_system(error,
                                "cannot reserve the lowest GiB; check ulimit -v, and that vm.mmap_min_addr "
                                "is at most 65536");
    space_fill_with_halts(page, SANDBOX_PAGE_BYTES, PROGRAM_X86_32);
    machine_emit(machine_emit((uint8_t *)MACHINE_STUB, MOVE_TO_R11, (uintptr_t)gate, 8), JUMP_THROUGH_R11, 0,
                 0);
    if (mprotect(page, SANDBOX_PAGE_BYTES, PROT_READ | PROT_EXEC) != 0)
        return error_set_system(error, "cannot make the sandbox's gate executable");
    if (machine_data_cannot_run() && machine_claim(MACHINE_STUB_END, SANDBOX_LARGE_BYTES))
        code_end = SANDBOX_LARGE_BYTES;
    if (!machine_make_segment(MACHINE_CODE_ENTRY, code_end, &gate->code_segment, error) ||
        !machine_make_segment(MACHINE_DATA_ENTRY, SANDBOX_SMALL_BYTES, &gate->data_segment, error))
        return false;
    gate->stack_segment = gate->data_segment;
    return true;
}

static bool machine_reserve_64(Machine *machine, Error *error) {
    // One sandbox's size more than is needed, for alignment.
    size_t size = MACHINE_GATE_DISTANCE + 2 * SANDBOX_LARGE_BYTES + MACHINE_GUARD_BYTES;
    void *start = mmap(NULL, size, PROT_NONE, MACHINE_RESERVATION, -1, 0);
    uintptr_t base =
        ((uintptr_t)start + MACHINE_GATE_DISTANCE + SANDBOX_LARGE_BYTES - 1) & -SANDBOX_LARGE_BYTES;
    Gate *gate = machine->gate = (Gate *)(base - MACHINE_GATE_DISTANCE);
    if (start == MAP_FAILED || mprotect(gate, SANDBOX_PAGE_BYTES, PROT_READ | PROT_WRITE) != 0)
        return error_set_system(error, "cannot reserve %zu GiB of address space; check ulimit -v",
                                size >> 30);
    if (!machine_data_cannot_run())
        return error_set(error, "this processor executes data; enable NX or XD in its firmware");
    gate->r15 = gate->rbp = base;
    return true;
}

Machine *machine_load(Arena *arena, const Program *program, Space *space, Error *error) {
    if (program->target == PROGRAM_ARM) {
        error_set(error, "this loader runs only x86 programs");
        return NULL;
    }
    Machine *machine = ARENA_NEW(arena, Machine);
    *machine = (Machine){.space = space, .is_64_bit = program->target == PROGRAM_X86_64};
    if (machine->is_64_bit ? !machine_reserve_64(machine, error)
                           : !machine_reserve_32(machine, arena, program_segment_end(program, 0), error))
        return NULL;
    machine->gate->leave = gate_leave;
    machine->gate->flags = MACHINE_CLEAR_FLAGS;
    uint8_t trampolines[SANDBOX_PAGE_BYTES];
    uint64_t host_code_segment;
    __asm__("mov %%cs, %0" : "=r"(host_code_segment));
    space_fill_with_halts(trampolines, sizeof trampolines, program->target);
    machine_write_trampolines(trampolines, machine->is_64_bit, host_code_segment);
    return space_load(space, machine->gate->r15, program, trampolines, error) ? machine : NULL;
}

// The stack's zeros serve as the return address.
uint32_t machine_prepare_entry(Machine *machine, uint32_t start) {
    uint32_t arguments = start - 16;
    if (machine->is_64_bit)
        machine->gate->rdi = start;
    else
        space_write(machine->space, arguments, &start, sizeof start);
    machine->gate->stack = machine->space->base + arguments - (machine->is_64_bit ? 8 : 4);
    gate_reset_floating_point();
    return 0;
}

// Pops the return address, and clears the registers that a call may change.
static bool machine_take_call(Machine *machine, MachineCall *call) {
    Gate *gate = machine->gate;
    uint32_t stack = (uint32_t)gate->stack, word_bytes = machine->is_64_bit ? 8 : 4;
    *call = (MachineCall){(uint32_t)gate->rax, {gate->rdi, gate->rsi, gate->rdx, gate->rcx}, 0};
    gate->rcx = gate->rdx = 0;
    if (machine->is_64_bit)
        gate->rsi = gate->rdi = 0;
    gate->stack = machine->space->base + (uint32_t)(stack + word_bytes);
    return space_read(machine->space, stack, &call->return_address, sizeof call->return_address) &&
           (machine->is_64_bit ||
            space_read(machine->space, stack + word_bytes, call->arguments, sizeof call->arguments));
}

bool machine_run(Machine *machine, uint32_t address, uint32_t result, MachineCall *call) {
    machine->gate->counter = machine->space->base + address;
    machine->gate->rax = result;
    gate_enter(machine->gate);
    return machine_take_call(machine, call);
}

#else

#include <stdlib.h>

Machine *machine_load(Arena *arena, const Program *program, Space *space, Error *error) {
    (void)arena, (void)space;
    error_set(error, "the %s sandbox needs an x86-64 host", program_targets[program->target].name);
    return NULL;
}

// Neither can be reached without a machine.
uint32_t machine_prepare_entry(Machine *machine, uint32_t start) {
    (void)machine, (void)start;
    abort();
}

bool machine_run(Machine *machine, uint32_t address, uint32_t result, MachineCall *call) {
    (void)machine, (void)address, (void)result, (void)call;
    abort();
}

#endif
