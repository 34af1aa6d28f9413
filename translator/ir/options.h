// What the command line says about the code to write. Every pass finds it in the Module.
#ifndef TRANSLATOR_IR_OPTIONS_H
#define TRANSLATOR_IR_OPTIONS_H

#include <stdbool.h>

typedef enum Filetype { FILETYPE_OBJ, FILETYPE_ASM, FILETYPE_IASM } Filetype;

typedef struct CodeOptions {
    unsigned features; // what -mattr adds to the target's base, in the target's own bits
    bool is_position_independent;
    // The sandbox's ABI has 32-bit pointers and one thread. Only a benchmark's baseline has
    // that ABI without being sandboxed.
    bool is_sandboxed, has_sandbox_abi;
    Filetype filetype;
    bool has_function_sections, has_data_sections;
    bool owns_local_calls; // no other back end makes either end of a call of a local function
} CodeOptions;

#endif
