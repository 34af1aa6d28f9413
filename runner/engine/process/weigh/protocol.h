// Between the runner and lib/tcrun/weigh.
#ifndef RUNNER_ENGINE_PROCESS_WEIGH_PROTOCOL_H
#define RUNNER_ENGINE_PROCESS_WEIGH_PROTOCOL_H

enum { WEIGH_DESCRIPTOR = 3 };

#endif
