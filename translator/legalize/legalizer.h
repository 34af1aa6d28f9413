// What the parts of the legaliser share. Each source value becomes a list of legal values, its parts:
//
//   integer        one i32 up to 32 bits, else words, lowest first. Bits above the width hold anything,
//                  except that an i1 is 0 or 1.
//   float          one part. A half lies in the low bits of a float's register.
//   packed vector  128-bit registers; lanes past the last hold anything. Needs two lanes or more, of 8 to 64
//                  bits.
//   vector of i1   packed as a mask: lanes of `lane_bits`, all ones or all zeros.
//   other vector   the parts of each lane in turn.
//   aggregate      the parts of each member in turn.
//
// undef and poison are zero. Inside aggregates and phis, a mask has the usual width for its lane count.
#ifndef TRANSLATOR_LEGALIZE_LEGALIZER_H
#define TRANSLATOR_LEGALIZE_LEGALIZER_H

#include "translator/ir/builder.h"
#include "translator/legalize/legalize.h"

enum { LEGAL_LEAF_LIMIT = 4096 }; // scalars in one aggregate value

// The parts belong to the function's arena, and are never changed once the value has been returned.
typedef struct Lowered {
    Value *parts;
    Type type;
    uint16_t count, lane_bits;
} Lowered;

typedef struct SwitchTarget {
    IrEdge edge;
    uint32_t prepared_for; // 1 + the source block whose switch the edge belongs to
    uint32_t table_edge;   // its place among the edges of the latest jump table that had it
} SwitchTarget;

typedef struct SharedExpression {
    Value constant;
    Lowered value;
} SharedExpression;

// An expression that became one legal constant.
typedef struct FoldedExpression {
    Value constant, result;
} FoldedExpression;

typedef struct Legalizer {
    Builder builder;
    Arena *arena;
    Failure *failure;
    const LegalModule *shared;
    const Module *module;
    const TypeTable *types;
    const IrFunction *source;
    Type word;
    unsigned word_bits;
    Lowered *values;      // by source value; no parts until it is defined
    uint32_t block;       // of the source
    Value result_address; // if the results go through memory
    Value guard;          // the address of the frame's guard, if it has one
    Value chosen_edge;    // by the latest asm goto
    bool has_jumped;      // the latest call must be a jump, so the return after it does nothing
    unsigned constant_depth;
    VECTOR(SharedExpression) expressions; // those already built for the current operand
    FoldedExpression folded[32];          // by the low bits of `constant`
    SwitchTarget *switch_targets;         // by source block
    VECTOR(uint32_t) resuming_blocks;     // those of the source with a call that returns twice
    const bool *pins;                     // by source value; NULL until such a call is known of
    Value pin_place;
    uint64_t pin_place_size;
} Legalizer;

// An instruction that works on each lane alike.
typedef struct Operation {
    IrOpcode opcode;
    IrPredicate predicate;
    Type type;
    Lowered a, b, c;
} Operation;

static inline bool lower_target_has(const Legalizer *legalizer, IrOpcode opcode) {
    return legalizer->shared->target->has_operation[opcode];
}

// The type of each part of an integer.
static inline Type lowered_word(const Legalizer *legalizer, Type integer) {
    return type_width(integer) <= 32 ? TYPE_I32 : legalizer->word;
}

static inline bool lowered_is_one_word(const Legalizer *legalizer, Type type) {
    return type_is_scalar_integer(type) && type_width(type) <= legalizer->word_bits;
}

// legalize.c
Lowered lower_instruction(Legalizer *legalizer, const IrInstruction *instruction);

// value.c
Lowered lowered_new(Legalizer *legalizer, Type type);
Lowered lowered_single(Legalizer *legalizer, Type type, Value value);
// The type of each part. An i1 is given as such; lowered_register_type gives what holds it.
const Type *lowered_part_types(Legalizer *legalizer, Type type);
Type lowered_register_type(Type part);
Lowered lowered_zero(Legalizer *legalizer, Type type);
// Constants that are the same in every lane: a number, and bits `first` up to `end`.
Lowered lowered_number(Legalizer *legalizer, Type type, uint64_t bits);
Lowered lowered_bit_range(Legalizer *legalizer, Type type, unsigned first, unsigned end);
// Members of aggregates and lanes of vectors.
Lowered lowered_member(Legalizer *legalizer, Lowered whole, uint32_t index);
Lowered lowered_with_member(Legalizer *legalizer, Lowered whole, uint32_t index, Lowered member);
Lowered lowered_from_members(Legalizer *legalizer, Type type, const Lowered *members);
Lowered lowered_splat(Legalizer *legalizer, Type type, Lowered scalar);
// Gives a mask its usual lane width.
Lowered lowered_canonical(Legalizer *legalizer, Lowered value);

// constant.c
Lowered lower_value(Legalizer *legalizer, Value value);
// The one part of a pointer, a float or a narrow integer.
Value lower_scalar(Legalizer *legalizer, Value value);

