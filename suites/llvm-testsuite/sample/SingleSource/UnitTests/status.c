// Writes to both streams, and exits with the status that its reference expects.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments) {
    printf("%d arguments\n", count - 1);
    fflush(stdout);
    fprintf(stderr, "the last ends with %s\n", strrchr(arguments[2], '/'));
    return atoi(arguments[1]);
}
