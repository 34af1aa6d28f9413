// Parallel moves: whatever the copies, running the sequence must give what doing them at once gives.
#include "translator/codegen/moves.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

enum { REGISTERS = 3, SLOTS = 5, PLACES = REGISTERS + SLOTS, LOCATIONS = LOCATION_FRAME + SLOTS + 2 };
enum { VARIABLE = 1, POOLED = 2 };

static Location place(unsigned index) {
    return index < REGISTERS ? index : LOCATION_FRAME + index - REGISTERS;
}

static MachineFunction small_machine(void) {
    MachineFunction function = {.arena = unit_arena(), .allocatable = {bits_mask(REGISTERS)}};
    for (int i = 0; i <= POOLED; i++)
        VECTOR_PUSH(unit_arena(), &function.values,
                    (MachineValue){.kind = i == POOLED ? VALUE_POOLED : VALUE_ORDINARY, .size = 4});
    for (int i = 0; i < SLOTS; i++)
        machine_add_frame_object(&function, (FrameObject){0});
    return function;
}

UNIT_TEST(any_copies_become_a_sequence_with_the_same_effect) {
    unsigned seed = 1;
    MachineFunction function = small_machine();
    MoveResolver resolver = moves_new_resolver(&function);
    for (int round = 0; round < 5000; round++) {
        MachineMove wanted[PLACES], given[PLACES];
        uint32_t count = 0;
        for (unsigned i = 0; i < PLACES; i++) {
            unsigned source = (unsigned)rand_r(&seed) % (PLACES + 2);
            if (source <= PLACES)
                wanted[count++] = source == PLACES ? (MachineMove){0, POOLED, place(i), LOCATION_HOME}
                                                   : (MachineMove){0, VARIABLE, place(i), place(source)};
        }
        MachineEdge edge = {0};
        moves_resolve(&resolver, &edge, memcpy(given, wanted, count * sizeof *given), count);

        Location contents[LOCATIONS];
        for (Location i = 0; i < LOCATIONS; i++)
            contents[i] = i;
        bool is_right = true;
        for (uint32_t i = 0; i < edge.move_count; i++) {
            MachineMove move = function.edge_moves.items[edge.first_move + i];
            is_right &= move.to < REGISTERS || move.from < REGISTERS;
            contents[move.to] = contents[move.from];
        }
        // A slot that no copy names may still be live.
        for (uint32_t i = 0, next = 0; i < PLACES; i++) {
            bool is_named = next < count && wanted[next].to == place(i);
            is_right &= is_named ? contents[place(i)] == wanted[next++].from
                                 : i < REGISTERS || contents[place(i)] == place(i);
        }
        ck_assert_msg(is_right, "round %d", round);
    }
    ck_assert_uint_eq(function.frame.count, SLOTS + 2); // both last resorts were needed
}
