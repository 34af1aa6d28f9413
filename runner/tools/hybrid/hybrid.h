// One program from two translations of the same module, each with a section for every function and variable.
//
// The objects are edited, and the module is not, so both back ends write the code that they always write, and
// neither runs again for another choice. The arena that is passed to hybrid_pair owns the Hybrid.
#ifndef RUNNER_TOOLS_HYBRID_HYBRID_H
#define RUNNER_TOOLS_HYBRID_HYBRID_H

#include "runner/tools/hybrid/object.h"

typedef enum Side { SIDE_TRUSTED, SIDE_SUSPECT, SIDE_COUNT } Side;

// Symbols that must come from the same side: aliases, say, or a function and its table of labels.
typedef struct Piece {
    TextList names;
    TextList functions;     // without aliases
    bool fixed[SIDE_COUNT]; // only that side can supply it
} Piece;

// A symbol that either side may refer to.
typedef struct Shared {
    const char *name;
    size_t symbols[SIDE_COUNT]; // its definitions; 0 for none
    size_t piece;
} Shared;

// The arrays hold indices into Hybrid.shared, where 0 is none.
typedef struct HybridSide {
    Object object;
    size_t *of_symbol;
    size_t *owners;  // by section: a symbol whose fate it shares
    size_t *anchors; // by section: the symbol at its start, unless it has another further on
} HybridSide;

typedef struct Hybrid {
    HybridSide sides[SIDE_COUNT];
    VECTOR(Shared) shared;
    VECTOR(Piece) pieces;
    const char *tag; // ends the names under which static symbols cross; empty unless the caller sets it
} Hybrid;

// `paths` are the two objects. The suspect one may lack some functions.
bool hybrid_pair(Arena *arena, const char *const paths[SIDE_COUNT], Hybrid *hybrid, Error *error);

// Writes two objects that link into the program. `chosen` says of each piece whether it comes from the
// suspect side; a fixed piece ignores it.
bool hybrid_write(const Hybrid *hybrid, const bool *chosen, const char *const paths[SIDE_COUNT],
                  Error *error);

// By piece: whether references lead to it from main or a constructor; all, if there is no main. Only a guide,
// since another object may call any global function.
bool *hybrid_find_used(Arena *arena, const Hybrid *hybrid);

static inline Side hybrid_side_of(const Hybrid *hybrid, const bool *chosen, size_t piece) {
    const bool *fixed = hybrid->pieces.items[piece].fixed;
    return fixed[SIDE_SUSPECT] || (chosen[piece] && !fixed[SIDE_TRUSTED]) ? SIDE_SUSPECT : SIDE_TRUSTED;
}

#endif
