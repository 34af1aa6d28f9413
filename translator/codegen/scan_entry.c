// What the registers hold where control flow joins: mostly what they hold on the hottest way in.
#include "translator/codegen/scan.h"

// Keeping a value costs a load on each edge that lacks it, which is wasted unless the value is used soon.
static void scan_keep_if_worthwhile(Scan *scan, EdgeList edges, unsigned number, Value value) {
    const MachineFunction *function = scan->function;
    float having = 0, lacking = 0;
    bool is_dirty = false;
    for (uint32_t i = 0; i < edges.count; i++) {
        const MachineEdge *edge = &function->edges[edges.numbers[i]];
        unsigned found =
            edge->from < scan->block ? scan_state_find(&scan->exits[edge->from], value) : REGISTER_NONE;
        *(found == REGISTER_NONE ? &lacking : &having) += edge->frequency;
        is_dirty |= found != REGISTER_NONE && (scan->exits[edge->from].dirty & REGISTER_BIT(found));
    }
    const MachineBlock *block = &function->blocks[scan->block];
    if (lacking * 3 <= having || scan_web(scan, value)->resident != REGISTER_NONE ||
        liveness_next_use(&scan->liveness, value, block->first * 2) < block->end * 2 - 1)
        scan_state_put(&scan->entries[scan->block], number, value, is_dirty);
}

// A phi whose input is already in their common slot stays there, unless this block needs it.
static bool scan_phi_wants_register(const Scan *scan, Value phi, Value input, unsigned entry_register) {
    const MachineBlock *block = &scan->function->blocks[scan->block];
    return entry_register != REGISTER_NONE ||
           scan->liveness.values[phi].web != scan->liveness.values[input].web ||
           scan_web(scan, phi)->resident != REGISTER_NONE ||
           liveness_next_use(&scan->liveness, phi, 0) < block->end * 2 - 1;
}

// Phis that can keep the register of their input go first.
static void scan_place_phis(Scan *scan, const MachineEdge *primary) {
    const MachineBlock *block = &scan->function->blocks[scan->block];
    RegisterState *entry = &scan->entries[scan->block];
    for (int is_rest = 0; is_rest < 2; is_rest++) {
        for (uint32_t i = 0; i < block->phi_count; i++) {
            Value phi = block->phis[i];
            unsigned entry_register = scan_state_find(&scan->exits[primary->from], primary->arguments[i]);
            RegisterSet available = machine_registers_for(scan->function, phi) & ~entry->occupied;
            if (!is_rest && entry_register != REGISTER_NONE && (available & REGISTER_BIT(entry_register)))
                scan_state_put(entry, entry_register, phi, true);
            else if (is_rest && available && scan_state_find(entry, phi) == REGISTER_NONE &&
                     scan_phi_wants_register(scan, phi, primary->arguments[i], entry_register))
                scan_state_put(entry, scan_choose_register(scan, phi, available), phi, true);
        }
    }
}

void scan_choose_entry(Scan *scan) {
    const MachineFunction *function = scan->function;
    EdgeList edges = machine_edges_into(function, scan->block);
    const MachineEdge *primary = NULL;
    for (uint32_t i = 0; i < edges.count; i++) {
        const MachineEdge *edge = &function->edges[edges.numbers[i]];
        if (edge->from < scan->block && (!primary || edge->frequency > primary->frequency))
            primary = edge;
    }
    if (!primary)
        return;
    uint32_t loop = function->flow.loop_at[scan->block];
    if (loop != INDEX_NONE && function->flow.loops[loop].first == scan->block) {
        scan_choose_loop_entry(scan, primary);
        return;
    }
    const RegisterState *exit = &scan->exits[primary->from];
    BITS_EACH (number, exit->occupied) {
        Value value = exit->holders[number];
        if (!liveness_is_live_in(&scan->liveness, value, function->blocks[scan->block].first * 2))
            continue;
        // With one way in, everything is kept. Edges that can take no moves rely on that.
        if (edges.count == 1)
            scan_state_put(&scan->entries[scan->block], number, value, exit->dirty & REGISTER_BIT(number));
        else
            scan_keep_if_worthwhile(scan, edges, number, value);
    }
    scan_place_phis(scan, primary);
}
