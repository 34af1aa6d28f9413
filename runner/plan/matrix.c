// Crossing architectures with opt sets.
#include "runner/plan/matrix.h"

#include "runner/toolchain/hosted.h"

typedef VECTOR(const Opt *) OptList;

typedef struct OptChoice {
    OptList fronts, backs, whole;
} OptChoice;

static const Opt NO_OPT = {"none", OPT_NONE, {0}};

static bool matrix_choose(Context *context, OptChoice *choice, const char *name, const char *place,
                          Error *error) {
    const Opt *opt = catalog_opt(&context->arena, &context->catalog, name, place, error);
    if (!opt)
        return false;
    OptList *list = opt->tool == OPT_CLANG ? &choice->fronts
                    : opt->tool == OPT_CC  ? &choice->whole
                                           : &choice->backs;
    VECTOR_PUSH(&context->arena, list, opt);
    return true;
}

static bool matrix_choose_default_backs(Context *context, const SuiteSettings *suite, OptChoice *choice,
                                        Error *error) {
    if (!suite || !suite->suite->needs_reference)
        return matrix_choose(context, choice, "O2b", "--opt", error);
    return matrix_choose(context, choice, "O0b_sz", "--opt", error) &&
           matrix_choose(context, choice, "O2b_sz", "--opt", error);
}

static bool matrix_choose_opts(Context *context, const SuiteSettings *suite, const MatrixAxes *axes,
                               OptChoice *choice, Error *error) {
    VECTOR_EACH (name, &axes->opts.names)
        if (!matrix_choose(context, choice, *name, axes->opts.place, error))
            return false;
    if (!axes->opts.names.count && axes->prefers_cmake && suite && suite->suite->takes_cmake_options)
        return matrix_choose(context, choice, OPTSET_CMAKE, "-C or -D", error);
    if (!axes->opts.names.count && axes->prefers_one_step && !(suite && suite->suite->needs_reference))
        return matrix_choose(context, choice, "O2", "--cc", error);
    if (choice->whole.count && !choice->fronts.count && !choice->backs.count)
        return true;
    return (choice->fronts.count || matrix_choose(context, choice, "O3f", "--opt", error)) &&
           (choice->backs.count || matrix_choose_default_backs(context, suite, choice, error));
}

static Configuration *matrix_configuration(Arena *arena, Matrix *matrix, Configuration wanted) {
    VECTOR_EACH (known, &matrix->configurations)
        if (configuration_same_front_end(*known, &wanted) && (*known)->back == wanted.back &&
            text_equal((*known)->filetype, wanted.filetype))
            return *known;
    configuration_name(arena, &wanted);
    VECTOR_PUSH(arena, &matrix->configurations, arena_copy(arena, &wanted, sizeof wanted));
    return VECTOR_LAST(&matrix->configurations);
}

static void matrix_note(Arena *arena, TextList *list, const char *text) {
    if (!text_list_contains(list, text))
        VECTOR_PUSH(arena, list, text);
}

static void matrix_add_cell(Arena *arena, Matrix *matrix, SuiteSettings *suite, Configuration wanted,
                            const MatrixAxes *axes) {
    if (axes->skipped_fronts >> wanted.front->tool & 1)
        return;
    bool translates = configuration_uses(&wanted, OPT_TRANSLATOR);
    bool needs_reference = suite && suite->suite->needs_reference;
    if (translates && !wanted.target->translator) {
        matrix_note(arena, &matrix->left_out, wanted.target->name);
        return;
    }
    if (needs_reference && !translates) {
        matrix_note(
            arena, &matrix->notices,
            text_format(arena, "%s tests the translator, and runs only in _sz sets", suite->suite->name));
        return;
    }
    if (!translates)
        wanted.filetype = FILETYPE_OBJECT, wanted.platform.kind = &PLATFORM_SYSTEM;
    if (!wanted.platform.kind->triple(wanted.target)) {
        matrix_note(arena, &matrix->notices,
                    text_format(arena, "%s has no %s", wanted.target->name, wanted.platform.kind->name));
        return;
    }
    Configuration *configuration = matrix_configuration(arena, matrix, wanted);
    configuration->needs_reference |= needs_reference;
    VECTOR_EACH (cell, &matrix->cells) {
        if (cell->suite == suite && cell->configuration == configuration) {
            const char **own = &cell->details.filter, *other = axes->details.filter;
            *own = *own && other ? text_format(arena, "%s|%s", *own, other) : NULL;
            return;
        }
    }
    VECTOR_PUSH(arena, &matrix->cells, (MatrixCell){suite, configuration, axes->details});
}

