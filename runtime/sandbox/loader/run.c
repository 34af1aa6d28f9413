#include "runtime/sandbox/loader/run.h"

#include "runtime/sandbox/loader/confine.h"
#include "runtime/sandbox/loader/fault.h"
#include "runtime/sandbox/loader/machine.h"
#include "runtime/sandbox/loader/probe.h"
#include "runtime/sandbox/loader/services.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum { RUN_FILE_LIMIT = 512 << 20 };

typedef struct Run {
    const Finish *how;
    Program program;
    Space space;
    Grants grants;
    Services services;
    Machine *machine;
    FaultWatch *watch;
    uint32_t start;
} Run;

bool run_read_program(Arena *arena, const Options *options, Bytes *file, Error *error) {
    if (options->action != OPTIONS_PROBE)
        return file_read(arena, options->arguments.items[0], RUN_FILE_LIMIT, file, error);
    *file = probe_program(arena, options->probed);
    return true;
}

static bool run_prepare(Run *run, Arena *arena, const Options *options, Error *error) {
    return (run->machine = machine_load(arena, &run->program, &run->space, error)) &&
           space_push_start(&run->space, &options->arguments, &options->environment, &run->start, error) &&
           grants_open(arena, &options->writable_directories, &options->readable_directories, &run->grants,
                       error) &&
           services_start(&run->services, &run->space, &run->grants, run->how, error) &&
           (run->watch = fault_watch(&run->space, run->program.target, run->how, error)) &&
           confine_process(&run->grants, error);
}

static _Noreturn void run_fault(const Run *run, uint32_t address, const char *cause) {
    char message[128];
    snprintf(message, sizeof message, "SIGSEGV at 0x%" PRIx32 ": %s", address, cause);
    finish(run->how, FINISH_SIGNAL, SIGSEGV, message);
}

static _Noreturn void run_serve(Run *run) {
    const ProgramTargetInfo *target = &program_targets[run->program.target];
    uint32_t address = run->program.entry, result = machine_prepare_entry(run->machine, run->start);
    for (;;) {
        MachineCall call;
        run->watch->is_inside = true;
        bool is_whole = machine_run(run->machine, address, result, &call);
        run->watch->is_inside = false;
        if (!is_whole)
            run_fault(run, SANDBOX_TRAMPOLINE(call.service), "a service was called with a bad stack pointer");
        result = (uint32_t)services_call(&run->services, call.service, call.arguments);
        // The program may have jumped to the trampoline, with any return address.
        address = call.return_address & -target->bundle_bytes;
        if (address >= run->space.code_end)
            run_fault(run, address, "a service would return outside the code");
    }
}

void run_program(Arena *arena, const Options *options, Bytes file, const Finish *how) {
    Run run = {.how = how};
    Refusal refusal;
    Error error;
    if (!program_validate(arena, file, &run.program, &refusal))
        finish(how, FINISH_REFUSED, 0,
               text_format(arena, "%s: %s",
                           options->arguments.count ? options->arguments.items[0] : "the probe",
                           refusal_describe(arena, &refusal)));
    if (!run_prepare(&run, arena, options, &error))
        finish(how, FINISH_TROUBLE, 0, error.message);
    run_serve(&run);
}
