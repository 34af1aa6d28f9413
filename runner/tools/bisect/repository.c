#include "runner/tools/bisect/repository.h"

#include "runner/toolchain/probe.h"
#include "support/command.h"

#include <string.h>

// A toolchain's build takes far longer than any limit that is meant for tools.
enum { REPOSITORY_SECONDS = 24 * 60 * 60, REPOSITORY_SIGNAL_STATUS = 128 };

static const char SEAL_BUILT[] = "built", SEAL_BROKEN[] = "broken";

// Runs git with the words that follow, up to a NULL. What it printed, or NULL if it failed.
__attribute__((sentinel)) static const char *repository_git(Context *context, const char *directory,
                                                            Error *error, ...) {
    Arena *arena = &context->arena;
    TextList command = {0};
    text_list_add(arena, &command, "git", "-C", directory, NULL);
    va_list words;
    va_start(words, error);
    for (const char *word; (word = va_arg(words, const char *));)
        VECTOR_PUSH(arena, &command, word);
    va_end(words);
    SuiteCommandResult result;
    if (!probe_execute(context, &command, NULL, REPOSITORY_SECONDS, &result, error))
        return NULL;
    const char *output = text_trim(arena, result.output);
    if (result.status)
        error_set(error, "%s failed: %s", command_quote(arena, &command), output);
    return result.status ? NULL : output;
}

// Git's warnings come in the same stream as its answers.
static TextList repository_hashes(Arena *arena, const char *output) {
    TextList lines = text_split(arena, output ? output : "", '\n'), hashes = {0};
    VECTOR_EACH (line, &lines)
        if (**line && !(*line)[strspn(*line, "0123456789abcdef")])
            VECTOR_PUSH(arena, &hashes, *line);
    return hashes;
}

static const char *repository_resolve(const Revisions *revisions, const char *directory, const char *option,
                                      const char *given, const char *known, Error *error) {
    Arena *arena = &revisions->context->arena;
    const char *name = given ? given : known;
    if (!name) {
        error_set(error, "history has no revision at which the test passed; name one with %s", option);
        return NULL;
    }
    // In two steps, since a name such as :/TEXT takes no suffix.
    TextList hashes = text_list_of(arena, name);
    for (int step = 0; step < 2 && hashes.count == 1; step++)
        hashes = repository_hashes(
            arena,
            repository_git(revisions->context, directory, error, "rev-parse", "--verify", "--quiet",
                           "--end-of-options",
                           text_format(arena, "%s%s", hashes.items[0], step ? "^{commit}" : ""), NULL));
    if (hashes.count == 1)
        return hashes.items[0];
    error_set(error, "%s has no commit '%s'%s; name one with %s", revisions->settings.repository, name,
              given ? "" : ", which is the default", option);
    return NULL;
}

bool repository_list(Revisions *revisions, Error *error) {
    Context *context = revisions->context;
    Arena *arena = &context->arena;
    const RevisionSettings *settings = &revisions->settings;
    const char *directory = path_absolute(arena, settings->repository);
    const char *shared = repository_git(context, directory, error, "rev-parse", "--git-common-dir", NULL);
    if (!shared)
        return error_set(error, "--repo: %s", error->message);
    revisions->git_directory = path_join(arena, directory, shared);
    const char *bad = repository_resolve(revisions, directory, "--bad", settings->bad,
                                         revisions->known_bad ? revisions->known_bad : "HEAD", error);
    const char *good =
        bad ? repository_resolve(revisions, directory, "--good", settings->good, revisions->known_good, error)
            : NULL;
    if (!good)
        return false;
    if (text_equal(good, bad) ||
        !repository_git(context, directory, error, "merge-base", "--is-ancestor", good, bad, NULL))
        return error_set(error,
                         "the good commit, %s, is not an ancestor of the bad one, %s; see --good and --bad",
                         good, bad);
    const char *listed = repository_git(context, directory, error, "rev-list", "--first-parent", "--reverse",
                                        bad, "--not", good, "--", NULL);
    TextList later = repository_hashes(arena, listed);
    revisions->names = text_list_of(arena, good);
    text_list_append(arena, &revisions->names, &later);
    return listed && (later.count || error_set(error, "git lists no commits from %s to %s", good, bad));
}

const char *repository_describe(const Revisions *revisions, const char *commit) {
    Arena *arena = &revisions->context->arena;
    const char *output = repository_git(revisions->context, revisions->git_directory, &(Error){""},
                                        "rev-list", "--max-count=1", "--format=%P.%n%s", commit, "--", NULL);
    TextList lines = text_split(arena, output ? output : "", '\n');
    if (lines.count != 3)
        return "";
    return text_format(arena, " %s%s", lines.items[2],
                       strchr(lines.items[1], ' ') ? " (a merge, whose branch was not searched)" : "");
}

