// A fact says that a location holds a value. Those at the start of a block are the ones that hold on every
// edge into it, so they only ever shrink, and the walk ends. It follows that no fact about a value reaches
// its own definition: the first path there has none.
#include "translator/codegen/checker.h"

#include "translator/codegen/liveness.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Fact {
    Value value;
    Location location;
} Fact;

// In order of value, and then of location.
typedef VECTOR(Fact) FactList;

// One location can have several names, since a phi equals its input. Lists share their tails.
typedef struct Name {
    Value value;
    const struct Name *next;
} Name;

typedef struct Checker {
    const MachineFunction *function;
    Liveness liveness; // only to forget dead values; a fault in it can cause a false alarm, but hide nothing
    FactList *entries; // by block
    bool *is_reached, *is_pending;
    const Name **names; // by location
    bool *is_touched;
    VECTOR(Location) touched;
    FactList exit, arriving, renamed;
    uint32_t block, index;
    const char *fault;
} Checker;

static void checker_require(Checker *checker, bool holds, const char *otherwise, Value value,
                            Location location) {
    if (!holds && !checker->fault)
        checker->fault =
            text_format(checker->function->arena, "%s (value %u, location %u, instruction %u in block %u)",
                        otherwise, value, location, checker->index, checker->block);
}

static void checker_set(Checker *checker, Location location, const Name *names) {
    if (!checker->is_touched[location])
        VECTOR_PUSH(checker->function->arena, &checker->touched, location);
    checker->is_touched[location] = true;
    checker->names[location] = names;
}

static const Name *checker_name(Checker *checker, Value value, const Name *next) {
    return arena_copy(checker->function->arena, &(Name){value, next}, sizeof(Name));
}

static void checker_load(Checker *checker, const FactList *facts) {
    VECTOR_EACH (location, &checker->touched) {
        checker->names[*location] = NULL;
        checker->is_touched[*location] = false;
    }
    checker->touched.count = 0;
    VECTOR_EACH (fact, facts)
        checker_set(checker, fact->location,
                    checker_name(checker, fact->value, checker->names[fact->location]));
}

static int checker_order(const void *first, const void *second) {
    const Fact *a = first, *b = second;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->location > b->location) - (a->location < b->location);
}

static void checker_sort(FactList *facts) {
    if (facts->count)
        qsort(facts->items, facts->count, sizeof(Fact), checker_order);
}

static void checker_save(const Checker *checker, FactList *facts) {
    facts->count = 0;
    VECTOR_EACH (location, &checker->touched)
        for (const Name *name = checker->names[*location]; name; name = name->next)
            VECTOR_PUSH(checker->function->arena, facts, (Fact){name->value, *location});
    checker_sort(facts);
}

// A register that is not marked as used would not be saved for the caller.
static void checker_write(Checker *checker, Value value, Location location, const Name *names) {
    const MachineFunction *function = checker->function;
    if (location < REGISTER_LIMIT) {
        checker_require(
            checker,
            REGISTER_BIT(location) & function->used_registers & machine_registers_for(function, value),
            "a register is written that is not marked as used, or not allocatable", value, location);
    } else {
        const FrameObject *slot =
            location >= LOCATION_FRAME ? &function->frame.items[location - LOCATION_FRAME] : NULL;
        checker_require(checker,
                        slot && (slot->is_incoming || slot->size >= function->values.items[value].size),
                        "a slot is too small", value, location);
    }
    checker_set(checker, location, names);
}

// A move carries only as many bytes as its own value has.
static void checker_move(Checker *checker, const MachineMove *move) {
    const MachineValue *values = checker->function->values.items;
    const Name *carried = NULL;
    if (move->from == LOCATION_HOME && machine_is_constant(checker->function, move->value))
        carried = checker_name(checker, move->value, NULL);
    for (const Name *name = checker->names[move->from]; name; name = name->next)
        if (values[name->value].size <= values[move->value].size)
            carried = checker_name(checker, name->value, carried);
    checker_require(checker, move->to < REGISTER_LIMIT || move->from <= LOCATION_HOME,
                    "a move goes from memory to memory", move->value, move->to);
    checker_write(checker, move->value, move->to, carried);
}

