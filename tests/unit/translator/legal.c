// The check of legal IR accepts a sound function, and sees each kind of damage to it.
#include "tests/unit/unit.h"
#include "translator/legalize/check.h"

#include <string.h>

static const struct {
    Value at;
    IrInstruction replacement;
    const char *fault;
} DAMAGES[] = {
    {2, {.opcode = IR_SUB, .type = TYPE_I32, .a = 1, .b = 1}, NULL},
    {2, {.opcode = IR_ZEXT, .type = TYPE_I32, .a = 1}, "an operation of source IR"},
    {2, {.opcode = IR_ADD, .type = TYPE_I64, .a = 1, .b = 1}, "does not fit a register"},
    {2, {.opcode = IR_ADD, .type = TYPE_I32, .a = 1, .b = 2}, "before its definition"},
    {2, {.opcode = IR_ADD, .type = TYPE_I32, .a = 1, .b = 1 | VALUE_CONSTANT}, "not a value"},
    {2, {.opcode = IR_PHI, .type = TYPE_I32}, "a phi after the start"},
    {3, {.opcode = IR_BARRIER}, "none at the end"},
    {4, {.opcode = IR_PHI, .type = TYPE_F32}, "its register cannot hold"},
};

UNIT_TEST_ROWS(damage_to_legal_ir_is_seen, COUNT_OF(DAMAGES)) {
    IrInstruction instructions[] = {{0},
                                    {.opcode = IR_PARAMETER, .type = TYPE_I32},
                                    {.opcode = IR_ADD, .type = TYPE_I32, .a = 1, .b = 1},
                                    {.opcode = IR_JUMP},
                                    {.opcode = IR_PHI, .type = TYPE_I32},
                                    {.opcode = IR_UNREACHABLE}};
    IrBlock blocks[] = {{.first = 1, .end = 4, .edge_count = 1}, {.first = 4, .end = 6, .phi_count = 1}};
    IrFunction function = {.instructions = {instructions, 6, 6},
                           .blocks = {blocks, 2, 2},
                           .edges = {&(IrEdge){0, 1, (Value[]){2}}, 1, 1},
                           .order = {(uint32_t[]){0, 1}, 2, 2}};
    instructions[DAMAGES[row].at] = DAMAGES[row].replacement;
    Arena memory = {0};
    const char *fault = check_legal_function(&memory, &function, TYPE_I32);
    ck_assert_msg(DAMAGES[row].fault ? fault && strstr(fault, DAMAGES[row].fault) : !fault, "%s",
                  fault ? fault : "no fault");
    arena_release(&memory);
}
