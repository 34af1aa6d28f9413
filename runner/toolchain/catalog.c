// Finding things by name.
#include "runner/toolchain/catalog.h"

#include "support/spelling.h"

const Target *catalog_target(Arena *arena, const Catalog *catalog, const char *name, const char *place,
                             Error *error) {
    TextList valid = {0};
    VECTOR_EACH (target, &catalog->targets) {
        if (text_equal(target->name, name))
            return target;
        VECTOR_PUSH(arena, &valid, target->name);
    }
    error_set(error, "%s: %s", place, spelling_unknown(arena, "architecture", name, &valid));
    return NULL;
}

const Opt *catalog_opt(Arena *arena, const Catalog *catalog, const char *name, const char *place,
                       Error *error) {
    TextList valid = {0};
    VECTOR_EACH (opt, &catalog->opts) {
        if (text_equal(opt->name, name))
            return opt;
        VECTOR_PUSH(arena, &valid, opt->name);
    }
    error_set(error, "%s: %s", place, spelling_unknown(arena, "opt", name, &valid));
    return NULL;
}

const Mattr *catalog_mattr(Arena *arena, const Catalog *catalog, const char *name, const char *place,
                           Error *error) {
    TextList valid = {0};
    VECTOR_EACH (mattr, &catalog->mattrs) {
        if (text_equal(mattr->name, name))
            return mattr;
        VECTOR_PUSH(arena, &valid, mattr->name);
    }
    error_set(error, "%s: %s", place, spelling_unknown(arena, "mattr", name, &valid));
    return NULL;
}

SuiteSettings *catalog_suite(Arena *arena, const Catalog *catalog, const char *name, const char *place,
                             Error *error) {
    TextList valid = {0};
    VECTOR_EACH (suite, &catalog->suites) {
        if (text_equal(suite->suite->name, name))
            return suite;
        VECTOR_PUSH(arena, &valid, suite->suite->name);
    }
    error_set(error, "%s: %s", place, spelling_unknown(arena, "suite", name, &valid));
    return NULL;
}