// `wanted` has the target, the mattr and the kind of platform.
static void matrix_add_sets(Arena *arena, Matrix *matrix, SuiteSettings *suite, Configuration wanted,
                            const OptChoice *choice, const MatrixAxes *axes) {
    VECTOR_EACH (front, &choice->fronts) {
        VECTOR_EACH (back, &choice->backs) {
            VECTOR_EACH (filetype, &axes->filetypes.names) {
                wanted.front = *front, wanted.back = *back, wanted.filetype = *filetype;
                matrix_add_cell(arena, matrix, suite, wanted, axes);
            }
        }
    }
    VECTOR_EACH (whole, &choice->whole) {
        wanted.front = *whole, wanted.back = NULL;
        matrix_add_cell(arena, matrix, suite, wanted, axes);
    }
}

// Each name is one Opt, so that equal configurations are found to be.
static const Opt *matrix_hosted_opt(Context *context, const char *tool, const char *board) {
    Arena *arena = &context->arena;
    const char *name = text_format(arena, OPTSET_TOOL_PREFIX "%s,%s", tool, board);
    if (!table_get(&context->answers, name))
        table_put(arena, &context->answers, name,
                  arena_copy(arena, &(Opt){name, .tool = OPT_CC}, sizeof(Opt)));
    return table_get(&context->answers, name);
}

// `wanted` has the target and the mattr.
static void matrix_add_boards(Context *context, Matrix *matrix, SuiteSettings *suite, Configuration wanted,
                              const MatrixAxes *axes) {
    wanted.platform.kind = &PLATFORM_SYSTEM;
    VECTOR_EACH (tool, &axes->harness.tools) {
        VECTOR_EACH (board, &axes->harness.boards) {
            wanted.front = matrix_hosted_opt(context, *tool, *board), wanted.tool = *tool,
            wanted.board = *board;
            matrix_add_cell(&context->arena, matrix, suite, wanted, axes);
        }
    }
}

// A hosted suite has no `choice`.
static bool matrix_add_target(Context *context, Matrix *matrix, SuiteSettings *suite, const Target *target,
                              const OptChoice *choice, const MatrixAxes *axes, Error *error) {
    Arena *arena = &context->arena;
    bool has_any = false;
    VECTOR_EACH (name, &axes->mattrs.names) {
        const Mattr *mattr = catalog_mattr(arena, &context->catalog, *name, axes->mattrs.place, error);
        if (!mattr)
            return false;
        if (!text_equal(*name, MATTR_BASE) && !text_list_contains(&target->mattrs, *name))
            continue;
        has_any = true;
        Configuration wanted = {axes->settings, target, .mattr = mattr};
        if (!choice)
            matrix_add_boards(context, matrix, suite, wanted, axes);
        for (size_t i = 0; choice && i < axes->platforms.count; i++) {
            wanted.platform.kind = axes->platforms.items[i];
            matrix_add_sets(arena, matrix, suite, wanted, choice, axes);
        }
    }
    if (!has_any)
        matrix_note(arena, &matrix->notices,
                    text_format(arena, "%s lacks --mattr=%s", target->name,
                                text_join(arena, &axes->mattrs.names, ",")));
    return true;
}

// As under runtest, the compiler says what the target is, unless the user does. It need not be one of ours.
static bool matrix_add_hosted(Context *context, Matrix *matrix, SuiteSettings *suite, const MatrixAxes *axes,
                              Error *error) {
    const Target *own = hosted_own_target(context, axes->settings);
    if (!axes->archs.names.count && own)
        return matrix_add_target(context, matrix, suite, own, NULL, axes, error);
    if (!axes->archs.names.count)
        return error_set(error, "no target is native to this machine; choose one with --arch");
    VECTOR_EACH (name, &axes->archs.names) {
        const Target *target =
            own && text_equal(own->name, *name)
                ? own
                : catalog_target(&context->arena, &context->catalog, *name, axes->archs.place, error);
        if (!target || !matrix_add_target(context, matrix, suite, target, NULL, axes, error))
            return false;
    }
    return true;
}