// The folder reaches the shell in a variable, so that nothing in its path is read as code, in whatever quotes
// the mark stands.
static const char *repository_script(Arena *arena, const char *build) {
    TextList parts = text_list_of(arena, "exec >\"$2\" 2>&1; tcrun_folder=$1; set --; ");
    char quote = 0;
    for (const char *next = build; *next;) {
        if (text_starts_with(next, REVISION_MARK)) {
            VECTOR_PUSH(arena, &parts,
                        quote == '"' ? "${tcrun_folder}"
                        : quote      ? "'\"${tcrun_folder}\"'"
                                     : "\"${tcrun_folder}\"");
            next += strlen(REVISION_MARK);
            continue;
        }
        if (*next == quote)
            quote = 0;
        else if (!quote && strchr("'\"", *next))
            quote = *next;
        size_t length = *next == '\\' && quote != '\'' && next[1] ? 2 : 1;
        VECTOR_PUSH(arena, &parts, text_copy_range(arena, next, length));
        next += length;
    }
    return text_join(arena, &parts, "");
}

// A program that the command names by its absolute path counts too, since that is often the user's own
// script.
static Fingerprint repository_build_key(const Revisions *revisions, const char *commit) {
    Arena *arena = &revisions->context->arena;
    Fingerprint key = {.uncertain = revisions->builds_afresh};
    TextList words = {0};
    fingerprint_text(&key, commit);
    fingerprint_text(&key, revisions->settings.build);
    command_split(arena, revisions->settings.build, &words, &(Error){""});
    VECTOR_EACH (word, &words)
        if (**word == '/' && command_find(arena, *word))
            fingerprint_contents(&key, *word, &(Error){""});
    return key;
}

// A build that a signal has ended may do better next time, so it leaves the folder unsealed.
static bool repository_fill(Revisions *revisions, size_t index, CacheFolder *kept, const char *tree,
                            const char *log, Error *error) {
    Context *context = revisions->context;
    Arena *arena = &context->arena;
    console_notice(&context->console, "building %s", revisions_describe(revisions, index, false));
    if (!repository_git(context, kept->directory, error, "clone", "--quiet", "--shared", "--no-checkout",
                        "--", revisions->git_directory, tree, NULL) ||
        !repository_git(context, tree, error, "checkout", "--quiet", "--detach",
                        revisions->names.items[index], NULL))
        return false;
    TextList command = {0};
    text_list_add(arena, &command, "/bin/sh", "-c", repository_script(arena, revisions->settings.build), "sh",
                  tree, log, NULL);
    SuiteCommandResult result;
    revisions->builds++;
    if (!probe_execute(context, &command, tree, REPOSITORY_SECONDS, &result, error) ||
        !context_may_continue(context, error))
        return false;
    return result.status > REPOSITORY_SIGNAL_STATUS ||
           cache_folder_seal(arena, kept, result.status ? SEAL_BROKEN : SEAL_BUILT, error);
}

static bool repository_is_sealed_as(const CacheFolder *kept, const char *seal) {
    return kept->seal && text_equal(kept->seal, seal);
}

bool repository_build(Revisions *revisions, size_t index, RevisionFolder *folder, Error *error) {
    Arena *arena = &revisions->context->arena;
    FolderCache cache = context_folders(revisions->context);
    Fingerprint key = repository_build_key(revisions, revisions->names.items[index]);
    CacheFolder kept;
    if (!cache_folder_open(&cache, "bisect", &key, &kept, error))
        return false;
    const char *tree = path_join(arena, kept.directory, "tree"),
               *log = path_join(arena, kept.directory, "build.log");
    // A broken end stops the search, and the user may since have installed what it lacked.
    bool is_end = index == 0 || index == revisions->names.count - 1;
    bool is_usable =
        repository_is_sealed_as(&kept, SEAL_BUILT) ? file_is_directory(tree) : kept.seal && !is_end;
    bool done = is_usable || ((!kept.seal || cache_folder_clear(arena, &kept, error)) &&
                              repository_fill(revisions, index, &kept, tree, log, error));
    *folder = repository_is_sealed_as(&kept, SEAL_BUILT)
                  ? (RevisionFolder){.path = tree}
                  : (RevisionFolder){.problem = text_format(arena, "it does not build; see %s", log)};
    cache_folder_close(&kept);
    return done;
}
