// Reads a staged file and standard input, and leaves files in Output/ and beside its data.
#include <tally.h>

int main(int count, char **arguments) {
    FILE *ignored = count > 1 ? fopen(arguments[1], "r") : NULL;
    if (!ignored || !fopen("Output/tally.log", "w") || !fopen("lists/index.tmp", "w"))
        return 1;
    printf("%s: %d\n", LABEL, tally_words(stdin, ignored));
    return 0;
}
