// tcrun's entry point: finds the command, settles the settings, and prints the error if there is one.
#include "buildbot/annotation.h"
#include "runner/cli/arguments.h"
#include "runner/cli/config/secrets.h"
#include "runner/cli/help.h"
#include "runner/cli/manual/manual.h"
#include "runner/cli/native_client.h"
#include "runner/judge/sinks/sink.h"
#include "support/command.h"
#include "support/spelling.h"
#include "support/version.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The build makes it: see packaging/rules.mk.
extern const char BUILD_COMMIT[];

// What tells `git bisect run` that a revision cannot be tested.
enum { MAIN_BISECT_SKIP = 125 };

static const Subcommand *const COMMANDS[] = {
    &SUBCOMMAND_RUN,     &SUBCOMMAND_BOT,    &SUBCOMMAND_SHOW,      &SUBCOMMAND_ACCEPT,
    &SUBCOMMAND_COMPARE, &SUBCOMMAND_TREND,  &SUBCOMMAND_REPORT,    &SUBCOMMAND_EXPORT,
    &SUBCOMMAND_IMPORT,  &SUBCOMMAND_UPLOAD, &SUBCOMMAND_MERGE,     &SUBCOMMAND_PRUNE,
    &SUBCOMMAND_BUILD,   &SUBCOMMAND_SPLICE, &SUBCOMMAND_TRIAGE,    &SUBCOMMAND_BISECT,
    &SUBCOMMAND_AB,      &SUBCOMMAND_DOCTOR, &SUBCOMMAND_LLVM_TEST, &SUBCOMMAND_TORTURE_TEST};

static const Subcommand *main_find_command(Arena *arena, const char *name, Error *error) {
    TextList valid = {0};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (text_equal(COMMANDS[i]->name, name))
            return COMMANDS[i];
        VECTOR_PUSH(arena, &valid, COMMANDS[i]->name);
    }
    if (*name == '-')
        error_set(error, "the command comes before the options, as in 'tcrun run ... %s'; see 'tcrun --help'",
                  name);
    else
        error_set(error, "%s", spelling_unknown(arena, "command", name, &valid));
    return NULL;
}

static bool main_read_settings(Context *context, Settings *settings, const Arguments *arguments,
                               Error *error) {
    Arena *arena = &context->arena;
    const char *prefix, *path = arguments_value(arguments, "config");
    if (!path && file_exists("tcrun.ini"))
        path = "tcrun.ini";
    if (!config_find_prefix(arena, &prefix, error) || !settings_assign_defaults(arena, settings, error) ||
        !config_load(arena, prefix, path, &context->catalog, settings, error) ||
        !native_client_assign_environment(arena, settings, error) ||
        !settings_assign_environment(arena, settings, error))
        return false;
    VECTOR_EACH (argument, &arguments->options) {
        SettingOrigin origin = {LAYER_COMMAND_LINE, text_format(arena, "--%s", argument->option->name), ""};
        if (!settings_assign(arena, settings, argument->option, argument->value, origin, error))
            return false;
    }
    secrets_find_in_settings(arena, &context->console.secrets, settings);
    secrets_find_in_config(arena, &context->console.secrets, &context->catalog);
    SettingOrigin origin = settings_origin(settings, "concurrency");
    if (origin.layer != LAYER_DEFAULT &&
        (!settings->engine.concurrency || settings->engine.concurrency > ENGINE_CONCURRENCY_LIMIT))
        return error_set(error, "%s: the number of jobs must be from 1 to %d", origin.place,
                         ENGINE_CONCURRENCY_LIMIT);
    return true;
}

static bool main_prepare_console(Context *context, const Settings *settings, Error *error) {
    Console *console = &context->console;
    if (settings->json && (settings->run.annotate || settings->raw))
        return error_set(error,
                         "--json needs standard output to itself; afterwards, use 'tcrun show last --json'");
    const char *terminal = getenv("TERM"), *no_color = getenv("NO_COLOR");
    console->stream = settings->json || settings->markdown ? stderr : stdout;
    console->live = isatty(fileno(console->stream)) && !settings->run.annotate &&
                    !(terminal && text_equal(terminal, "dumb"));
    console->color = text_equal(settings->color, "always") ||
                     (text_equal(settings->color, "auto") && console->live && !(no_color && *no_color));
    console->verbose = settings->verbose;
    console->quiet = settings->quiet;
    console->line_limit = settings->run.annotate ? ANNOTATION_FIELD_LIMIT : 0;
    console->heartbeat_seconds = settings->plan.list ? 0 : settings->heartbeat;
    return true;
}

