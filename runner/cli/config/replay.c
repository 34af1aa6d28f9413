// Turning settings into text and back.
#include "runner/cli/config/replay.h"

#include "results/hosted.h"
#include "runner/cli/config/compilers.h"
#include "runner/cli/config/secrets.h"
#include "runner/toolchain/hosted.h"
#include "runner/tools/variant.h"
#include "support/command.h"
#include "support/size.h"

#include <string.h>

static bool replay_covers(const Option *option) {
    static const char *const OTHERS[] = {"dir", "exp", "runtest-flags", "no-warm", "keep-env"};
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        if (text_equal(option->name, OTHERS[i]))
            return true;
    return text_equal(option->heading, "Tools") || text_equal(option->heading, "Limits");
}

// Triage judges for itself, but --failed must judge as the run did.
static bool replay_records(const Option *option) {
    return replay_covers(option) || text_ends_with(option->name, "known-failures");
}

static bool replay_names_compiler(const Option *option) {
    return text_equal(option->name, "cc") || text_equal(option->name, "cxx") ||
           text_equal(option->name, "llvm");
}

static const char *replay_command(Arena *arena, const TextList *command) {
    TextList words = {0};
    text_list_append(arena, &words, command);
    if (strchr(words.items[0], '/') ||
        (file_is_directory(words.items[0]) && !command_find(arena, words.items[0])))
        words.items[0] = path_absolute(arena, words.items[0]);
    return command_quote(arena, &words);
}

static TextList replay_values(Arena *arena, const Settings *settings, const Option *option) {
    const void *field = (const char *)settings + option->offset;
    const TextList *list = field;
    TextList values = {0};
    const char *value = NULL;
    switch (option->type) {
    case OPTION_FLAG: value = *(const bool *)field ? "yes" : "no"; break;
    case OPTION_COUNT: value = text_format(arena, "%u", *(const unsigned *)field); break;
    case OPTION_SECONDS: value = text_format(arena, "%.9g", *(const double *)field); break;
    case OPTION_SIZE: value = size_describe(arena, *(const size_t *)field); break;
    case OPTION_TEXT: value = *(const char *const *)field; break;
    case OPTION_PATH: value = path_absolute(arena, *(const char *const *)field); break;
    case OPTION_COMMAND: value = replay_command(arena, list); break;
    case OPTION_WORDS: value = command_quote(arena, list); break;
    case OPTION_COMPILERS:
        VECTOR_EACH (item, list) {
            TextList command = compilers_command(arena, *item);
            VECTOR_PUSH(
                arena, &values,
                compilers_relabel(arena, replay_command(arena, &command), compilers_label(arena, *item)));
        }
        break;
    case OPTION_TEXTS:
    case OPTION_LIST:
    case OPTION_PATHS:
        VECTOR_EACH (item, list)
            VECTOR_PUSH(arena, &values, option->type == OPTION_PATHS ? path_absolute(arena, *item) : *item);
    }
    if (value)
        VECTOR_PUSH(arena, &values, value);
    return values;
}

static void replay_add_words(Arena *arena, const Settings *settings, const Option *option, TextList *words) {
    if (settings_origin(settings, option->name).layer == LAYER_DEFAULT)
        return;
    TextList values = replay_values(arena, settings, option);
    VECTOR_EACH (value, &values)
        VECTOR_PUSH(arena, words, text_format(arena, "%s=%s", option->name, *value));
}

const char *replay_identify_steps(Arena *arena, const Settings *settings) {
    TextList words = {0};
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (option->uses & FOR_STEP && !text_equal(option->heading, "Matrix") &&
            !replay_names_compiler(option) && !text_equal(option->name, "filter"))
            replay_add_words(arena, settings, option, &words);
    return command_quote(arena, &words);
}

const char *replay_describe(Context *context, const Settings *settings) {
    Arena *arena = &context->arena;
    const char *config = settings->config ? settings->config : file_exists("tcrun.ini") ? "tcrun.ini" : NULL;
    TextList words = {0};
    VECTOR_PUSH(arena, &words,
                text_format(arena, "config=%s", config ? path_absolute(arena, config) : "/dev/null"));
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (replay_records(option))
            replay_add_words(arena, settings, option, &words);
    return command_quote(arena, &words);
}