// operation.c: these take scalars and vectors alike.
Lowered lower_operation(Legalizer *legalizer, const Operation *operation);
Lowered lower_binary(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b);
Lowered lower_immediate(Legalizer *legalizer, IrOpcode opcode, Lowered a, uint64_t bits);
Lowered lower_not(Legalizer *legalizer, Lowered value);
Lowered lower_compare(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b);
Lowered lower_compare_immediate(Legalizer *legalizer, IrPredicate predicate, Lowered a, uint64_t bits);
Lowered lower_select(Legalizer *legalizer, Lowered condition, Lowered if_true, Lowered if_false);
Lowered lower_cast(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type type);

// bitcast.c
Lowered lower_bitcast(Legalizer *legalizer, Lowered value, Type type);

// integer.c: scalars.
Lowered lower_integer_binary(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b);
Value lower_integer_compare(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b);
Lowered lower_integer_resize(Legalizer *legalizer, Lowered value, Type type, bool is_signed);
// Fills the top word above the width.
Lowered lower_integer_extend(Legalizer *legalizer, Lowered value, bool is_signed);

// intrinsic_integer.c. The opcode is IR_LEADING_ZEROS or IR_TRAILING_ZEROS.
Lowered lower_count_zeros(Legalizer *legalizer, IrOpcode opcode, Lowered value, bool zero_is_poison);

// intrinsic_float.c. A NaN loses against any number.
Lowered lower_float_extreme(Legalizer *legalizer, IrPredicate wins, Lowered a, Lowered b);

// intrinsic_classify.c
Lowered lower_float_ordered_extreme(Legalizer *legalizer, IrPredicate wins, bool nan_wins, Lowered a,
                                    Lowered b);

// divide.c
Lowered lower_divide(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b);
// For packed vectors. False if it must be done lane by lane.
bool lower_vector_divide(Legalizer *legalizer, const Operation *operation, Lowered *result);

// convert.c: scalar casts to, from and between floats.
Lowered lower_conversion(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to);
// What libgcc's names call a scalar type, such as "sf" or "di".
const char *lower_library_mode(Type type);

// float.c: scalars, except that the last also takes vectors.
Lowered lower_float_operation(Legalizer *legalizer, const Operation *operation);
Lowered lower_math_call(Legalizer *legalizer, const char *name, Type result, const Lowered *arguments,
                        uint32_t count);
// Combines each part with its sign bit, or with all other bits: AND and XOR.
Lowered lower_float_sign_logic(Legalizer *legalizer, IrOpcode opcode, Lowered value, bool with_sign);

// vector.c: the registers of packed vectors.
bool vector_is_packed(const Legalizer *legalizer, Type type);
bool vector_is_mask(Type type);
// Packed, and no mask.
bool vector_has_lanes(const Legalizer *legalizer, Type type);
unsigned vector_usual_lane_bits(Type type);
// The 128-bit type with these lanes.
Type vector_register_type(Type element);
// Byte i of the result is byte sources[i] of the registers, or anything if that is INDEX_NONE.
Lowered vector_permute(Legalizer *legalizer, Type type, const Value *registers, const uint32_t *sources);
// A scalar of this legal type, at a multiple of its size.
Value vector_read(Legalizer *legalizer, const Value *registers, unsigned offset, Type type);
// Lays scalars of 4 or 8 bytes end to end.
void vector_assemble(Legalizer *legalizer, const Value *scalars, unsigned count, unsigned size,
                     Value *registers);
Lowered vector_lane(Legalizer *legalizer, Lowered vector, unsigned lane);
Lowered vector_with_lane(Legalizer *legalizer, Lowered vector, unsigned lane, Lowered scalar);
Lowered vector_from_lanes(Legalizer *legalizer, Type type, const Lowered *lanes);
// Lane i of the result is lane lanes[i] of b:a, or anything if that is INDEX_NONE. Takes any vector.
Lowered vector_shuffle(Legalizer *legalizer, Lowered a, Lowered b, const uint32_t *lanes, unsigned count);
// Doubles the width of the lanes, taking their new upper halves from `upper`.
Lowered vector_widen(Legalizer *legalizer, Lowered vector, Lowered upper);
Lowered vector_resize(Legalizer *legalizer, Lowered vector, unsigned lane_bits, bool is_signed);
// A mask as a vector of integers with these lanes, and back.
Lowered vector_mask_lanes(Legalizer *legalizer, Lowered mask, unsigned lane_bits);
Lowered vector_as_mask(Lowered integers);

// vector_operation.c
bool vector_target_has(const Legalizer *legalizer, IrOpcode opcode, Type type);
// True for a packed constant with the same bits in every lane.
bool vector_uniform_constant(const Legalizer *legalizer, Lowered vector, uint64_t *bits);
// False if it must be done lane by lane.
bool vector_operation(Legalizer *legalizer, const Operation *operation, Lowered *result);