bool matrix_add(Context *context, Matrix *matrix, SuiteSettings *suite, MatrixAxes axes, Error *error) {
    Arena *arena = &context->arena;
    if (suite && suite->suite->settle_harness) {
        if (!axes.prefers_one_step)
            axes.settings = hosted_settings_for_source(arena, axes.settings, suite->source);
        HarnessSettings given = axes.harness;
        return suite->suite->settle_harness(arena, &given, &axes.harness, error) &&
               matrix_add_hosted(context, matrix, suite, &axes, error);
    }
    VECTOR_EACH (target, &context->catalog.targets)
        if (!axes.archs.names.count && target->native)
            VECTOR_PUSH(arena, &axes.archs.names, target->name);
    if (!axes.archs.names.count)
        return error_set(error, "no target is native to this machine; choose one with --arch");
    OptChoice choice = {0};
    if (suite && suite->suite->builds_itself) {
        VECTOR_PUSH(arena, &choice.whole, &NO_OPT);
        axes.mattrs.names = text_list_of(arena, MATTR_BASE);
    } else if (!matrix_choose_opts(context, suite, &axes, &choice, error)) {
        return false;
    }
    VECTOR_EACH (name, &axes.archs.names) {
        const Target *target = catalog_target(arena, &context->catalog, *name, axes.archs.place, error);
        if (!target || !matrix_add_target(context, matrix, suite, target, &choice, &axes, error))
            return false;
    }
    return true;
}

// Only the compiler's name can tell their steps apart.
static bool matrix_are_rivals(const MatrixCell *a, const MatrixCell *b) {
    StepRecord ours = configuration_as_step(a->configuration),
               theirs = configuration_as_step(b->configuration);
    ours.suite = theirs.suite = "";
    return a != b && a->suite == b->suite && ours.toolchain && theirs.toolchain &&
           step_record_alike(&ours, &theirs);
}

static bool matrix_has_namesake(const Matrix *matrix, const MatrixCell *cell) {
    VECTOR_EACH (other, &matrix->cells)
        if (matrix_are_rivals(cell, other) &&
            text_equal(cell->configuration->toolchain, other->configuration->toolchain))
            return true;
    return false;
}

static bool matrix_has_rival(const Matrix *matrix, const Configuration *configuration) {
    VECTOR_EACH (cell, &matrix->cells)
        for (size_t i = 0; cell->configuration == configuration && i < matrix->cells.count; i++)
            if (matrix_are_rivals(cell, &matrix->cells.items[i]))
                return true;
    return false;
}

// Both namesakes get a label, as a known failure of "gcc-12" is one of "gcc-12~2" too.
bool matrix_tell_apart(Arena *arena, Matrix *matrix, Error *error) {
    ConfigurationList namesakes = {0};
    VECTOR_EACH (cell, &matrix->cells)
        if (matrix_has_namesake(matrix, cell))
            VECTOR_PUSH(arena, &namesakes, cell->configuration);
    VECTOR_EACH (each, &namesakes) {
        const ToolLabels *labels = &(*each)->settings->labels;
        const char *given = (*each)->back ? labels->llvm : labels->cc;
        configuration_name_compiler(arena, *each, (*each)->compiler,
                                    given ? text_format(arena, "%s-%s", given, labels->spare)
                                          : labels->spare);
    }
    VECTOR_EACH (cell, &matrix->cells)
        if (matrix_has_namesake(matrix, cell))
            return error_set(
                error,
                "two steps would both be %s %s; give each compiler a label of its own, as in --cc old=CMD",
                cell->configuration->label, cell->configuration->toolchain);
    VECTOR_EACH (each, &matrix->configurations)
        if (matrix_has_rival(matrix, *each))
            (*each)->label = text_format(arena, "%s %s", (*each)->label, (*each)->toolchain);
    return true;
}

bool matrix_uses(const Matrix *matrix, OptTool tool) {
    VECTOR_EACH (configuration, &matrix->configurations)
        if (configuration_uses(*configuration, tool))
            return true;
    return false;
}
