#include "translator/codegen/moves.h"

enum { SPARE_SLOTS = 2 };

MoveResolver moves_new_resolver(MachineFunction *function) {
    size_t locations = LOCATION_FRAME + function->frame.count + SPARE_SLOTS;
    return (MoveResolver){function, .readers = ARENA_ARRAY(function->arena, uint32_t, locations),
                          .writers = ARENA_ARRAY(function->arena, uint32_t, locations)};
}

static RegisterSet moves_register_bit(Location location) {
    return location < REGISTER_LIMIT ? REGISTER_BIT(location) : 0;
}

static Location moves_spare_slot(MoveResolver *resolver, Location *slot) {
    if (!*slot)
        *slot = LOCATION_FRAME +
                machine_add_frame_object(
                    resolver->function, (FrameObject){.size = IR_VECTOR_BYTES, .alignment = IR_VECTOR_BYTES});
    return *slot;
}

// Taking a callee-saved register that is not yet in use would cost a save and a restore.
static RegisterSet moves_free_registers(const MoveResolver *resolver, Value value) {
    const MachineFunction *function = resolver->function;
    return machine_registers_for(function, value) & (function->used_registers | ~function->callee_saved) &
           ~resolver->sources & ~resolver->settled;
}

static void moves_append(MoveResolver *resolver, Value value, Location to, Location from) {
    VECTOR_PUSH(resolver->function->arena, &resolver->function->edge_moves,
                (MachineMove){0, value, to, from});
}

// A value that stands for everything in a register of this class.
static Value moves_whole_register(MachineFunction *function, Value like) {
    MachineValue whole = {.register_class = function->values.items[like].register_class};
    whole.size = function->register_sizes[whole.register_class];
    VECTOR_PUSH(function->arena, &function->values, whole);
    return (Value)function->values.count - 1;
}

static void moves_emit(MoveResolver *resolver, Value value, Location to, Location from) {
    MachineFunction *function = resolver->function;
    bool is_immediate = from == LOCATION_HOME && function->values.items[value].kind == VALUE_IMMEDIATE &&
                        !function->stores_need_register;
    if (to < REGISTER_LIMIT || from < REGISTER_LIMIT || is_immediate) {
        moves_append(resolver, value, to, from);
        return;
    }
    RegisterSet available = moves_free_registers(resolver, value);
    Location scratch =
        bits_lowest(available ? available : machine_registers_for(function, value) & ~function->callee_saved);
    Value borrowed = available ? VALUE_NONE : moves_whole_register(function, value);
    function->used_registers |= REGISTER_BIT(scratch);
    if (borrowed)
        moves_append(resolver, borrowed, moves_spare_slot(resolver, &resolver->borrowing_slot), scratch);
    moves_append(resolver, value, scratch, from);
    moves_append(resolver, value, to, scratch);
    if (borrowed)
        moves_append(resolver, borrowed, scratch, resolver->borrowing_slot);
}

static void moves_start_reading(MoveResolver *resolver, Location location) {
    resolver->readers[location]++;
    resolver->sources |= moves_register_bit(location);
}

static void moves_stop_reading(MoveResolver *resolver, Location location) {
    if (--resolver->readers[location])
        return;
    resolver->sources &= ~moves_register_bit(location);
    if (resolver->writers[location])
        VECTOR_PUSH(resolver->function->arena, &resolver->ready, resolver->writers[location] - 1);
}

static void moves_drain(MoveResolver *resolver, MachineMove *moves) {
    while (resolver->ready.count) {
        MachineMove *move = &moves[resolver->ready.items[--resolver->ready.count]];
        moves_emit(resolver, move->value, move->to, move->from);
        resolver->writers[move->to] = 0;
        resolver->settled |= moves_register_bit(move->to);
        moves_stop_reading(resolver, move->from);
        move->from = move->to;
    }
}

// Only plain cycles are left when nothing is ready. Setting one source aside opens its cycle, which then
// drains completely, so one spare place is enough.
static void moves_break_cycle(MoveResolver *resolver, MachineMove *move) {
    RegisterSet available = moves_free_registers(resolver, move->value);
    Location aside = available ? bits_lowest(available) : moves_spare_slot(resolver, &resolver->cycle_slot),
             source = move->from;
    resolver->function->used_registers |= moves_register_bit(aside);
    moves_emit(resolver, move->value, aside, source);
    move->from = aside;
    moves_start_reading(resolver, aside);
    moves_stop_reading(resolver, source);
}

void moves_resolve(MoveResolver *resolver, MachineEdge *edge, MachineMove *moves, uint32_t count) {
    MachineFunction *function = resolver->function;
    edge->first_move = (uint32_t)function->edge_moves.count;
    edge->move_count = 0;
    if (!count)
        return;
    resolver->sources = resolver->settled = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (moves[i].to == moves[i].from) {
            resolver->settled |= moves_register_bit(moves[i].to);
            continue;
        }
        moves_start_reading(resolver, moves[i].from);
        resolver->writers[moves[i].to] = i + 1;
    }
    // Moves into memory are taken first, while there are still registers to go through.
    for (int into_memory = 0; into_memory < 2; into_memory++)
        for (uint32_t i = 0; i < count; i++)
            if (moves[i].to != moves[i].from && !resolver->readers[moves[i].to] &&
                (moves[i].to >= REGISTER_LIMIT) == into_memory)
                VECTOR_PUSH(function->arena, &resolver->ready, i);
    moves_drain(resolver, moves);
    for (uint32_t i = 0; i < count; i++) {
        if (moves[i].to == moves[i].from)
            continue;
        moves_break_cycle(resolver, &moves[i]);
        moves_drain(resolver, moves);
    }
    edge->move_count = (uint32_t)function->edge_moves.count - edge->first_move;
}
