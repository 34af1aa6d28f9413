#include "suites/llvm-testsuite/local_config.h"

#include <stdio.h>
#include <string.h>

enum { LOCAL_CONFIG_SIZE_LIMIT = 1 << 20 };

// The statements that have lit read a benchmark library's report in place of timing the program.
static const char *const BENCHMARK_STATEMENTS[] = {
    "test_modules = config.test_modules",
    "if \"run\" in test_modules:",
    "test_modules.insert(test_modules.index(\"run\") + 1, \"microbenchmark\")",
    "if \"timeit\" in test_modules:",
    "test_modules.remove(\"timeit\")",
};

static bool local_config_take_variable(Arena *arena, const char *line, LocalConfig *config) {
    char name[256], value[1024];
    int length = 0;
    if (sscanf(line, "config.environment[\"%255[A-Za-z0-9_]\"] = \"%1023[^\"\\]\"%n", name, value, &length) !=
            2 ||
        !length || line[length])
        return false;
    TextList kept = text_list_of(arena, text_format(arena, "%s=%s", name, value));
    VECTOR_EACH (variable, &config->variables)
        if (strncmp(*variable, kept.items[0], strlen(name) + 1) != 0)
            VECTOR_PUSH(arena, &kept, *variable);
    config->variables = kept;
    return true;
}

static bool local_config_take_switch(const char *line, LocalConfig *config, bool *is_unsupported) {
    char setting[64], value[8];
    int length = 0;
    if (sscanf(line, "config.%63[a-z_] = %7s%n", setting, value, &length) != 2 || line[length] ||
        !(text_equal(value, "True") || text_equal(value, "False")))
        return false;
    *is_unsupported = text_equal(setting, "unsupported") && text_equal(value, "True");
    if (text_equal(setting, "traditional_output"))
        config->traditional = text_equal(value, "True");
    return true;
}

static bool local_config_read_file(Arena *arena, const char *path, LocalConfig *config, Error *error) {
    TextList lines;
    if (!file_read_lines(arena, path, LOCAL_CONFIG_SIZE_LIMIT, &lines, error))
        return false;
    size_t matched = 0; // of BENCHMARK_STATEMENTS, so far
    for (size_t i = 0; i < lines.count; i++) {
        const char *code = text_copy_range(arena, lines.items[i], strcspn(lines.items[i], "#"));
        const char *line = text_trim(arena, strchr(code, '"') ? code : text_replace(arena, code, "'", "\""));
        bool is_unsupported = false;
        if (text_equal(text_replace(arena, line, " ", ""),
                       text_replace(arena, BENCHMARK_STATEMENTS[matched], " ", ""))) {
            matched = (matched + 1) % COUNT_OF(BENCHMARK_STATEMENTS);
            config->has_benchmarks = true;
        } else if (*line && (matched || !(local_config_take_variable(arena, line, config) ||
                                          local_config_take_switch(line, config, &is_unsupported)))) {
            return error_set(error, "%s:%zu is Python that only lit can run", path, i + 1);
        }
        if (is_unsupported)
            return error_set(error, "%s:%zu marks it unsupported", path, i + 1);
    }
    return !matched || error_set(error, "%s:%zu is Python that only lit can run", path, lines.count);
}

bool local_config_read(Arena *arena, const char *build, const char *name, LocalConfig *config, Error *error) {
    *config = (LocalConfig){0};
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        const char *path = text_format(arena, "%s/%.*s/lit.local.cfg", build, (int)(slash - name), name);
        if (file_exists(path) && !local_config_read_file(arena, path, config, error))
            return false;
    }
    // It is the timer that writes traditional output.
    config->traditional &= !config->has_benchmarks;
    return true;
}
