// For programs without a main of their own. The linker takes it from the library only then.
#include "stopwatch.h"

int main(int count, char **words) {
    return stopwatch_run(count, words);
}
