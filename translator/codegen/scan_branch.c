// An edge of a branch that has moves needs a stub, and so a jump. If the moves only write registers that the
// other edge has no use for, they can run before the branch instead.
#include "translator/codegen/scan.h"

enum { MOVES_PER_JUMP = 4 };

static RegisterSet branch_register_bit(Location location) {
    return location < REGISTER_LIMIT ? REGISTER_BIT(location) : 0;
}

static RegisterSet branch_operand_registers(const MachineFunction *function, uint32_t index, bool *defines) {
    const MachineInstruction *instruction = &function->instructions.items[index];
    const MachineOperand *operands = machine_operands(function, instruction);
    RegisterSet registers = 0;
    *defines = instruction->clobbers;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        registers |= REGISTER_BIT(operands[i].location);
        *defines |= operands[i].role == ROLE_DEFINE;
    }
    return registers;
}

// What must be in its register when the edge is taken.
static RegisterSet branch_needed_by(const Scan *scan, const MachineEdge *edge) {
    RegisterSet needed = scan->entries[edge->to].occupied;
    for (uint32_t i = edge->move_count; i--;) {
        const MachineMove *move = &scan->function->edge_moves.items[edge->first_move + i];
        needed = (needed & ~branch_register_bit(move->to)) | branch_register_bit(move->from);
    }
    return needed;
}

// The empty set if one of the moves writes memory.
static RegisterSet branch_written_by(const MachineFunction *function, const MachineEdge *edge) {
    RegisterSet written = 0;
    for (uint32_t i = 0; i < edge->move_count; i++) {
        Location to = function->edge_moves.items[edge->first_move + i].to;
        if (to >= REGISTER_LIMIT)
            return 0;
        written |= REGISTER_BIT(to);
    }
    return written;
}

// Before the comparison if possible, since processors fuse that with its branch.
static uint32_t branch_place_for(const MachineFunction *function, const MachineBlock *block,
                                 RegisterSet written) {
    uint32_t branch = block->end - 1;
    bool defines;
    if (branch == block->first ||
        (block->end_move > block->first_move && VECTOR_LAST(&function->moves).before == branch))
        return branch;
    return (branch_operand_registers(function, branch - 1, &defines) & written) || defines ? branch
                                                                                           : branch - 1;
}

static bool branch_hoist(const Scan *scan, MachineBlock *block, MachineEdge *edge, const MachineEdge *other) {
    MachineFunction *function = scan->function;
    bool defines;
    RegisterSet written = branch_written_by(function, edge);
    // A stub before the next block needs no jump.
    if (!written || edge->to == edge->from + 1 ||
        (float)edge->move_count * other->frequency > MOVES_PER_JUMP * edge->frequency ||
        (written &
         (branch_needed_by(scan, other) | branch_operand_registers(function, block->end - 1, &defines))) ||
        defines)
        return false;
    uint32_t before = branch_place_for(function, block, written);
    for (uint32_t i = 0; i < edge->move_count; i++) {
        VECTOR_PUSH(function->arena, &function->moves, function->edge_moves.items[edge->first_move + i]);
        VECTOR_LAST(&function->moves).before = before;
    }
    edge->move_count = 0;
    block->end_move = (uint32_t)function->moves.count;
    return true;
}

void scan_hoist_edge_moves(const Scan *scan, uint32_t number) {
    MachineBlock *block = &scan->function->blocks[number];
    if (block->terminator->opcode != IR_BRANCH)
        return;
    MachineEdge *edges = &scan->function->edges[block->first_edge];
    unsigned hotter = edges[1].frequency > edges[0].frequency;
    if (!branch_hoist(scan, block, &edges[hotter], &edges[!hotter]))
        branch_hoist(scan, block, &edges[!hotter], &edges[hotter]);
}
