#include "translator/ir/opcode.h"

const IrOpcodeInfo ir_opcodes[] = {
#define X(opcode, name, operands, properties) {name, operands, properties},
    IR_OPCODES(X)
#undef X
};

const IrPredicateInfo *ir_predicate(IrPredicate predicate) {
    enum { EQUAL = IR_FLOAT_EQUAL, GREATER = IR_FLOAT_GREATER, LESS = IR_FLOAT_LESS };
    static const IrPredicateInfo predicates[] = {
        [IR_EQ] = {IR_NE, IR_EQ, IR_EQ, EQUAL},       [IR_NE] = {IR_EQ, IR_NE, IR_NE, LESS | GREATER},
        [IR_UGT] = {IR_ULE, IR_ULT, IR_UGT, GREATER}, [IR_UGE] = {IR_ULT, IR_ULE, IR_UGE, GREATER | EQUAL},
        [IR_ULT] = {IR_UGE, IR_UGT, IR_ULT, LESS},    [IR_ULE] = {IR_UGT, IR_UGE, IR_ULE, LESS | EQUAL},
        [IR_SGT] = {IR_SLE, IR_SLT, IR_UGT, GREATER}, [IR_SGE] = {IR_SLT, IR_SLE, IR_UGE, GREATER | EQUAL},
        [IR_SLT] = {IR_SGE, IR_SGT, IR_ULT, LESS},    [IR_SLE] = {IR_SGT, IR_SGE, IR_ULE, LESS | EQUAL},
    };
    return &predicates[predicate];
}
