// Describing a set of configurations by few attributes.
#ifndef RUNNER_TOOLS_ACCEPT_COVER_H
#define RUNNER_TOOLS_ACCEPT_COVER_H

#include "runner/judge/known_failures.h"

typedef VECTOR(Attributes) AttributesList;

// Sets of attributes that between them fit all of `wanted` and none of `avoided`. None of the sets can be
// dropped, nor any attribute of one, apart from those of `required`, which all of `wanted` must have.
AttributesList cover_find(Arena *arena, const Attributes *required, const AttributesList *wanted,
                          const AttributesList *avoided);

#endif
