// Private to results/report/: every result without its log, exactly, so that the page can compare any two
// runs and draw any test's history.
//
// Runs are taken in blocks of a few, and a block is cut by test id into tiles. A run is then one row of
// tiles, a test is one column of them, and a new night changes only the last block.
#ifndef RESULTS_REPORT_TILES_H
#define RESULTS_REPORT_TILES_H

#include "results/report/source.h"

// In order of id.
typedef VECTOR(const SourceRun *) Block;
typedef VECTOR(Block) BlockList;

// A block depends only on the runs with ids near its own, so a prune leaves the other blocks as they were.
BlockList tiles_choose_blocks(Source *source);
// Returns the name of the Index of its tiles.
const char *tiles_add_block(Source *source, const Block *block);
// Returns the Index of all tests' names.
json_t *tiles_add_names(Source *source);

#endif
