// A hash table from strings to pointers. The arena owns the slots; keys are borrowed and must outlive it.
#ifndef SUPPORT_TABLE_H
#define SUPPORT_TABLE_H

#include "support/arena.h"

typedef struct TableSlot {
    const char *key;
    void *value;
} TableSlot;

// A zeroed Table is empty.
typedef struct Table {
    TableSlot *slots;
    size_t count, capacity;
} Table;

// NULL if the key is absent.
void *table_get(const Table *table, const char *key);
void table_put(Arena *arena, Table *table, const char *key, void *value);

#endif
