// Saying how a job ended.
#include "runner/engine/process/job.h"

#include "support/size.h"

#include <string.h>

bool job_succeeded(const JobResult *result) {
    return result->end == JOB_EXITED && result->code == 0;
}

static const char *job_describe_limit(Arena *arena, const char *name, size_t limit) {
    return text_format(arena, "exceeded the %s limit of %s (--%s-limit)", name, size_describe(arena, limit),
                       name);
}

const char *job_describe_end(Arena *arena, const Job *job, const JobResult *result) {
    switch (result->end) {
    case JOB_EXITED:
        // That is how a shell, such as one on a board, reports a signal.
        return result->code > 128 && sigabbrev_np(result->code - 128)
                   ? text_format(arena, "exited with status %d (128 + SIG%s)", result->code,
                                 sigabbrev_np(result->code - 128))
                   : text_format(arena, "exited with status %d", result->code);
    case JOB_SIGNALLED:
        return sigabbrev_np(result->code) ? text_format(arena, "killed by SIG%s", sigabbrev_np(result->code))
                                          : text_format(arena, "killed by signal %d", result->code);
    case JOB_TIMED_OUT:
        return text_format(arena, "timed out after %g s",
                           result->spent_allowance ? result->spent_allowance : job->limits.seconds);
    case JOB_OVER_OUTPUT_LIMIT: return job_describe_limit(arena, "output", job->limits.output_bytes);
    case JOB_OVER_FILE_LIMIT: return job_describe_limit(arena, "file", job->limits.file_bytes);
    case JOB_OVER_MEMORY_LIMIT: return job_describe_limit(arena, "memory", job->limits.memory_bytes);
    case JOB_NOT_STARTED: break;
    }
    return result->problem;
}
