#include "support/table.h"

#include <stdint.h>
#include <string.h>

// FNV-1a.
static size_t table_hash(const char *key) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *key; key++)
        hash = (hash ^ (unsigned char)*key) * 0x100000001b3;
    return (size_t)(hash ^ hash >> 32);
}

static TableSlot *table_find(const Table *table, const char *key) {
    size_t mask = table->capacity - 1, index = table_hash(key) & mask;
    while (table->slots[index].key && strcmp(table->slots[index].key, key) != 0)
        index = (index + 1) & mask;
    return &table->slots[index];
}

static void table_grow(Arena *arena, Table *table) {
    Table old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : 16;
    table->slots = ARENA_ARRAY(arena, TableSlot, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *table_find(table, old.slots[i].key) = old.slots[i];
}

void *table_get(const Table *table, const char *key) {
    return table->capacity ? table_find(table, key)->value : NULL;
}

void table_put(Arena *arena, Table *table, const char *key, void *value) {
    if (table->count * 2 >= table->capacity)
        table_grow(arena, table);
    TableSlot *slot = table_find(table, key);
    table->count += !slot->key;
    *slot = (TableSlot){key, value};
}