static void checker_use(Checker *checker, const MachineOperand *operand) {
    bool is_in_slot = operand->location == LOCATION_HOME && operand->role == ROLE_USE_ANYWHERE;
    Location location = is_in_slot ? slots_home(checker->function, operand->value) : operand->location;
    const Name *name = checker->names[location];
    while (name && name->value != operand->value)
        name = name->next;
    checker_require(checker, name, "an operand does not find its value", operand->value, location);
}

static void checker_constraints(Checker *checker, const MachineOperand *operands, unsigned count) {
    RegisterSet defined = 0;
    for (const MachineOperand *operand = operands; operand < operands + count; operand++) {
        RegisterSet chosen = REGISTER_BIT(operand->location);
        bool obeys = operand->role == ROLE_TIED ? operand->location == operands[0].location
                     : chosen                   ? chosen & operand->allowed
                                                : operand->role == ROLE_USE_ANYWHERE;
        checker_require(checker, obeys && !(operand->role == ROLE_DEFINE && (defined & chosen)),
                        "an operand breaks its constraint", operand->value, operand->location);
        defined |= operand->role == ROLE_DEFINE ? chosen : 0;
    }
}

static void checker_cut_by_call(Checker *checker, unsigned number) {
    const Name *kept = NULL;
    for (const Name *name = checker->names[number]; name; name = name->next)
        if (!machine_too_narrow_for(checker->function, name->value))
            kept = checker_name(checker, name->value, kept);
    checker_set(checker, number, kept);
}

static void checker_instruction(Checker *checker, const MachineInstruction *instruction) {
    const MachineOperand *operands = machine_operands(checker->function, instruction),
                         *end = operands + instruction->operand_count;
    checker_constraints(checker, operands, instruction->operand_count);
    for (const MachineOperand *operand = operands; operand < end; operand++)
        if (operand->role != ROLE_DEFINE)
            checker_use(checker, operand);
    BITS_EACH (number, instruction->clobbers)
        checker_set(checker, number, NULL);
    BITS_EACH (number, instruction->properties & MACHINE_CALLS ? checker->function->half_saved : 0)
        checker_cut_by_call(checker, number);
    for (const MachineOperand *operand = operands; operand < end; operand++)
        if (operand->role == ROLE_DEFINE)
            checker_write(checker, operand->value, operand->location,
                          checker_name(checker, operand->value, NULL));
}

