// Running other programs: the assembler, and for tcrun-cc the front end and the linker.
#ifndef TRANSLATOR_PROCESS_H
#define TRANSLATOR_PROCESS_H

#include "support/file.h"

// Waits for the program, which is looked for on PATH. If `output` is not NULL, that file gets all
// that it prints. False if it could not be started, or a signal ended it.
bool process_run(Arena *arena, const TextList *words, const char *output, int *status, Error *error);

// A new folder for files that are soon removed, or NULL.
const char *process_make_folder(Arena *arena, Error *error);
// With the files in it.
void process_remove_folder(const char *path);

// For TranslateOptions.
bool process_assemble(Arena *arena, const char *assembler, Bytes text, Bytes *object, Error *error);

#endif