// vector_expand.c: for packed vectors.
// By amounts that are not constant, for a target that shifts by a vector. False if it must go lane by lane.
bool vector_expand_shift(Legalizer *legalizer, const Operation *operation, Lowered *result);
Lowered vector_expand_signed_shift(Legalizer *legalizer, Lowered value, Lowered amounts);
// Lanes of 64 bits. The predicate is "equal" or "greater".
Lowered vector_expand_compare(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b);
Lowered vector_swap_bytes(Legalizer *legalizer, Lowered value);
// Between unsigned lanes of 32 bits and floats or doubles.
Lowered vector_from_unsigned_words(Legalizer *legalizer, Lowered value, Type type);
Lowered vector_to_unsigned_words(Legalizer *legalizer, Lowered value, Type type);
// From unsigned lanes of 64 bits to doubles.
Lowered vector_from_unsigned_pairs(Legalizer *legalizer, Lowered value, Type type);

// vector_narrow.c. False unless this truncation or product can be done in narrower lanes.
bool vector_narrow_instruction(Legalizer *legalizer, const IrInstruction *instruction, Lowered *result);

// element.c: extractvalue, insertvalue, extractelement, insertelement and shufflevector.
Lowered lower_element_access(Legalizer *legalizer, const IrInstruction *instruction);

// memory.c
Lowered lower_load(Legalizer *legalizer, Type type, Value address, uint32_t flags);
void lower_store(Legalizer *legalizer, Value address, Lowered value);
void lower_flagged_store(Legalizer *legalizer, Value address, Lowered value, uint32_t flags);
// Return false, having done nothing, if the size is better left to the library.
bool lower_inline_copy(Legalizer *legalizer, Value to, Value from, uint64_t size, bool may_overlap);
bool lower_inline_fill(Legalizer *legalizer, Value to, uint8_t byte, uint64_t size);
// What memcmp or bcmp may return, as an i32, or else VALUE_NONE.
Value lower_inline_compare(Legalizer *legalizer, Value first, Value second, uint64_t size, bool gives_order);

// address.c
Value lower_new_local(Legalizer *legalizer, uint64_t size, uint32_t alignment);
Value lower_alloca(Legalizer *legalizer, const IrInstruction *instruction);
Lowered lower_element_address(Legalizer *legalizer, const IrInstruction *instruction);

// guard.c
void guard_set(Legalizer *legalizer);
void guard_check(Legalizer *legalizer);
IrExposure guard_exposure(const Legalizer *legalizer, const IrInstruction *allocation);
// Moves the stack pointer down, with probes if the function asks for them.
Value guard_allocate(Legalizer *legalizer, Value bytes);

// atomic.c
Lowered lower_atomic(Legalizer *legalizer, const IrInstruction *instruction);

// call.c
void lower_parameters(Legalizer *legalizer);
void lower_return(Legalizer *legalizer, const IrInstruction *instruction);
Lowered lower_call(Legalizer *legalizer, const IrInstruction *instruction);
// The address of a function or variable of the runtime or the C library.
Value lower_helper(Legalizer *legalizer, const char *name);
// Calls a function of the runtime or the C library. `flags` are IR_FUNCTION_....
Lowered lower_helper_call(Legalizer *legalizer, const char *name, uint32_t flags, Type result,
                          const Lowered *arguments, uint32_t count);

// assembly.c
Lowered lower_inline_assembly(Legalizer *legalizer, const IrInstruction *call,
                              const InlineAssembly *assembly);

// control.c
void lower_phis(Legalizer *legalizer);
// Edge `index` of the current source block. An edge to a landing pad also carries the exception and its
// selector.
IrEdge lower_edge(Legalizer *legalizer, uint32_t index, const ValuePair *exception);
void lower_branch(Legalizer *legalizer, const IrInstruction *instruction);
// Goes to `edge` if the condition holds, else on to a new block.
void lower_leave_if(Legalizer *legalizer, Value condition, IrEdge edge);

// resume.c. The pins are chosen after one walk, for a second.
const bool *resume_choose_pins(const Legalizer *legalizer);
// Pins a value that has just been lowered, if it is one of those chosen.
void resume_pin(Legalizer *legalizer, Value number);
// NULL for a constant, and for a value that may not be made again from its operands.
const IrInstruction *resume_definition_of(const Legalizer *legalizer, Value value);

// switch.c
void lower_switch(Legalizer *legalizer, const IrInstruction *instruction);

// exception.c
// The landingpad of a source block, or NULL.
const IrInstruction *lower_landing_pad_of(const Legalizer *legalizer, uint32_t block);
// Ends the block after the call of an invoke, and starts one for its normal return. Returns
// IrSignature.handler.
uint32_t lower_unwind_edge(Legalizer *legalizer);
Lowered lower_landing_pad(Legalizer *legalizer, const IrInstruction *instruction);
void lower_resume(Legalizer *legalizer, const IrInstruction *instruction);
int32_t lower_caught_type(Legalizer *legalizer, Value type_information);

#endif
