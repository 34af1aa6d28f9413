#include "translator/functions.h"

#include "translator/codegen/allocator.h"

#include "translator/dump.h"
#include "translator/legalize/check.h"
#include "translator/optimize/optimize.h"
#include "translator/workers.h"

enum { SMALL_FUNCTION = 32 }; // instructions

// One function on its way. The arena owns all that the passes make.
typedef struct Work {
    Arena arena;
    Failure failure;
    Statistics statistics;
    Dump dump;
    unsigned verbose;
    const FunctionCode *code; // NULL if it failed
} Work;

typedef struct Functions {
    Translation *translation;
    VECTOR(uint32_t) globals;
    Work *slots;
} Functions;

// Ends a stage. True if its result is to be dumped, under the heading that this prints.
static bool functions_end_stage(Work *work, Stage stage, unsigned verbose, const char *heading) {
    statistics_charge(&work->statistics, stage);
    if (work->verbose & verbose)
        dump_print(&work->dump, "=== %s: %s\n", work->failure.subject_name, heading);
    return work->verbose & verbose;
}

// The passes, in order. `scratch` is for what one needs only while it runs, so the next reuses that memory.
static const FunctionCode *functions_run_passes(const Translation *translation, Work *work, Arena *scratch,
                                                uint32_t global) {
    Arena *arena = &work->arena;
    Failure *failure = &work->failure;
    const Target *target = translation->target;
    bool optimizes = translation->options->recipe == RECIPE_O2;
    uint64_t *counters = work->statistics.counters;

    IrFunction *source = bitcode_read_function(translation->bitcode, arena, failure, global);
    if (functions_end_stage(work, STAGE_READ, VERBOSE_SOURCE, "as read"))
        dump_ir(&work->dump, source);
    IrFunction *legal = legalize_function(&translation->legal, arena, failure, source);
    check_assert_legal(&translation->legal, arena, legal);
    Flow flow = flow_analyze(arena, legal, optimizes);
    if (optimizes) {
        optimize_function(arena, scratch, legal, &flow);
        arena_reset(scratch);
        check_assert_legal(&translation->legal, arena, legal);
    }
    if (functions_end_stage(work, STAGE_LEGALIZE, VERBOSE_LEGAL, "legalised"))
        dump_ir(&work->dump, legal);
    MachineFunction *machine =
        selector_run(arena, failure, translation->legal.module, legal, target->selector, &flow);
    if (functions_end_stage(work, STAGE_SELECT, VERBOSE_SELECTED, "selected"))
        dump_machine(&work->dump, machine, false);

    machine->scratch = scratch;
    (optimizes ? allocator_scan : allocator_use_stack)(machine);
    arena_reset(scratch);
    if (functions_end_stage(work, STAGE_ALLOCATE, VERBOSE_ALLOCATED, "allocated"))
        dump_machine(&work->dump, machine, true);
    const FunctionCode *code = target->emit(machine);
    functions_end_stage(work, STAGE_ENCODE, VERBOSE_STATUS, "translated");

    counters[COUNTER_FUNCTIONS] = 1;
    counters[COUNTER_SOURCE] = source->instructions.count - 1 - source->signature.parameter_count;
    counters[COUNTER_LEGAL] = legal->instructions.count - 1;
    counters[COUNTER_MACHINE] = machine->instructions.count;
    counters[COUNTER_MOVES] = machine->moves.count + machine->edge_moves.count;
    counters[COUNTER_CODE_BYTES] = code->text.count;
    return code;
}

static uint32_t functions_weigh(void *self, size_t number) {
    const Functions *functions = self;
    return functions->translation->legal.module->globals.items[functions->globals.items[number]].body_size;
}

static void functions_prepare(void *self, size_t number, size_t slot, Arena *scratch) {
    const Functions *functions = self;
    const Translation *translation = functions->translation;
    const TranslateOptions *options = translation->options;
    const Module *module = translation->legal.module;
    Work *work = &functions->slots[slot];
    const char *name = module->globals.items[functions->globals.items[number]].name;
    work->failure.subject_kind = "function";
    work->failure.subject_name = name;
    work->statistics = (Statistics){.is_timing = options->reports_times};
    work->dump = (Dump){.arena = &work->arena, .module = module, .target = translation->target};
    work->verbose =
        !options->verbose_focus || text_equal(options->verbose_focus, name) ? options->verbose : 0;
    work->code = NULL;
    statistics_start(&work->statistics);
    if (!setjmp(work->failure.recovery))
        work->code = functions_run_passes(translation, work, scratch, functions->globals.items[number]);
}

// A failure must land in the thread that met it.
static bool functions_place(Object *object, Work *work) {
    object->failure = &work->failure;
    if (setjmp(work->failure.recovery))
        return false;
    statistics_start(&work->statistics);
    object_add_function(object, work->code);
    statistics_charge(&work->statistics, STAGE_PLACE);
    return true;
}

static void functions_warn(const Translation *translation, Work *work) {
    const Global *global = &translation->legal.module->globals.items[work->code->function->global];
    const TranslateOptions *options = translation->options;
    if (!options->warn)
        return;
    VECTOR_EACH (warning, &work->code->function->warnings)
        options->warn(*warning, global->name);
    if (global->diagnostics.has_frame_limit && work->code->frame_size > global->diagnostics.frame_limit)
        options->warn(text_format(&work->arena, "a stack frame size of %u bytes exceeds warn-stack-size=%u",
                                  work->code->frame_size, global->diagnostics.frame_limit),
                      global->name);
}

static bool functions_accept(void *self, size_t slot) {
    const Functions *functions = self;
    Translation *translation = functions->translation;
    Work *work = &functions->slots[slot];
    if (work->dump.text.count)
        fwrite(work->dump.text.items, 1, work->dump.text.count, translation->options->log);
    bool is_placed = work->code && functions_place(translation->object, work);
    if (is_placed)
        functions_warn(translation, work);
    else
        translation->failure.error = work->failure.error;
    statistics_add(&translation->statistics, &work->statistics);
    // Threads have many slots, which cannot each keep room for a large function. Small ones are too many to
    // meet at the lock of the heap.
    bool is_large = work->statistics.counters[COUNTER_SOURCE] > SMALL_FUNCTION;
    (translation->options->threads > 1 && is_large ? arena_release : arena_reset)(&work->arena);
    return is_placed;
}

bool functions_translate(Translation *translation) {
    const Module *module = translation->legal.module;
    unsigned threads = translation->options->threads;
    Functions functions = {translation,
                           .slots = ARENA_ARRAY(translation->arena, Work, workers_slot_count(threads))};
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i].kind == GLOBAL_FUNCTION && module->globals.items[i].is_defined)
            VECTOR_PUSH(translation->arena, &functions.globals, i);
    bool succeeded = workers_run(&(WorkersClient){&functions, functions.globals.count, functions_weigh,
                                                  functions_prepare, functions_accept},
                                 threads);
    translation->object->failure = &translation->failure;
    for (size_t i = 0; i < workers_slot_count(threads); i++)
        arena_release(&functions.slots[i].arena);
    return succeeded;
}
