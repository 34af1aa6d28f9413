// The loader for ARM programs, which tcrun-sandbox starts: sandbox-arm32 CHANNEL, then tcrun-sandbox's own
// arguments.
#include "runtime/sandbox/loader/arm/reserve.h"
#include "runtime/sandbox/loader/run.h"

#include <stdlib.h>

int main(int count, char **words) {
    Arena arena = {0};
    Error error;
    Options options;
    Bytes file;
    Finish how = {.channel = count > 2 ? (int)strtol(words[1], NULL, 10) : 0};
    if (how.channel <= 2)
        finish(&(Finish){.channel = -1}, FINISH_TROUBLE, 0, "only tcrun-sandbox starts this program");
    if (!reserve_sandbox(&error) || !options_parse(&arena, count - 1, words + 1, &options, &error) ||
        !run_read_program(&arena, &options, &file, &error))
        finish(&how, FINISH_TROUBLE, 0, error.message);
    run_program(&arena, &options, file, &how);
}
