// Private to the engine: what its parts share.
#ifndef RUNNER_ENGINE_STATE_H
#define RUNNER_ENGINE_STATE_H

#include "runner/cache/cache.h"
#include "runner/engine/engine.h"
#include "runner/engine/process/launcher.h"
#include "runner/engine/worker/pool.h"

struct Engine {
    EngineSettings settings;
    EngineHost host;
    EngineSite site;
    Jobserver jobserver;
    Guardian guardian;
    Launcher *launcher;
    WorkerPool workers;
    Cache *cache;    // NULL for none
    Cache *verdicts; // the same, but also under --no-cache, whose failures must outweigh a kept pass
    size_t directory_count;
};

#endif
