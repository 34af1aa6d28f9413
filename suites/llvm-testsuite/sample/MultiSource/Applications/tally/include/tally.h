#include <stdio.h>

// The number of words in `text` that are not in `ignored`.
int tally_words(FILE *text, FILE *ignored);