static bool replay_load_config(Context *context, const Settings *settings, const char *path, Error *error) {
    Settings ignored = {0};
    if (settings->config)
        return true;
    if (file_exists(path))
        return config_load(&context->arena, context->catalog.prefix, path, &context->catalog, &ignored,
                           error);
    console_warning(&context->console, "the run read %s, which is gone; --config names another", path);
    return true;
}

bool replay_config(Context *context, Settings *settings, const char *description, Error *error) {
    static const char KEY[] = "config=";
    Arena *arena = &context->arena;
    TextList words = {0};
    if (settings->config || !description || !command_split(arena, description, &words, &(Error){""}) ||
        !words.count || !text_starts_with(words.items[0], KEY))
        return true;
    const char *path = words.items[0] + strlen(KEY);
    if (text_equal(path, "/dev/null") ||
        (file_exists(path) && text_equal(path, path_absolute(arena, "tcrun.ini"))))
        return true;
    if (!replay_load_config(context, settings, path, error))
        return false;
    settings->config = file_exists(path) ? path : NULL;
    secrets_find_in_config(arena, &context->console.secrets, &context->catalog);
    return true;
}

// The default LLVM follows PATH, which may have changed since.
static void replay_pin_llvm(Arena *arena, const StepRecord *step, Settings *recorded) {
    const ToolRecord *linker = step_record_tool(step, "bitcode linker");
    TextList words = {0};
    if (settings_origin(recorded, "llvm").layer != LAYER_DEFAULT || !linker ||
        !command_split(arena, linker->command, &words, &(Error){""}) || !words.count)
        return;
    const char *version = path_name(words.items[0]) + strlen("llvm-link");
    if (text_starts_with(path_name(words.items[0]), "llvm-link"))
        recorded->llvms = text_list_of(arena, *version ? version + 1 : path_directory(arena, words.items[0]));
}

bool replay_ask_for_secret(const Option *option, Error *error) {
    return error_set(error, "the run's --%s held a secret, which was not recorded; give that option again",
                     option->name);
}

static bool replay_restore_secret(Context *context, const Settings *settings, const Option *option,
                                  const char **value, Error *error) {
    if (!strstr(*value, SECRET_MASK) || !option_is_split(option))
        return true;
    if (settings_origin(settings, option->name).layer == LAYER_DEFAULT)
        return replay_ask_for_secret(option, error);
    TextList given = replay_values(&context->arena, settings, option);
    *value = text_join(&context->arena, &given, " ");
    return true;
}

// The other compilers belong to the C compiler beside which they were named.
static bool replay_is_repeated(const Settings *given, const Option *option) {
    bool follows_cc = text_equal(option->name, "cxx") || text_equal(option->name, "fc");
    return option->uses & FOR_STEP && settings_origin(given, option->name).layer != LAYER_COMMAND_LINE &&
           !(follows_cc && settings_origin(given, "cc").layer == LAYER_COMMAND_LINE);
}

// `wants` may be NULL for all the options.
static bool replay_read(Context *context, const Settings *settings, const char *description,
                        const StepRecord *step, bool (*wants)(const Settings *, const Option *),
                        Settings *recorded, Error *error) {
    *recorded = (Settings){0};
    Arena *arena = &context->arena;
    SettingOrigin origin = {LAYER_FILE, "an option of the recorded run", ""};
    TextList words = {0};
    if (!settings_assign_defaults(arena, recorded, error) ||
        !command_split(arena, description ? description : "", &words, error))
        return false;
    VECTOR_EACH (word, &words) {
        size_t length = strcspn(*word, "=");
        const Option *option = option_find(text_copy_range(arena, *word, length));
        if (!option || !(*word)[length])
            return error_set(error, "the run has an option that this tcrun lacks: %s", *word);
        const char *value = *word + length + 1;
        if (wants && !wants(settings, option))
            continue;
        if (wants && text_equal(option->name, "define") && strstr(value, SECRET_MASK))
            return replay_ask_for_secret(option, error);
        if (!replay_restore_secret(context, settings, option, &value, error) ||
            !settings_assign(arena, recorded, option, value, origin, error))
            return false;
    }
    replay_pin_llvm(arena, step, recorded);
    TextList *compilers =
        strchr(step->optset, ',') && !hosted_board(step) ? &recorded->llvms : &recorded->ccs;
    compilers->items[0] = compilers_relabel(arena, compilers->items[0], step_record_build_label(step));
    return true;
}

