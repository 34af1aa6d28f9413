#include <string.h>
#include <tally.h>

int tally_words(FILE *text, FILE *ignored) {
    char word[32], other[32];
    int count = 0;
    while (fscanf(text, "%31s", word) == 1) {
        int counts = 1;
        for (rewind(ignored); fscanf(ignored, "%31s", other) == 1;)
            counts &= strcmp(word, other) != 0;
        count += counts;
    }
    return count;
}
