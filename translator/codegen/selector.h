// Instruction selection: the walk and the bookkeeping that all targets share.
//
// The walk goes backwards, and offers the target only the instructions that have an effect or that something
// selected so far has used. So an operand that the target folds into its user simply never comes up.
#ifndef TRANSLATOR_CODEGEN_SELECTOR_H
#define TRANSLATOR_CODEGEN_SELECTOR_H

#include "translator/codegen/machine.h"
#include "translator/ir/module.h"

typedef struct Selector {
    MachineFunction *machine;
    const IrFunction *ir;
    const Module *module;
    const IrBlock *block;
    Value current;
    const uint32_t *use_counts;
    VECTOR(Value) constants; // the instructions that are IR_FLOATING
    uint32_t *epochs;        // how many effects come before each instruction
    bool *is_needed, *feeds_phi;
    bool sinks_operands;  // from the target: an operand may be selected straight after its user, out of order
    bool *has_local_user; // then, for the values that have been looked at
    RegisterSet statement_registers; // those that inline assembly names
    void *target_state;
} Selector;

typedef struct SelectorHooks {
    // Before the walk: sets up registers, and parameters that are in memory.
    void (*begin)(Selector *selector);
    // Emits, in forward order, the code for `current`. The code for a terminator must end with one.
    void (*select)(Selector *selector);
    // After the walk: emits what comes first in the function.
    void (*enter)(Selector *selector);
    const char *float_unit; // its name, for messages
} SelectorHooks;

MachineFunction *selector_run(Arena *arena, Failure *failure, const Module *module, const IrFunction *ir,
                              const SelectorHooks *hooks, const Flow *flow);

// The pointer holds until the next instruction is emitted. Operands go to the latest instruction.
MachineInstruction *selector_emit(Selector *selector, unsigned form);
void selector_add_operand(Selector *selector, Value value, OperandRole role, RegisterSet allowed,
                          unsigned field);

// Gives the latest instruction the operands and clobbers of the current IR_STATEMENT, whose index goes in its
// immediate.
void selector_add_statement(Selector *selector, unsigned field);
Value selector_new_value(Selector *selector, Type type);
Value selector_new_number(Selector *selector, int32_t number);
Value selector_new_pooled(Selector *selector, const uint8_t *bytes, unsigned size);

// Fills in a constant's Reference when first asked.
const MachineValue *selector_value(Selector *selector, Value value);

// The defining instruction; for a temporary, one with IR_NONE.
static inline const IrInstruction *selector_at(const Selector *selector, Value value) {
    return ir_at(selector->ir, value < selector->ir->instructions.count ? value : VALUE_NONE);
}

static inline bool selector_is_local(const Selector *selector, Value value) {
    return value >= selector->block->first && value < selector->block->end;
}

// Whether `value` is made by this opcode in this block, for the current instruction alone.
static inline bool selector_can_fold(const Selector *selector, Value value, IrOpcode opcode) {
    return selector_is_local(selector, value) && ir_at(selector->ir, value)->opcode == opcode &&
           selector->use_counts[value] == 1 && !selector->is_needed[value];
}

// The same for a load, which must also read the same bytes here.
static inline bool selector_can_fold_load(const Selector *selector, Value value) {
    return selector_can_fold(selector, value, IR_LOAD) &&
           selector->epochs[value] == selector->epochs[selector->current];
}

enum { SHUFFLE_ANYTHING = -1, SHUFFLE_SCATTERED = -2 };

// Where `size` bytes of the result come from, if they are an aligned run of b:a.
static inline int selector_shuffle_source(const IrInstruction *shuffle, unsigned first, unsigned size) {
    int source = SHUFFLE_ANYTHING;
    for (unsigned i = 0; i < size; i++) {
        unsigned index = shuffle->bytes[first + i];
        if (index == IR_ANY_BYTE)
            continue;
        if (index % size != i || (source != SHUFFLE_ANYTHING && source != (int)(index - i)))
            return SHUFFLE_SCATTERED;
        source = (int)(index - i);
    }
    return source;
}

// Whether `condition` is a comparison that is better made again here than kept as 0 or 1. From another block
// it would keep two values alive in place of one, unless one is a constant.
static inline bool selector_can_repeat_compare(const Selector *selector, Value condition) {
    const IrInstruction *compare = selector_at(selector, condition);
    if (selector_is_local(selector, condition))
        return compare->opcode == IR_ICMP || compare->opcode == IR_FCMP || compare->opcode == IR_ICMP_PAIR;
    return compare->opcode == IR_ICMP && machine_is_constant(selector->machine, compare->b);
}

#endif
