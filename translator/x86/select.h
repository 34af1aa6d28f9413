// What the parts of x86 instruction selection share.
#ifndef TRANSLATOR_X86_SELECT_H
#define TRANSLATOR_X86_SELECT_H

#include "translator/codegen/selector.h"
#include "translator/x86/abi.h"

// MachineOperand.field: where an operand goes in the encoding.
typedef enum X86Field { X86_IMPLIED, X86_FIELD_REG, X86_FIELD_RM, X86_FIELD_BASE, X86_FIELD_INDEX } X86Field;

// A register-or-memory operand: a value, or if that is VALUE_NONE an address. A displacement in the frame
// takes the place of the base. So does a symbol in position-independent code, where in 64-bit mode it also
// rules out an index.
typedef struct X86Operand {
    Value value;
    Value base, index;
    uint8_t scale; // its logarithm
    uint8_t size;  // bytes read from `value`
    bool needs_register;
    Reference displacement;
} X86Operand;

typedef struct X86Selection {
    X86Convention convention;
    uint32_t scratch;         // 1 + a frame object, once there is one
    uint32_t saved_arguments; // the same, for the registers of a variadic function in 64-bit mode
    Value tail_call;          // the call that the latest return took over
} X86Selection;

// Two vectors, and a little more so that the last byte can be read as part of a wider access.
enum { X86_SCRATCH_SIZE = 2 * IR_VECTOR_BYTES + 4 };

extern const SelectorHooks x86_32_selector_hooks, x86_64_selector_hooks;

// An i32 leaves the upper half of its register unspecified, though most instructions clear it.
static inline unsigned x86_size(const Selector *selector, Value value) {
    return selector->machine->values.items[value].size;
}

static inline Value x86_new_pointer(Selector *selector) {
    return selector_new_value(selector, selector->module->pointer);
}

static inline bool x86_has_sse41(const Selector *selector) {
    return selector->module->options.features & X86_FEATURE_SSE41;
}

// operand.c
X86Operand x86_address(Selector *selector, Value address);
// Only what is computed for this one use, as for lea.
X86Operand x86_private_address(Selector *selector, Value address);
X86Operand x86_displaced(X86Operand address, int32_t offset);
// Memory that nothing expects to keep beyond the current IR instruction.
X86Operand x86_scratch(Selector *selector, int32_t offset);
// A place at a fixed distance from the first stack argument.
X86Operand x86_incoming(Selector *selector, int32_t offset);
X86Operand x86_in_register(Value value);
// The low `size` bytes of a value, wherever it is.
X86Operand x86_value(Selector *selector, Value value, unsigned size);
// The same, but a load that nothing else uses is done by the instruction itself.
X86Operand x86_source(Selector *selector, Value value, unsigned size);
bool x86_immediate(Selector *selector, Value value, Reference *immediate);
bool x86_number(Selector *selector, Value value, int32_t *number);

static inline Reference x86_number_reference(int32_t number) {
    return (Reference){.kind = REFERENCE_NUMBER, .offset = number};
}

// Each of these emits one instruction, named after its operands: D defines a register, T overwrites one, R
// reads one, and M is the register-or-memory operand. With D and T, the instruction has the result's size.
MachineInstruction *x86_emit_m(Selector *selector, X86Form form, X86Operand operand);
MachineInstruction *x86_emit_rm(Selector *selector, X86Form form, Value reg, X86Operand operand,
                                unsigned size);
MachineInstruction *x86_emit_dm(Selector *selector, X86Form form, Value result, X86Operand operand);
MachineInstruction *x86_emit_tm(Selector *selector, X86Form form, Value result, Value input,
                                X86Operand operand);
// The overwritten register is in the register-or-memory field.
MachineInstruction *x86_emit_t(Selector *selector, X86Form form, Value result, Value input);
void x86_add_place(Selector *selector, X86Operand operand);
void x86_fix(Selector *selector, Value value, OperandRole role, X86Register number);
// Lets the allocator exchange the operands of an x86_emit_tm, if they are both values.
void x86_allow_commuting(Selector *selector, MachineInstruction *instruction);

// select_memory.c
X86Form x86_load_form(RegisterClass register_class, unsigned size);
X86Form x86_store_form(RegisterClass register_class, unsigned size);
void x86_load(Selector *selector, Value result, X86Operand address, unsigned size);
void x86_store(Selector *selector, X86Operand address, Value value, unsigned size);
void x86_select_store(Selector *selector, const IrInstruction *store);
void x86_select_atomic(Selector *selector, const IrInstruction *atomic);

// select_integer.c. `form` is the _RM one of an arithmetic instruction.
void x86_arithmetic(Selector *selector, X86Form form, Value result, Value left, Value right);
// X86_NOTHING for an opcode that has none.
X86Form x86_arithmetic_form(IrOpcode opcode);
void x86_select_integer(Selector *selector, const IrInstruction *instruction);

// select_condition.c
// Sets the flags, and returns the condition under which the value is true.
X86Condition x86_test(Selector *selector, Value condition);
void x86_select_compare(Selector *selector);
void x86_select_select(Selector *selector, const IrInstruction *select);

// select_float.c
void x86_select_float(Selector *selector, const IrInstruction *instruction);

// select_x87.c
// Arithmetic on x86_fp80, and conversion between it and other floats.
void x86_select_extended(Selector *selector, const IrInstruction *instruction);
void x86_load_extended(Selector *selector, Value result, X86Operand address);
void x86_store_extended(Selector *selector, X86Operand address, Value value);
void x86_push_x87(Selector *selector, Value value, Type type);
void x86_pop_x87(Selector *selector, Value result, Type type);

// select_vector.c
bool x86_has_vector_operation(IrOpcode opcode, Type type);
void x86_select_vector(Selector *selector, const IrInstruction *instruction);
void x86_move_from_vector(Selector *selector, Value result, Value vector);
// A bit for each byte of a vector that is known to be zero.
unsigned x86_zero_bytes(const Selector *selector, Value value);
// For two registers of any type.
void x86_vector_binary(Selector *selector, X86Form form, Value result, Value left, Value right,
                       bool commutes);

// All ones where the operands of a float comparison meet the predicate. They may be scalars.
void x86_compare_to_mask(Selector *selector, Value result, const IrInstruction *compare, unsigned predicate);

// select_blend.c. These return false, having done nothing, for any other instruction.
bool x86_select_between_floats(Selector *selector, const IrInstruction *select);
bool x86_select_packed_extreme(Selector *selector, const IrInstruction *either);

// select_native.c. The index of an IR_NATIVE is a form, plus a multiple of each of these.
enum {
    X86_NATIVE_IMMEDIATE = 1 << 16,
    X86_NATIVE_CONDITION = 1 << 24,
    X86_NATIVE_TESTS = 1 << 28, // the low byte of the result says whether the condition then holds
};
void x86_select_native(Selector *selector, const IrInstruction *native);

// select_shuffle.c
void x86_select_shuffle(Selector *selector, const IrInstruction *shuffle);

// select_call.c
void x86_select_parameters(Selector *selector);
void x86_select_entry(Selector *selector);
void x86_select_varargs_start(Selector *selector, Value list);
void x86_select_call(Selector *selector, const IrInstruction *call);
void x86_select_return(Selector *selector, const IrInstruction *exit);

#endif