// The first fact about the value, or about a later one.
static const Fact *checker_search(const FactList *facts, Value value) {
    size_t low = 0;
    for (size_t high = facts->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (facts->items[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return facts->items + low;
}

// Each phi is now wherever its input is, and no longer where it was.
static void checker_rename(Checker *checker, const MachineEdge *edge) {
    const MachineBlock *target = &checker->function->blocks[edge->to];
    const FactList *arriving = &checker->arriving;
    Arena *arena = checker->function->arena;
    checker->renamed.count = 0;
    VECTOR_EACH (fact, arriving)
        if (liveness_is_live_in(&checker->liveness, fact->value, target->first * 2))
            VECTOR_PUSH(arena, &checker->renamed, *fact);
    for (uint32_t i = 0; arriving->count && i < target->phi_count; i++)
        for (const Fact *fact = checker_search(arriving, edge->arguments[i]);
             fact < arriving->items + arriving->count && fact->value == edge->arguments[i]; fact++)
            VECTOR_PUSH(arena, &checker->renamed, (Fact){target->phis[i], fact->location});
    checker_sort(&checker->renamed);
}

static void checker_meet(Checker *checker, uint32_t block) {
    FactList *entry = &checker->entries[block];
    const FactList *renamed = &checker->renamed;
    if (!checker->is_reached[block]) {
        checker->is_reached[block] = checker->is_pending[block] = true;
        VECTOR_EACH (fact, renamed)
            VECTOR_PUSH(checker->function->arena, entry, *fact);
        return;
    }
    size_t kept = 0;
    VECTOR_EACH (fact, entry)
        if (renamed->count && bsearch(fact, renamed->items, renamed->count, sizeof(Fact), checker_order))
            entry->items[kept++] = *fact;
    checker->is_pending[block] |= kept < entry->count;
    entry->count = kept;
}

// Neither an indirect jump nor the unwinder would run the moves of an edge.
static void checker_edge(Checker *checker, const MachineBlock *block, uint32_t index) {
    const MachineEdge *edge = &checker->function->edges[block->first_edge + index];
    IrOpcode opcode = block->terminator->opcode;
    checker_require(checker,
                    !edge->move_count || !(opcode == IR_INDIRECT_JUMP || (opcode == IR_INVOKE && index)),
                    "an edge has moves that cannot run", VALUE_NONE, LOCATION_HOME);
    checker_load(checker, &checker->exit);
    for (uint32_t i = 0; i < edge->move_count; i++)
        checker_move(checker, &checker->function->edge_moves.items[edge->first_move + i]);
    checker_save(checker, &checker->arriving);
    checker_rename(checker, edge);
    checker_meet(checker, edge->to);
}

static void checker_block(Checker *checker) {
    const MachineFunction *function = checker->function;
    const MachineBlock *block = &function->blocks[checker->block];
    uint32_t next = block->first_move;
    checker->is_pending[checker->block] = false;
    checker_load(checker, &checker->entries[checker->block]);
    for (checker->index = block->first; checker->index < block->end; checker->index++) {
        for (; next < block->end_move && function->moves.items[next].before == checker->index; next++)
            checker_move(checker, &function->moves.items[next]);
        checker_instruction(checker, &function->instructions.items[checker->index]);
    }
    checker_require(checker, next == block->end_move, "a move is out of order", VALUE_NONE, LOCATION_HOME);
    checker_save(checker, &checker->exit);
    for (uint32_t i = 0; i < block->edge_count; i++)
        checker_edge(checker, block, i);
}

const char *checker_find_fault(const MachineFunction *function) {
    Arena *arena = function->arena;
    size_t locations = LOCATION_FRAME + function->frame.count;
    Checker checker = {.function = function,
                       .liveness = liveness_analyze(function),
                       .entries = ARENA_ARRAY(arena, FactList, function->block_count),
                       .is_reached = ARENA_ARRAY(arena, bool, function->block_count),
                       .is_pending = ARENA_ARRAY(arena, bool, function->block_count),
                       .names = ARENA_ARRAY(arena, const Name *, locations),
                       .is_touched = ARENA_ARRAY(arena, bool, locations)};
    for (Value value = 1; value < function->values.count; value++)
        if (function->values.items[value].kind == VALUE_INCOMING)
            VECTOR_PUSH(arena, &checker.renamed, (Fact){value, slots_home(function, value)});
    checker_meet(&checker, 0);
    for (bool has_changed = true; has_changed && !checker.fault;) {
        has_changed = false;
        for (checker.block = 0; checker.block < function->block_count; checker.block++) {
            has_changed |= checker.is_pending[checker.block];
            if (checker.is_pending[checker.block])
                checker_block(&checker);
        }
    }
    return checker.fault;
}

void checker_assert(const MachineFunction *function) {
#ifdef TCRUN_CHECKING
    const char *fault = checker_find_fault(function);
    if (!fault)
        return;
    fprintf(stderr, "tcrun-sz: wrong register allocation in '%s': %s\n",
            function->module->globals.items[function->ir->global].name, fault);
    abort();
#else
    (void)function;
#endif
}
