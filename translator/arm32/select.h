// What the parts of ARM instruction selection share.
//
// Of a MachineInstruction, `size` is the ArmMode, `scale` the amount and kind of a shift, and `immediate` may
// be a place in the frame, whose base register the emitter supplies. A position without an operand is sp.
#ifndef TRANSLATOR_ARM32_SELECT_H
#define TRANSLATOR_ARM32_SELECT_H

#include "translator/arm32/abi.h"
#include "translator/codegen/selector.h"

// MachineOperand.field is a position, plus ARM_FIELD_WORD times the word of its unit that the operand starts
// at.
enum { ARM_FIELD_IMPLIED = ARM_OPERAND_LIMIT, ARM_FIELD_WORD = 8, ARM_SCALE_SHIFT = 32 };

typedef struct ArmSelection {
    ArmConvention convention;
    unsigned position; // of the next operand of the latest instruction
    Value tail_call;   // that was selected with the latest return
} ArmSelection;

// A second operand: `value` shifted by `count` or by `amount`, or with no value a number that may not fit.
typedef struct ArmFlexible {
    Value value, count;
    uint8_t shift, amount;
    uint32_t number;
} ArmFlexible;

// base + displacement, or base + (index << amount). A displacement in the frame takes the place of the base.
typedef struct ArmAddress {
    Value base, index;
    uint8_t amount;
    Reference displacement;
} ArmAddress;

// A value from this word of its register on.
typedef struct ArmWords {
    Value value;
    unsigned first;
} ArmWords;

extern const SelectorHooks arm_selector_hooks;

// operand.c. Operands go to the latest instruction, in the order of its text.
MachineInstruction *arm_begin(Selector *selector, ArmForm form);
void arm_define(Selector *selector, Value result);
void arm_use(Selector *selector, Value value);
void arm_use_words(Selector *selector, ArmWords words);
// Defines the result from its word `first`. The rest is that of `old`, unless that is VALUE_NONE.
void arm_overwrite(Selector *selector, Value result, Value old, unsigned first);
void arm_skip(Selector *selector);
void arm_fix(Selector *selector, Value value, OperandRole role, unsigned number);
// An instruction on up to three registers; those that are VALUE_NONE are left out.
MachineInstruction *arm_emit(Selector *selector, ArmForm form, Value result, Value a, Value b);
void arm_copy(Selector *selector, Value result, Value value);

bool arm_number(Selector *selector, Value value, uint32_t *number);
// Folds a number, or a shift that nothing else uses.
ArmFlexible arm_flexible(Selector *selector, Value value);
// A shift or a rotation by a value; either may be a constant.
ArmFlexible arm_shifted(Selector *selector, Value value, ArmShift shift, Value count);
// Whether the form, or its opposite, takes the operand without a further instruction.
bool arm_takes(ArmForm form, ArmFlexible operand);
// `result` and `left` may be VALUE_NONE, for a form without them.
MachineInstruction *arm_emit_flexible(Selector *selector, ArmForm form, Value result, Value left,
                                      ArmFlexible right);
void arm_move_if(Selector *selector, ArmCondition condition, Value result, Value otherwise,
                 ArmFlexible chosen);

static inline Value arm_new_word(Selector *selector) {
    return selector_new_value(selector, TYPE_I32);
}

static inline bool arm_is_core(Selector *selector, Value value) {
    return selector->machine->values.items[value].register_class == CLASS_INTEGER;
}

// select_memory.c. Only a float that `is_aligned` to a word may go without NEON.
ArmForm arm_load_form(RegisterClass register_class, unsigned size, bool is_aligned);
ArmForm arm_store_form(RegisterClass register_class, unsigned size, bool is_aligned);
// An address plus an offset, in a way that the form can take.
ArmAddress arm_address(Selector *selector, ArmForm form, Value address, uint32_t offset);
// At this distance from the first stack argument.
ArmAddress arm_incoming(Selector *selector, int32_t offset);
void arm_load(Selector *selector, ArmForm form, Value result, ArmAddress address);
void arm_store(Selector *selector, ArmForm form, Value value, ArmAddress address);
// Of a place in the frame.
void arm_take_address(Selector *selector, Value result, Reference place);
void arm_select_load(Selector *selector, const IrInstruction *load);
void arm_select_store(Selector *selector, const IrInstruction *store);
void arm_select_compare_swap(Selector *selector, const IrInstruction *swap);

// select_integer.c
void arm_select_integer(Selector *selector, const IrInstruction *instruction);

// select_condition.c
// Sets the flags, and returns the condition under which the value is true.
ArmCondition arm_test(Selector *selector, Value condition);
void arm_select_compare(Selector *selector);
void arm_select_select(Selector *selector, const IrInstruction *select);

// select_float.c
void arm_select_float(Selector *selector, const IrInstruction *instruction);
// Copies one word from any register to any other, or two between floating-point registers.
void arm_move_words(Selector *selector, ArmWords to, Value old, ArmWords from, unsigned count);
// Between a float or a vector, and the core registers that hold its first `count` words.
void arm_split(Selector *selector, const Value *words, Value value, unsigned count);
void arm_join(Selector *selector, Value result, const Value *words, unsigned count);

// select_vector.c
bool arm_has_vector_operation(IrOpcode opcode, Type type);
void arm_select_vector(Selector *selector, const IrInstruction *instruction);

// select_shuffle.c
void arm_select_shuffle(Selector *selector, const IrInstruction *shuffle);
// Where the first `count` words of a vector come from, looking through a shuffle.
ArmWords arm_find_words(Selector *selector, Value vector, unsigned count);

// marshal.c: moves the parts of arguments or results between their values and their slots.
typedef struct ArmTransfer {
    const IrParameter *parts;
    const ArmSlot *slots;
    uint32_t count;
    Value registers[REGISTER_LIMIT]; // what each holds at the call or the return, or VALUE_NONE
} ArmTransfer;

// Before the instruction: stores what goes on the stack, and fills in the registers.
void arm_send(Selector *selector, ArmTransfer *transfer, const Value *values);
// The parts are consecutive values from `first`. One fills in the registers, and the other follows the
// instruction that defines them.
void arm_expect(Selector *selector, ArmTransfer *transfer, Value first);
void arm_receive(Selector *selector, const ArmTransfer *transfer, Value first);
void arm_fix_registers(Selector *selector, const ArmTransfer *transfer, OperandRole role);
// Whether the part lies on the stack just as it would in a slot of its own.
bool arm_stays_on_stack(const IrParameter *part, const ArmSlot *slot);

// select_call.c
void arm_select_parameters(Selector *selector);
void arm_select_entry(Selector *selector);
void arm_select_call(Selector *selector, const IrInstruction *call);
void arm_select_return(Selector *selector, const IrInstruction *exit);
void arm_select_varargs_start(Selector *selector, Value list);

#endif
