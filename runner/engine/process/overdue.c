#include "runner/engine/process/overdue.h"

double overdue_check(OverdueWatch *watch, const Job *job, const Process *process, double age) {
    if (!job->soft_limit)
        return 0;
    ProcessActivity now = process_activity(process);
    bool is_asleep = !now.is_runnable && now.busy_seconds == watch->busy_seconds;
    watch->busy_seconds = now.busy_seconds;
    watch->asleep_since = !is_asleep ? 0 : watch->asleep_since ? watch->asleep_since : age;
    double sleep = is_asleep ? age - watch->asleep_since : 0;
    watch->longest_sleep = MAXIMUM(watch->longest_sleep, sleep);
    if (!watch->has_asked && age >= job->soft_limit->least_seconds)
        watch->allowance = job->soft_limit->ask(job->soft_limit->self), watch->has_asked = true;
    const JobAllowance *allowance = &watch->allowance;
    if (allowance->busy_seconds && now.busy_seconds >= allowance->busy_seconds)
        return allowance->busy_seconds;
    return sleep >= allowance->still_seconds ? allowance->still_seconds : 0;
}
