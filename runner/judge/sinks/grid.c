// Column widths and padding.
#include "runner/judge/sinks/grid.h"

#include <assert.h>
#include <string.h>

enum { GRID_COLUMN_LIMIT = 64 };

void grid_add_row(Grid *grid, Style style) {
    VECTOR_PUSH(grid->arena, &grid->rows, (GridRow){.style = style});
}

void grid_add(Grid *grid, const char *text) {
    TextList *cells = &VECTOR_LAST(&grid->rows).cells;
    assert(cells->count < GRID_COLUMN_LIMIT);
    VECTOR_PUSH(grid->arena, cells, text);
}

void grid_add_number(Grid *grid, size_t number) {
    grid->right_aligned |= (uint64_t)1 << VECTOR_LAST(&grid->rows).cells.count;
    grid_add(grid, text_format(grid->arena, "%zu", number));
}

void grid_add_count(Grid *grid, size_t count) {
    grid_add_number(grid, count);
    if (!count)
        VECTOR_LAST(&VECTOR_LAST(&grid->rows).cells) = "-";
}

void grid_add_heading(Grid *grid, const char *cells) {
    VECTOR_PUSH(grid->arena, &grid->rows, (GridRow){STYLE_BOLD, text_split(grid->arena, cells, '|')});
}

void grid_print(const Grid *grid, Console *console) {
    size_t widths[GRID_COLUMN_LIMIT] = {0};
    VECTOR_EACH (row, &grid->rows)
        for (size_t i = 0; i < row->cells.count; i++)
            widths[i] = MAXIMUM(widths[i], strlen(row->cells.items[i]));
    VECTOR_EACH (row, &grid->rows) {
        const char *line = "";
        for (size_t i = 0; i < row->cells.count; i++) {
            int width = grid->right_aligned >> i & 1 ? (int)widths[i] : -(int)widths[i];
            line = text_format(grid->arena, "%s%s%*s", line, i ? "  " : "", width, row->cells.items[i]);
        }
        size_t length = strlen(line);
        while (length && line[length - 1] == ' ')
            length--;
        console_print_tagged(console, row->style, text_copy_range(grid->arena, line, length), "%s", "");
    }
}
