// Rows of text printed in aligned columns.
#ifndef RUNNER_JUDGE_SINKS_GRID_H
#define RUNNER_JUDGE_SINKS_GRID_H

#include "runner/judge/sinks/console.h"

typedef struct GridRow {
    Style style;
    TextList cells;
} GridRow;

// Zero it and set `arena`. Cells are borrowed.
typedef struct Grid {
    Arena *arena;
    VECTOR(GridRow) rows;
    uint64_t right_aligned; // a bit for each column
} Grid;

void grid_add_row(Grid *grid, Style style);
// These add a cell to the last row.
void grid_add(Grid *grid, const char *text);
void grid_add_count(Grid *grid, size_t count);
void grid_add_number(Grid *grid, size_t number); // which shows 0 as such
// Adds a row of the cells that `cells` separates with '|'.
void grid_add_heading(Grid *grid, const char *cells);

void grid_print(const Grid *grid, Console *console);

#endif