bool replay_read_tools(void *self, const char *description, const StepRecord *step, ToolSettings *tools,
                       Error *error) {
    const Replay *replay = self;
    Settings recorded;
    if (!replay_read(replay->context, replay->settings, description, step, NULL, &recorded, error))
        return false;
    Arena *arena = &replay->context->arena;
    *tools = compilers_choose(arena, &recorded, 0)->tools;
    if (!description)
        variant_choose_by_name(arena, step, tools);
    else if (hosted_board(step) && settings_origin(&recorded, "cc").layer == LAYER_DEFAULT)
        *tools = *hosted_settings_for_source(arena, tools, step->source);
    return true;
}

bool replay_settings(Context *context, const Settings *given, const char *description, const StepRecord *step,
                     Settings *merged, Error *error) {
    Arena *arena = &context->arena;
    Settings recorded = *given;
    if (description && (!replay_read(context, given, description, step, NULL, &recorded, error) ||
                        (recorded.config && !replay_load_config(context, given, recorded.config, error))))
        return false;
    *merged = *settings_copy(arena, given);
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (replay_covers(option) && settings_origin(given, option->name).layer != LAYER_COMMAND_LINE)
            settings_take(arena, merged, &recorded, option);
    secrets_find_in_settings(arena, &context->console.secrets, merged);
    secrets_find_in_config(arena, &context->console.secrets, &context->catalog);
    return true;
}

Settings *replay_step(Context *context, const Settings *given, const char *description,
                      const StepRecord *step, Error *error) {
    Arena *arena = &context->arena;
    Settings recorded, *merged = settings_copy(arena, given);
    if (!replay_read(context, given, description, step, replay_is_repeated, &recorded, error))
        return NULL;
    const Option *option;
    for (size_t i = 0; description && (option = option_at(i)); i++)
        if (replay_is_repeated(given, option) &&
            (replay_names_compiler(option) ||
             settings_origin(&recorded, option->name).layer != LAYER_DEFAULT))
            settings_take(arena, merged, &recorded, option);
    return merged;
}

// A tool that has only moved has the same digest and the same flags.
static bool replay_has_moved(Arena *arena, const ToolRecord *then, const ToolRecord *now) {
    TextList words[2] = {0};
    Error ignored;
    if (!*then->digest || !text_equal(then->digest, now->digest) ||
        !command_split(arena, then->command, &words[0], &ignored) ||
        !command_split(arena, now->command, &words[1], &ignored) || !words[0].count || !words[1].count)
        return false;
    words[0].items[0] = words[1].items[0];
    return text_equal(command_quote(arena, &words[0]), command_quote(arena, &words[1]));
}

bool replay_check_tools(Context *context, const Settings *settings, const StepRecord *step,
                        const Configuration *configuration, Error *error) {
    VECTOR_EACH (then, &step->tools) {
        const ToolRecord *now = NULL;
        VECTOR_EACH (tool, &configuration->tools)
            now = text_equal(tool->role, then->role) ? tool : now;
        if (now && text_equal(now->command, then->command)) {
            if (*then->digest && *now->digest && !text_equal(then->digest, now->digest))
                console_warning(&context->console, "the %s has changed since the run", then->role);
        } else if (!(now && replay_has_moved(&context->arena, then, now)) &&
                   !settings_choose_tools(settings) && !settings->config &&
                   // Another suite of the run may have needed llc as a reference.
                   (now || !text_equal(then->role, "reference"))) {
            return error_set(
                error,
                "the run used the %s '%s', and triage would not; choose the tools with options such as --translator",
                then->role, then->command);
        }
    }
    return true;
}
