// What the parts of AArch64 instruction selection share.
//
// An i32 leaves the upper half of its register unspecified, though most instructions clear it.
//
// Of a MachineInstruction, `condition` is the modifier, `scale` the amount, and `popped` the set of fields
// that hold register 31. A `displacement` in the frame stands for both register n and the immediate.
#ifndef TRANSLATOR_ARM64_SELECT_H
#define TRANSLATOR_ARM64_SELECT_H

#include "translator/arm64/abi.h"
#include "translator/codegen/selector.h"

// In place of a value: zero or the stack pointer, as the form says.
#define A64_REGISTER_31 UINT32_MAX

// MachineOperand.field is an A64Field, or this.
enum { A64_IMPLIED = A64_FIELD_COUNT };

// The index of an IR_NATIVE is a form, plus this times its size. Of three operands, the first is the result's
// old value.
enum { A64_NATIVE_SIZE = 1 << 16 };

typedef struct A64Selection {
    A64Convention convention;
    uint32_t
        saved_arguments; // 1 + the frame object for the registers of a variadic function, once there is one
    Value tail_call;     // the call that the latest return took over
} A64Selection;

// base + displacement, or base + an extended and shifted index. A displacement in the frame needs no base.
typedef struct A64Address {
    Value base, index;
    uint8_t extension, amount;
    Reference displacement;
} A64Address;

extern const SelectorHooks a64_selector_hooks;

static inline unsigned a64_size_of_bytes(unsigned bytes) {
    return bits_lowest(bytes);
}

// The size of an instruction on the whole value.
static inline unsigned a64_size(const Selector *selector, Value value) {
    return a64_size_of_bytes(selector->machine->values.items[value].size);
}

// The size of an instruction on a scalar of this type, or on its lanes.
static inline unsigned a64_lane_size(Type type) {
    return a64_size_of_bytes(type_width(type) / 8);
}

static inline bool a64_is_integer(const Selector *selector, Value value) {
    return selector->machine->values.items[value].register_class == CLASS_INTEGER;
}

static inline Value a64_new_word(Selector *selector) {
    return selector_new_value(selector, TYPE_I64);
}

static inline Value a64_new_vector(Selector *selector) {
    return selector_new_value(selector, TYPE_V16I8);
}

// operand.c. Operands that are VALUE_NONE are left out, and further ones go to the latest instruction.
MachineInstruction *a64_emit(Selector *selector, A64Form form, unsigned size, Value result, Value n, Value m);
// For a form that also reads its result's register, which then holds `old`.
MachineInstruction *a64_emit_over(Selector *selector, A64Form form, unsigned size, Value result, Value old,
                                  Value n, Value m);
void a64_use(Selector *selector, Value value, A64Field field);
void a64_fix(Selector *selector, Value value, OperandRole role, unsigned number);
void a64_copy(Selector *selector, Value result, Value value);
// True for an integer constant, which is then sign-extended.
bool a64_number(const Selector *selector, Value value, int64_t *number);
// A64_REGISTER_31 for the integer 0, and else the value.
Value a64_or_zero(const Selector *selector, Value value);
// These take the first form of a family. They fold what they can into the instruction, on either side if it
// commutes. `result` may be A64_REGISTER_31 for a form that sets flags.
void a64_emit_sum(Selector *selector, A64Form form, Value result, Value a, Value b);
void a64_emit_logic(Selector *selector, A64Form form, Value result, Value a, Value b);
// The value as an index for an access of this size.
A64Address a64_index(const Selector *selector, Value value, unsigned size);

// select_memory.c
A64Address a64_address(Selector *selector, Value address, int32_t offset, unsigned size);
// At this distance from the first stack argument.
A64Address a64_incoming(Selector *selector, uint32_t offset);
void a64_access(Selector *selector, A64Form form, unsigned size, Value value, A64Address address);
void a64_load(Selector *selector, unsigned size, Value result, A64Address address);
void a64_store(Selector *selector, unsigned size, Value value, A64Address address);
// Of a place in the frame.
void a64_take_address(Selector *selector, Value result, Reference place);
void a64_select_memory(Selector *selector, const IrInstruction *instruction);

// select_integer.c
void a64_select_integer(Selector *selector, const IrInstruction *instruction);

// select_condition.c
void a64_select_branch(Selector *selector, Value condition);
void a64_select_compare(Selector *selector);
void a64_select_select(Selector *selector, const IrInstruction *select);

// select_float.c: for scalars and vectors.
void a64_select_float(Selector *selector, const IrInstruction *instruction);
// False, having done nothing, unless this logic flips or clears the sign of a float.
bool a64_select_sign(Selector *selector, const IrInstruction *logic);

// select_vector.c
bool a64_has_vector_operation(IrOpcode opcode, Type type);
void a64_select_vector(Selector *selector, const IrInstruction *instruction);

// select_shuffle.c
void a64_select_shuffle(Selector *selector, const IrInstruction *shuffle);
void a64_select_from_vector(Selector *selector, Value vector);

// select_call.c
void a64_select_parameters(Selector *selector);
void a64_select_entry(Selector *selector);
void a64_select_call(Selector *selector, const IrInstruction *call);
void a64_select_return(Selector *selector, const IrInstruction *exit);
void a64_select_varargs_start(Selector *selector, Value list);

#endif
