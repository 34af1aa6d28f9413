// Nearest names by edit distance.
#include "support/spelling.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum { SPELLING_LENGTH_LIMIT = 255, SPELLING_LIST_LIMIT = 16 };

// An edit costs 2. Changing case, swapping neighbours, and 0 for O cost 1, being the likelier slips.
static size_t spelling_replacement_cost(char a, char b) {
    int x = a == '0' ? 'o' : tolower((unsigned char)a), y = b == '0' ? 'o' : tolower((unsigned char)b);
    return (size_t)(a != b) + (x != y);
}

static size_t spelling_distance(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), rows[3][SPELLING_LENGTH_LIMIT + 1] = {{0}};
    if (a_length > SPELLING_LENGTH_LIMIT || b_length > SPELLING_LENGTH_LIMIT)
        return SIZE_MAX;
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = 2 * j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = 2 * i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = above[j - 1] + spelling_replacement_cost(a[i - 1], b[j - 1]);
            size_t gap = MINIMUM(above[j], row[j - 1]) + 2;
            row[j] = MINIMUM(replaced, gap);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MINIMUM(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

// The valid name that `name` most likely stands for, or NULL if none is close.
static const char *spelling_nearest(const char *name, const TextList *valid) {
    const char *nearest = NULL;
    size_t best = strlen(name) + 1;
    VECTOR_EACH (candidate, valid) {
        size_t distance = spelling_distance(name, *candidate);
        if (distance < best) {
            best = distance;
            nearest = *candidate;
        }
    }
    return nearest;
}

char *spelling_unknown(Arena *arena, const char *kind, const char *name, const TextList *valid) {
    char *message = text_format(arena, "unknown %s '%.100s'", kind, name);
    const char *nearest = spelling_nearest(name, valid);
    if (nearest)
        message = text_format(arena, "%s; did you mean '%s'?", message, nearest);
    if (valid->count && valid->count <= SPELLING_LIST_LIMIT)
        message = text_format(arena, "%s (valid: %s)", message, text_join(arena, valid, ", "));
    return message;
}
