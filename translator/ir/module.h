// What all functions share: types, globals and constants. The module's arena owns it, and nothing changes
// it once the reader has returned.
#ifndef TRANSLATOR_IR_MODULE_H
#define TRANSLATOR_IR_MODULE_H

#include "translator/ir/function.h"
#include "translator/ir/options.h"

enum { CONSTANT_DEPTH_LIMIT = 512 };

typedef enum ConstantKind {
    CONSTANT_UNDEFINED, // undef and poison
    CONSTANT_ZERO,
    CONSTANT_NUMBER,  // a scalar of up to 64 bits, in `bits`
    CONSTANT_BYTES,   // a wider scalar, or an array or vector of scalars, as in memory
    CONSTANT_MEMBERS, // one constant for each member or lane
    CONSTANT_SPLAT,   // a vector with the same scalar in each lane
    CONSTANT_GLOBAL,
    CONSTANT_BLOCK_ADDRESS,
    CONSTANT_EXPRESSION,
    CONSTANT_ASSEMBLY,
    CONSTANT_FOREIGN, // refused on use
} ConstantKind;

typedef struct InlineAssembly {
    const char *text, *constraints;
    bool has_other_dialect;
} InlineAssembly;

struct Constant {
    ConstantKind kind;
    Type type;
    union {
        uint64_t bits;
        const uint8_t *bytes;
        const Value *members;
        const Constant *lane;
        struct {
            uint32_t global, block;
        };
        IrInstruction *expression;
        const InlineAssembly *assembly;
        const char *problem;
    };
};

typedef enum GlobalKind { GLOBAL_VARIABLE, GLOBAL_FUNCTION, GLOBAL_ALIAS } GlobalKind;

typedef enum Linkage {
    LINKAGE_EXTERNAL,
    LINKAGE_INTERNAL,
    LINKAGE_WEAK,
    LINKAGE_COMMON,
    LINKAGE_APPENDING,
    LINKAGE_AVAILABLE_EXTERNALLY, // the definition here is only a copy, and is not emitted
} Linkage;

// LLVM's numbering.
typedef enum Visibility { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

// LLVM's numbering.
typedef enum ThreadModel {
    THREAD_GENERAL_DYNAMIC = 1,
    THREAD_LOCAL_DYNAMIC,
    THREAD_INITIAL_EXEC,
    THREAD_LOCAL_EXEC
} ThreadModel;

// What the author of a function wants to be told.
typedef struct Diagnostics {
    const char *call_error, *call_warning; // for each call of it that remains; or NULL
    uint32_t frame_limit;                  // a larger stack frame gets a warning
    bool has_frame_limit;
} Diagnostics;

typedef struct Global {
    const char *name;
    const char *section; // or NULL
    const char *comdat;  // the name of its group, or NULL
    GlobalKind kind;
    Linkage linkage;
    Visibility visibility;
    Type type;          // of its contents
    uint32_t alignment; // 0 if unspecified
    bool is_defined, is_constant, is_thread_local;
    bool is_indirect;     // an alias whose function is called, at load time, for the real address
    bool is_retained;     // the linker must keep it, even if nothing refers to it
    bool is_dso_local;    // known to be in the same executable or library
    uint8_t thread_model; // a ThreadModel, or 0
    Value initializer;    // of a variable, or what an alias stands for

    // Functions.
    uint32_t convention, attributes;
    Value personality;
    uint32_t body_size; // in bytes of bitcode
    Diagnostics diagnostics;
    const char *problem;    // why its body cannot be translated, or NULL
    uint64_t body_position; // in bits
} Global;

typedef struct Module {
    const char *triple, *source_name;
    const char *unit_name, *unit_directory; // NULL unless it is to have line tables
    const char *assembly;                   // at the level of the module, or NULL
    const char *problem;                    // a flag that we cannot honour, or NULL
    TypeTable types;
    Type pointer;
    unsigned release; // of the LLVM that wrote it, from 14 on
    CodeOptions options;
    bool is_executable;      // it was compiled with -fPIE
    uint32_t function_flags; // the IR_FUNCTION_... that its flags give to every function
    // For the linker and other readers of the object.
    TextList libraries, command_lines;
    uint8_t wide_character_size, enum_size; // the least, in bytes; 0 if unspecified
    VECTOR(Global) globals;
    VECTOR(Constant) constants;
} Module;

static inline bool value_is_constant(Value value) {
    return value & VALUE_CONSTANT;
}

// `function` may be NULL for the module's own constants. The reader has checked every number.
static inline const Constant *module_constant(const Module *module, const IrFunction *function, Value value) {
    size_t number = value & ~VALUE_CONSTANT;
    if (!function || number < module->constants.count)
        return &module->constants.items[number];
    return &function->constants.items[number - module->constants.count];
}

static inline Type module_type_of(const Module *module, const IrFunction *function, Value value) {
    return value_is_constant(value) ? module_constant(module, function, value)->type
                                    : ir_at(function, value)->type;
}

// True if `value` is a known scalar of up to 64 bits. An undefined one counts as 0.
bool module_number(const Module *module, const IrFunction *function, Value value, uint64_t *bits);

// The model that code uses for a thread-local global; never the local dynamic one.
ThreadModel module_thread_model(const Module *module, uint32_t global);
// A member or lane of a constant that is not an expression.
Constant module_constant_member(const Module *module, const IrFunction *function, Failure *failure,
                                const Constant *whole, uint64_t index);

// The global that `value` is, looking through casts; INDEX_NONE if it is something else.
uint32_t module_global_of(const Module *module, const IrFunction *function, Value value);

// Refuses a source instruction whose operand types do not fit it, so that later passes can trust them.
void module_verify_instruction(const Module *module, const IrFunction *function, Failure *failure,
                               const IrInstruction *instruction);

#endif
