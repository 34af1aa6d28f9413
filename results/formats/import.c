// Picks a file's reader, and makes a run of what it read.
#include "results/formats/label.h"
#include "results/formats/reader.h"
#include "results/formats/timestamp.h"
#include "results/order.h"
#include "support/spelling.h"
#include "support/visible.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
// For a state on the stack, whose layout a shared library need not keep.
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { IMPORT_PIECE_SIZE = 4096 };

static const struct {
    const char *name;
    size_t offset;
} COLUMNS[] = {
    {"suite", offsetof(StepRecord, suite)},   {"toolchain", offsetof(StepRecord, toolchain)},
    {"arch", offsetof(StepRecord, arch)},     {"optset", offsetof(StepRecord, optset)},
    {"cflags", offsetof(StepRecord, cflags)}, {"ldflags", offsetof(StepRecord, ldflags)},
};

// Python writes NaN and Infinity bare, which is not JSON. In quotes they are.
static const char *import_quote_non_numbers(Arena *arena, const char *text) {
    TextList pieces = {0};
    const char *copied = text;
    for (bool quoted = false; *text;) {
        size_t length = quoted ? 0 : reader_non_number_length(text);
        if (length) {
            VECTOR_PUSH(arena, &pieces, text_copy_range(arena, copied, (size_t)(text - copied)));
            VECTOR_PUSH(arena, &pieces, text_copy_range(arena, text, length));
            copied = text += length;
        } else {
            quoted ^= *text == '"';
            text += *text == '\\' && text[1] ? 2 : 1;
        }
    }
    VECTOR_PUSH(arena, &pieces, copied);
    return pieces.count == 1 ? copied : text_join(arena, &pieces, "\"");
}

static bool import_json(Reader *reader, const char *text) {
    text = import_quote_non_numbers(reader->arena, text);
    json_error_t json_error;
    json_t *root =
        json_loads(text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &json_error);
    if (!root) {
        reader->place = text_format(reader->arena, ":%d", json_error.line);
        return reader_fail(reader, "this is not valid JSON: %s", json_error.text);
    }
    bool lnt = json_object_get(root, "machine") || json_object_get(root, "Machine") ||
               json_object_get(root, "format_version");
    reader->file->format = lnt ? "lnt" : "lit";
    bool read = lnt ? lnt_read(reader, root) : lit_read(reader, root);
    json_decref(root);
    return read;
}

static bool import_set_status(Reader *reader, StepRecord *step, const char *status) {
    reader->file->may_hide_skipped = false;
    if (text_equal(status, run_status_name(RUN_INCOMPLETE)))
        step->error = step->error ? step->error : "it was imported with --as status=incomplete";
    else if (!text_equal(status, run_status_name(RUN_COMPLETE)))
        return error_set(reader->error, "--as: a status is complete or incomplete, not '%s'", status);
    reader->declared_status = status;
    return true;
}

static bool import_set_column(Reader *reader, StepRecord *step, const char *assignment) {
    Arena *arena = reader->arena;
    Error *error = reader->error;
    size_t length = strcspn(assignment, "=");
    const char *name = text_trim(arena, text_copy_range(arena, assignment, length));
    const char *value = assignment[length] ? text_trim(arena, assignment + length + 1) : "";
    if (!*value)
        return error_set(error, "--as: '%s' lacks a column or a value; write as in arch=arm", assignment);
    if (text_equal(name, "status"))
        return import_set_status(reader, step, value);
    TextList valid = {0};
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        if (text_equal(COLUMNS[i].name, name)) {
            *(const char **)((char *)step + COLUMNS[i].offset) = value;
            return true;
        }
        VECTOR_PUSH(arena, &valid, COLUMNS[i].name);
    }
    VECTOR_PUSH(arena, &valid, "status");
    return error_set(error, "--as: %s", spelling_unknown(arena, "column", name, &valid));
}

static bool import_apply_options(Reader *reader, const ImportOptions *options) {
    RunRecord *run = reader->run;
    run->revision = options->revision ? options->revision : run->revision;
    run->machine = options->machine ? options->machine : run->machine ? run->machine : "imported";
    Table labels = {0};
    VECTOR_EACH (step, &reader->file->imported.steps) {
        const char *before = label_of_step(reader->arena, step);
        VECTOR_EACH (assignment, &options->columns)
            if (!import_set_column(reader, step, *assignment))
                return false;
        const char *after = label_of_step(reader->arena, step), *other = table_get(&labels, after);
        if (other)
            return reader_fail(reader, "--as would mix %s with %s; leave out the column in which they differ",
                               before, other);
        table_put(reader->arena, &labels, after, (void *)before);
    }
    return true;
}

// White space is left out, so that a copy with other line ends is the same file.
static XXH128_hash_t import_hash(const char *text) {
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    while (*text) {
        char piece[IMPORT_PIECE_SIZE];
        size_t size = 0;
        for (; *text && size < sizeof piece; text++)
            if (!isspace((unsigned char)*text))
                piece[size++] = *text;
        XXH3_128bits_update(&state, piece, size);
    }
    return XXH3_128bits_digest(&state);
}

