// A list is a row of names, each with a state. Only what was found of a shared list stays in memory.
#include "runner/cache/manifest.h"

#include "runner/cache/packet.h"
#include "support/visible.h"

typedef struct Manifest {
    bool stored;
    bool checked;
    unsigned epoch;         // of the check
    const char *difference; // which lasts: a state never changes back within a run
} Manifest;

Bytes manifest_encode(Arena *arena, const InputList *inputs) {
    Packet packet = {.arena = arena};
    VECTOR_EACH (input, inputs) {
        packet_put_bytes(&packet, bytes_of_text((*input)->name));
        packet_put_print(&packet, &(*input)->state);
    }
    return packet_contents(&packet);
}

InputList manifest_decode(Inputs *inputs, Arena *arena, Bytes list) {
    InputList decoded = {0};
    for (PacketReader reader = {list, false}; reader.rest.size; packet_take_print(&reader))
        VECTOR_PUSH(arena, &decoded, inputs_meet(inputs, packet_take_bytes(&reader).data));
    return decoded;
}

const char *manifest_check(Inputs *inputs, Arena *arena, Bytes list) {
    for (PacketReader reader = {list, false}; reader.rest.size;) {
        Bytes name = packet_take_bytes(&reader);
        Fingerprint state = packet_take_print(&reader);
        if (reader.broken || !name.size)
            return "its record is damaged";
        Input *input = inputs_meet(inputs, name.data);
        if (!inputs_examine(inputs, input))
            return text_format(arena, "%s %s", input_path(input), input->problem);
        if (!fingerprint_equal(&state, &input->state))
            return text_format(arena, "%s %s", input_path(input),
                               input->stamp.failure ? "has gone" : "is new or has changed");
    }
    return NULL;
}

static Manifest *manifests_find(Manifests *manifests, const Fingerprint *name) {
    FingerprintName spelling = fingerprint_spell(name);
    Manifest *manifest = table_get(&manifests->by_name, spelling.text);
    if (!manifest) {
        manifest = ARENA_NEW(&manifests->arena, Manifest);
        table_put(&manifests->arena, &manifests->by_name, text_copy(&manifests->arena, spelling.text),
                  manifest);
    }
    return manifest;
}

bool manifests_share(Manifests *manifests, Bytes list, Fingerprint *name) {
    *name = (Fingerprint){0};
    fingerprint_bytes(name, list.data, list.size);
    Manifest *manifest = manifests_find(manifests, name);
    if (manifest->stored)
        return true;
    Arena arena = {0};
    Bytes found;
    manifest->stored = storage_read(manifests->inputs->storage, &arena, name, &found) == STORAGE_FOUND ||
                       storage_write(manifests->inputs->storage, name, list);
    arena_release(&arena);
    return manifest->stored;
}

const char *manifests_check(Manifests *manifests, Arena *arena, const Fingerprint *name) {
    Manifest *manifest = manifests_find(manifests, name);
    if (manifest->difference || (manifest->checked && manifest->epoch == manifests->epoch))
        return manifest->difference;
    Bytes list;
    manifest->stored = storage_read(manifests->inputs->storage, arena, name, &list) == STORAGE_FOUND;
    if (!manifest->stored)
        return "a part of its record has expired, or is damaged";
    const char *difference = manifest_check(manifests->inputs, arena, list);
    *manifest = (Manifest){true, true, manifests->epoch,
                           difference ? text_copy(&manifests->arena, difference) : NULL};
    return manifest->difference;
}
