// After the scan: the copies on each edge, the choice of where each value is stored, and its slot.
#include "translator/codegen/moves.h"
#include "translator/codegen/scan.h"

// Either side may be LOCATION_HOME. A spill copies a value to its own slot, and may be dropped.
typedef struct Copy {
    Value target, source;
    uint8_t to, from;
    bool is_spill;
} Copy;

typedef VECTOR(Copy) CopyList;

static void finish_add_copy(Scan *scan, CopyList *copies, Copy copy) {
    scan->values[copy.source].is_slot_read |= copy.from == LOCATION_HOME;
    VECTOR_PUSH(scan->function->scratch, copies, copy);
}

static void finish_collect_copies(Scan *scan, const MachineEdge *edge, CopyList *copies) {
    const MachineBlock *block = &scan->function->blocks[edge->to];
    const RegisterState *exit = &scan->exits[edge->from], *entry = &scan->entries[edge->to];
    uint32_t start = block->first * 2;
    for (uint32_t i = 0; i < block->phi_count; i++) {
        Value phi = block->phis[i], input = edge->arguments[i];
        finish_add_copy(scan, copies,
                        (Copy){phi, input, (uint8_t)scan_state_find(entry, phi),
                               (uint8_t)scan_state_find(exit, input), false});
    }
    BITS_EACH (number, entry->occupied) {
        Value value = entry->holders[number];
        if (scan->liveness.values[value].ranges[0].from != start)
            finish_add_copy(
                scan, copies,
                (Copy){value, value, (uint8_t)number, (uint8_t)scan_state_find(exit, value), false});
    }
    BITS_EACH (number, exit->occupied & exit->dirty) {
        Value value = exit->holders[number];
        unsigned kept = scan_state_find(entry, value);
        if (!liveness_is_live_in(&scan->liveness, value, start) ||
            (kept != REGISTER_NONE && (entry->dirty & REGISTER_BIT(kept))))
            continue;
        scan->values[value].spill_cost += edge->frequency;
        finish_add_copy(scan, copies, (Copy){value, value, LOCATION_HOME, (uint8_t)number, true});
    }
}

// In SSA form, one store after the definition can stand in for all spills. It wins unless they are rarer.
static void finish_assign_slots(Scan *scan) {
    MachineFunction *function = scan->function;
    Range *spans = ARENA_ARRAY(function->scratch, Range, function->values.count);
    for (Value value = 1; value < function->values.count; value++) {
        ScanValue *state = &scan->values[value];
        const LiveValue *live = &scan->liveness.values[value];
        if (function->values.items[value].kind != VALUE_ORDINARY ||
            !(state->is_slot_read || state->is_defined_in_slot))
            continue;
        uint32_t from = live->ranges[0].from, to = live->ranges[live->range_count - 1].to;
        float frequency = function->flow.frequency_at[scan->liveness.block_at[from / 2]];
        state->is_stored_at_definition = !state->is_defined_in_slot && state->spill_cost >= frequency * 0.75F;
        Range *span = &spans[live->web];
        *span = (Range){span->to ? MINIMUM(span->from, from) : from, MAXIMUM(span->to, to)};
    }
    slots_assign(function, spans);
    for (Value value = 1; value < function->values.count; value++)
        if (scan->liveness.values[value].web != value)
            function->values.items[value].slot =
                function->values.items[scan->liveness.values[value].web].slot;
}

static bool finish_keeps_spill(const Scan *scan, Value value) {
    return scan->values[value].is_slot_read && !scan->values[value].is_stored_at_definition;
}

static Location finish_locate(const Scan *scan, Value value, Location location) {
    return location == LOCATION_HOME ? slots_home(scan->function, value) : location;
}

static void finish_add_move(const Scan *scan, MachineMove move) {
    move.to = finish_locate(scan, move.value, move.to);
    move.from = finish_locate(scan, move.value, move.from);
    VECTOR_PUSH(scan->function->arena, &scan->function->moves, move);
}

// `next` is the first of the scan's moves that has not been taken yet.
static void finish_block(const Scan *scan, uint32_t number, size_t *next) {
    MachineFunction *function = scan->function;
    MachineBlock *block = &function->blocks[number];
    block->first_move = (uint32_t)function->moves.count;
    for (const Value *phi = block->phis; phi < block->phis + block->phi_count; phi++)
        if (scan->values[*phi].is_stored_at_definition)
            finish_add_move(scan, (MachineMove){block->first, *phi, LOCATION_HOME,
                                                scan_state_find(&scan->entries[number], *phi)});
    for (uint32_t index = block->first; index < block->end; index++) {
        for (; *next < scan->moves.count && scan->moves.items[*next].before == index; ++*next)
            if (scan->moves.items[*next].to != LOCATION_HOME ||
                finish_keeps_spill(scan, scan->moves.items[*next].value))
                finish_add_move(scan, scan->moves.items[*next]);
        const MachineInstruction *instruction = &function->instructions.items[index];
        const MachineOperand *operands = machine_operands(function, instruction);
        for (const MachineOperand *operand = operands; operand < operands + instruction->operand_count;
             operand++)
            if (operand->role == ROLE_DEFINE && scan->values[operand->value].is_stored_at_definition)
                finish_add_move(scan,
                                (MachineMove){index + 1, operand->value, LOCATION_HOME, operand->location});
    }
    block->end_move = (uint32_t)function->moves.count;
}

void scan_finish(Scan *scan) {
    MachineFunction *function = scan->function;
    size_t edge_count = function->ir->edges.count, next = 0;
    size_t *ends = ARENA_ARRAY(function->scratch, size_t, edge_count);
    CopyList copies = {0};
    for (size_t i = 0; i < edge_count; i++) {
        const MachineEdge *edge = &function->edges[i];
        if (function->blocks[edge->to].phi_count || machine_edges_into(function, edge->to).count > 1)
            finish_collect_copies(scan, edge, &copies);
        ends[i] = copies.count;
    }
    finish_assign_slots(scan);

    MoveResolver resolver = moves_new_resolver(function);
    MoveList moves = {0};
    for (size_t i = 0, index = 0; i < edge_count; i++) {
        for (moves.count = 0; index < ends[i]; index++) {
            const Copy *copy = &copies.items[index];
            if (!copy->is_spill || finish_keeps_spill(scan, copy->source))
                VECTOR_PUSH(function->scratch, &moves,
                            (MachineMove){0, copy->source, finish_locate(scan, copy->target, copy->to),
                                          finish_locate(scan, copy->source, copy->from)});
        }
        moves_resolve(&resolver, &function->edges[i], moves.items, (uint32_t)moves.count);
    }
    VECTOR_RESERVE(function->arena, &function->moves, scan->moves.count);
    for (uint32_t block = 0; block < function->block_count; block++) {
        finish_block(scan, block, &next);
        scan_hoist_edge_moves(scan, block);
    }
}
