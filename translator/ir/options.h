// What the command line says about the code to write. Every pass finds it in the Module.
#ifndef TRANSLATOR_IR_OPTIONS_H
#define TRANSLATOR_IR_OPTIONS_H

#include <stdbool.h>

// What -mattr adds to a target's base.
enum { FEATURE_SSE41 = 1, FEATURE_NEON = 2, FEATURE_HARDWARE_DIVIDE = 4 };

typedef enum Filetype { FILETYPE_OBJ, FILETYPE_ASM, FILETYPE_IASM } Filetype;

typedef struct CodeOptions {
    unsigned features;
    bool is_position_independent;
    // The sandbox's ABI has 32-bit pointers, one thread and no unwinding. Only a benchmark's baseline has
    // that ABI without being sandboxed.
    bool is_sandboxed, has_sandbox_abi;
    Filetype filetype;
    bool has_function_sections, has_data_sections;
} CodeOptions;

#endif
