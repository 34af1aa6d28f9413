// As much of Tcl as DejaGnu's test files use: its quoting in full, and conditions over ! && || and
// parentheses. The embedder supplies all commands. Anything else is an error, never a guess.
#ifndef SUITES_TORTURE_TCL_H
#define SUITES_TORTURE_TCL_H

#include "support/error.h"
#include "support/table.h"

enum { TCL_DEPTH_LIMIT = 64, TCL_WORD_LIMIT = 1 << 16 };

typedef struct Tcl Tcl;
struct Tcl {
    Arena *arena;
    Error *error;
    Table variables;
    // Carries out a command of at least one word. NULL if there are no commands.
    bool (*command)(Tcl *tcl, const TextList *words, const char **result);
    void *self;
    bool stopped; // set by a command to end every script in progress
    int depth;
};

// Splits a list, which substitutes backslashes only.
bool tcl_list(Arena *arena, const char *text, TextList *items, Error *error);

// The words of a single command, after substitution.
bool tcl_words(Tcl *tcl, const char *text, TextList *words);

// `result` is that of the last command.
bool tcl_evaluate(Tcl *tcl, const char *script, const char **result);

bool tcl_condition(Tcl *tcl, const char *expression, bool *holds);
bool tcl_boolean(Tcl *tcl, const char *value, bool *holds);

// Text that reads back as one item of a list.
const char *tcl_quote(Arena *arena, const char *item);

#endif