static bool main_read_arguments(Arena *arena, const Subcommand *command, const TextList *given,
                                Arguments *arguments, Error *error) {
    if (!command->respell || text_list_contains(given, "--help") || text_list_contains(given, "-h"))
        return arguments_parse(arena, command, given, arguments, error);
    TextList words = {0};
    return command->respell(arena, given, &words, error) &&
           arguments_parse(arena, command, &words, arguments, error);
}

// The value of --annotate, from words that may not parse.
static const char *main_find_service(Arena *arena, const Subcommand *command, const TextList *words) {
    const Option *option = option_find("annotate");
    TextList services = option_choices(arena, option);
    const char *service = command == &SUBCOMMAND_BOT ? option_implied_value(option) : NULL;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *next = i + 1 < words->count ? words->items[i + 1] : "";
        if (text_starts_with(word, "--annotate="))
            service = word + strlen("--annotate=");
        else if (text_equal(word, "--annotate"))
            service = text_list_contains(&services, next) ? next : option_implied_value(option);
    }
    return service;
}

static bool main_perform(Context *context, Settings *settings, const TextList *words, int *status,
                         Error *error) {
    Arena *arena = &context->arena;
    bool helping = text_equal(words->items[0], "help");
    TextList rest = {words->items + 1 + helping, words->count - 1 - helping, 0};
    const Subcommand *command = main_find_command(arena, words->items[helping], error);
    if (!command)
        return false;
    // Known this early so that a bot shows even a misspelt option as a red step, and git bisect does not take
    // it for a bad revision.
    settings->run.annotate = main_find_service(arena, command, &rest);
    settings->bisect = text_list_contains(&rest, "--bisect");
    Arguments arguments;
    if (!helping && !main_read_arguments(arena, command, &rest, &arguments, error))
        return false;
    if (helping || arguments_value(&arguments, "help")) {
        help_print_command(arena, command);
        return true;
    }
    if (arguments_value(&arguments, "list"))
        settings->run.annotate = NULL;
    settings->command_line =
        context_hide(context, text_format(arena, "tcrun %s", command_quote(arena, words)));
    return main_read_settings(context, settings, &arguments, error) &&
           main_prepare_console(context, settings, error) &&
           command->perform(context, settings, &arguments.operands, status, error);
}

static bool main_dispatch(Context *context, Settings *settings, const TextList *words, int *status,
                          Error *error) {
    const char *first = words->count ? words->items[0] : "";
    if (!words->count) {
        help_print_overview(stderr, COMMANDS, COUNT_OF(COMMANDS));
        *status = severity_exit_status(SEVERITY_ERROR);
    } else if (text_equal(first, "--help") || text_equal(first, "-h") ||
               (text_equal(first, "help") && words->count == 1)) {
        help_print_overview(stdout, COMMANDS, COUNT_OF(COMMANDS));
    } else if (text_equal(first, "--version")) {
        printf("tcrun " TCRUN_VERSION " (commit %s)\n", BUILD_COMMIT);
    } else if (text_equal(first, "--write-manual") && words->count == 2) {
        return manual_write(&(Manual){&context->arena, COMMANDS, COUNT_OF(COMMANDS)}, words->items[1], error);
    } else if (!main_perform(context, settings, words, status, error)) {
        return false;
    }
    bool printed = fflush(stdout) == 0 && !ferror(stdout);
    return printed || *status > 128 || error_set(error, "cannot write to standard output");
}

// Returns the exit status. After a signal, whatever failed did so because of it.
static int main_report_failure(Context *context, const Settings *settings, Error *error) {
    int status = context_may_continue(context, error) ? severity_exit_status(SEVERITY_ERROR)
                                                      : 128 + engine_interruption(context->engine);
    // It may quote a line of the configuration, whose secrets were never learnt.
    const char *message = secret_hide(&context->arena, context_hide(context, error->message));
    if (settings->run.annotate && !settings->json)
        sink_annotate_failure(&context->console, settings->run.annotate, message);
    if (status != 128 + SIGPIPE)
        console_error(&context->console, message);
    return status;
}

// Were a standard stream closed, the next file that we open would take its place.
static void main_fill_standard_streams(void) {
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    close(descriptor);
}

int main(int count, char **arguments) {
    main_fill_standard_streams();
    // A limit on file size is then an error that we can report, like a full disk.
    signal(SIGXFSZ, SIG_IGN);
    Context context = {.console = {.stream = stdout}};
    Settings settings = {0};
    TextList words = {0};
    for (int i = 1; i < count; i++)
        VECTOR_PUSH(&context.arena, &words, arguments[i]);
    secrets_find(&context.arena, &context.console.secrets, &words);
    int status = 0;
    Error error;
    if (!main_dispatch(&context, &settings, &words, &status, &error))
        status = main_report_failure(&context, &settings, &error);
    context_close(&context);
    return settings.bisect && status == severity_exit_status(SEVERITY_ERROR) ? MAIN_BISECT_SKIP : status;
}