static Bytes import_identity(Reader *reader, const char *text) {
    XXH128_hash_t hash = import_hash(text);
    TextList parts = {0};
    VECTOR_PUSH(reader->arena, &parts,
                text_format(reader->arena, "%016llx%016llx\n%s\n%s", (unsigned long long)hash.high64,
                            (unsigned long long)hash.low64, reader->run->machine,
                            reader->run->revision ? reader->run->revision : ""));
    VECTOR_EACH (step, &reader->file->imported.steps)
        VECTOR_PUSH(reader->arena, &parts, label_of_step(reader->arena, step));
    if (reader->declared_status)
        VECTOR_PUSH(reader->arena, &parts, reader->declared_status);
    return bytes_of_text(text_join(reader->arena, &parts, "\n"));
}

static void import_conclude(ImportedFile *file, const char *problem) {
    RunRecord *run = &file->imported.run;
    Severity worst = SEVERITY_GOOD;
    run->status = RUN_COMPLETE;
    VECTOR_EACH (step, &file->imported.steps) {
        step->source = file->path;
        step->error = step->error ? step->error : problem;
        run->status = step->error ? RUN_INCOMPLETE : run->status;
        Severity severity = step_record_severity(step, run->check_excludes);
        worst = MAXIMUM(worst, severity);
    }
    run->exit_status = (Measure){true, severity_exit_status(worst)};
}

bool import_parse(Arena *arena, const char *path, Bytes contents, const ImportOptions *options,
                  ImportedFile *file, Error *error) {
    *file = (ImportedFile){path, .format = "sum"};
    Reader reader = {arena, file, &file->imported.run, .place = "", .error = error};
    if (strlen(contents.data) != contents.size)
        return reader_fail(&reader, "the file holds NUL bytes; unpack it, or save it as UTF-8 text");
    const char *text = contents.data + (text_starts_with(contents.data, "\xef\xbb\xbf") ? 3 : 0);
    if (!(text[strspn(text, " \t\r\n")] == '{' ? import_json(&reader, text) : sum_read(&reader, text)))
        return false;
    reader.place = "";
    if (!file->imported.steps.count)
        return reader_fail(&reader, "there are no results here; %s",
                           text_equal(file->format, "sum")
                               ? "import reads DejaGnu's .sum, and the JSON of lit and of LNT"
                               : "leave the file out");
    if (!import_apply_options(&reader, options))
        return false;
    import_conclude(file, NULL);
    file->imported.identity = import_identity(&reader, text);
    return true;
}

typedef struct ImportOrder {
    bool by_revision, by_name;
} ImportOrder;

static int import_compare(const void *first, const void *second, void *self) {
    const ImportSource *a = first, *b = second;
    const ImportOrder *rules = self;
    int order = rules->by_revision ? order_compare_numbers(a->revision, b->revision) : 0;
    order = order ? order : strcmp(a->started, b->started);
    order = order || !rules->by_name ? order : strverscmp(a->path, b->path);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static bool import_differ_only_in_numbers(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

bool import_load(Arena *arena, const ImportSource *source, const ImportOptions *options, ImportedFile *file,
                 Error *error) {
    Bytes contents = source->contents;
    if ((!contents.data && !file_read(arena, source->path, IMPORT_SIZE_LIMIT, &contents, error)) ||
        !import_parse(arena, source->path, contents, options, file, error))
        return false;
    RunRecord *run = &file->imported.run;
    run->started = run->started ? run->started : source->started;
    if (source->problem)
        import_conclude(file, source->problem);
    return true;
}

static bool import_check_file(Arena *arena, ImportSource *source, const ImportOptions *options,
                              Error *error) {
    struct stat status;
    bool regular = stat(source->path, &status) == 0 && S_ISREG(status.st_mode);
    if (!regular && !file_read(arena, source->path, IMPORT_SIZE_LIMIT, &source->contents, error))
        return false;
    source->started = timestamp_text(arena, regular ? status.st_mtime : time(NULL));
    Arena scratch = {0};
    ImportedFile file;
    bool good = import_load(&scratch, source, options, &file, error);
    if (good) {
        const RunRecord *run = &file.imported.run;
        source->may_hide_skipped = file.may_hide_skipped;
        source->started = text_copy(arena, run->started);
        source->revision = run->revision ? text_copy(arena, run->revision) : NULL;
    }
    arena_release(&scratch);
    return good;
}

bool import_check_files(Arena *arena, const TextList *paths, const ImportOptions *options,
                        ImportSourceList *sources, Error *error) {
    *sources = (ImportSourceList){0};
    ImportOrder rules = {true, true};
    VECTOR_EACH (path, paths) {
        ImportSource source = {*path, .position = sources->count};
        if (!import_check_file(arena, &source, options, error))
            return false;
        rules.by_revision &= order_is_number(source.revision);
        rules.by_name &=
            source.contents.data == NULL && import_differ_only_in_numbers(*path, paths->items[0]);
        VECTOR_PUSH(arena, sources, source);
    }
    if (sources->count)
        qsort_r(sources->items, sources->count, sizeof *sources->items, import_compare, &rules);
    return true;
}
