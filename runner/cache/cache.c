// A record is the run that wrote it, the names of shared manifests, a manifest of its own, and the payload.
// A key has one record, so that a miss can say what has changed since.
#include "runner/cache/cache.h"

#include "runner/cache/machine.h"
#include "runner/cache/manifest.h"
#include "runner/cache/packet.h"
#include "runner/cache/trace/filter.h"
#include "support/clock.h"
#include "support/visible.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

// Raise it with any change to the layout of a record, to what the tracer sees of a tool, or to what a tool
// would write for the same Job.
enum { CACHE_FORMAT = 2 };

static const char CACHE_STORAGE_NAME[] = "jobs";

// How long a lookup may rely on an earlier look at a file.
static const double CACHE_TRUST_SECONDS = 0.25;

// What a set-up used on behalf of many jobs.
typedef struct CacheSetup {
    Tracee *tracee; // until it has ended
    Fingerprint manifest;
    const char *problem;
    InputList files; // the regular files among its inputs
} CacheSetup;

struct Cache {
    Arena arena;
    Storage storage;
    Inputs inputs;
    Manifests manifests;
    Scratch scratch;
    const char *warm_library;
    Tracer *tracer;
    Expiry expiry;
    struct sock_fprog tool_filter, program_filter;
    struct sock_filter filter_storage[2][OBSERVE_FILTER_LIMIT];
    Fingerprint base, own_digest;
    int64_t opened;
    uint64_t run_name;
    double trusted_until;
    unsigned mark;
    VECTOR(CacheSetup) setups; // by number
};

bool cache_digest(Cache *cache, const char *path, Fingerprint *digest) {
    Stamp stamp;
    bool settled = stamp_take_settled(path, false, &stamp), names_clock;
    return S_ISREG(stamp.mode) &&
           input_digest(cache && settled ? &cache->storage : NULL, path, &stamp, digest, &names_clock);
}

bool cache_exists(Arena *arena, const char *directory) {
    return file_is_directory(path_join(arena, directory, CACHE_STORAGE_NAME));
}

Cache *cache_open(Arena *arena, CachePlace place, Error *error) {
    Cache *cache = ARENA_NEW(arena, Cache);
    char real[PATH_MAX];
    unsigned filter_flags;
    if (!filter_choose_flags(&filter_flags)) {
        error_set(error,
                  "this kernel cannot show us which files a job uses (seccomp notification, Linux 5.9)");
        return NULL;
    }
    if (!realpath(place.scratch_directory, real)) {
        error_set_system(error, "cannot resolve %s", place.scratch_directory);
        return NULL;
    }
    if (!storage_open(&cache->storage, path_join(arena, place.directory, CACHE_STORAGE_NAME),
                      place.size_limit, error))
        return NULL;
    cache->inputs = (Inputs){PTHREAD_MUTEX_INITIALIZER, .storage = &cache->storage};
    cache->manifests.inputs = &cache->inputs;
    cache->expiry.storage = &cache->storage;
    cache->tool_filter = filter_make(cache->filter_storage[0], true);
    cache->program_filter = filter_make(cache->filter_storage[1], false);
    cache->scratch = (Scratch){place.scratch_directory, text_copy(arena, real)};
    cache->warm_library = place.warm_library;
    cache->opened = stamp_now();
    cache->run_name = (uint64_t)cache->opened ^ (uint64_t)getpid() << 40;
    if (!cache_digest(cache, "/proc/self/exe", &cache->own_digest)) {
        error_set(error, "cannot read tcrun's own executable");
        cache_close(cache);
        return NULL;
    }
    cache->tracer = tracer_open(filter_flags);
    if (!cache->tracer) {
        error_set_system(error, "cannot prepare to watch jobs");
        cache_close(cache);
        return NULL;
    }
    fingerprint_number(&cache->base, CACHE_FORMAT);
    machine_describe(&cache->base);
    return cache;
}

void cache_close(Cache *cache) {
    if (!cache)
        return;
    VECTOR_EACH (setup, &cache->setups)
        tracee_release(setup->tracee);
    tracer_close(cache->tracer);
    expiry_save(&cache->expiry);
    storage_close(&cache->storage);
    arena_release(&cache->manifests.arena);
    arena_release(&cache->inputs.arena);
    arena_release(&cache->arena);
}

Fingerprint cache_begin_key(const Cache *cache) {
    return cache->base;
}

Fingerprint cache_sign_key(const Cache *cache, Fingerprint key) {
    fingerprint_print(&key, &cache->own_digest);
    return key;
}

void cache_distrust(Cache *cache) {
    cache->inputs.generation++;
    cache->manifests.epoch++;
    cache->trusted_until = clock_seconds() + CACHE_TRUST_SECONDS;
}

bool cache_find(Cache *cache, Arena *arena, const Fingerprint *key, CacheAnswer *answer) {
    PacketReader reader = {0};
    StorageAnswer found = storage_read(&cache->storage, arena, key, &reader.rest);
    *answer = (CacheAnswer){.miss = found == STORAGE_DAMAGED ? "its record is damaged" : NULL};
    if (found != STORAGE_FOUND)
        return false;
    if (clock_seconds() > cache->trusted_until)
        cache_distrust(cache);
    answer->from_this_run = packet_take_number(&reader) == cache->run_name;
    answer->inputs = reader.rest;
    for (uint64_t count = packet_take_number(&reader); count && !answer->miss; count--) {
        Fingerprint name = packet_take_print(&reader);
        answer->miss = manifests_check(&cache->manifests, arena, &name);
    }
    if (!answer->miss)
        answer->miss = manifest_check(&cache->inputs, arena, packet_take_bytes(&reader));
    answer->payload = packet_take_bytes(&reader);
    return !answer->miss && !reader.broken;
}

void cache_forget(Cache *cache, const Fingerprint *key) {
    storage_remove(&cache->storage, key);
}

void cache_rename(Cache *cache, const Fingerprint *from, const Fingerprint *to) {
    Arena arena = {0};
    Bytes record;
    if (storage_read(&cache->storage, &arena, from, &record) == STORAGE_FOUND)
        storage_write(&cache->storage, to, record);
    storage_remove(&cache->storage, from);
    arena_release(&arena);
}

const char *cache_refuse_program(Cache *cache, Arena *arena, const char *path) {
    const Input *input = *path == '/' ? inputs_meet_path(&cache->inputs, INPUT_PROGRAM, path) : NULL;
    return input && input->problem ? text_format(arena, "%s %s", path, input->problem) : NULL;
}

Expiry *cache_expiry(Cache *cache) {
    return &cache->expiry;
}

static const char *cache_start_directory(const Cache *cache, const char *directory) {
    return directory && text_starts_with(directory, cache->scratch.given) ? directory : NULL;
}

Tracee *cache_trace(Cache *cache, const char *directory) {
    Trace trace = {&cache->inputs, cache->scratch, .home = cache->scratch.given};
    return tracee_start(cache->tracer, cache->tool_filter, trace, cache_start_directory(cache, directory));
}

// A program that is known to read a clock need not be stopped each time that it does.
Tracee *cache_trace_program(Cache *cache, const char *directory, const char *home, bool shares_home,
                            Nondeterminism nondeterminism) {
    Trace trace = {&cache->inputs,
                   cache->scratch,
                   home,
                   .is_test = true,
                   .shares_home = shares_home,
                   .nondeterminism = nondeterminism};
    return tracee_start(cache->tracer,
                        nondeterminism.reason || nondeterminism.is_hosted ? cache->tool_filter
                                                                          : cache->program_filter,
                        trace, cache_start_directory(cache, directory));
}

// Checks the trace's inputs now that its job has ended, and lists each once.
static const char *cache_examine(Cache *cache, Arena *arena, const Trace *trace, InputList *inputs) {
    if (trace->problem)
        return text_copy(arena, trace->problem);
    cache->inputs.generation++;
    cache->mark++;
    VECTOR_EACH (each, &trace->used) {
        Input *input = *each;
        if (!inputs_examine(&cache->inputs, input))
            return text_format(arena, "%s %s", input_path(input), input->problem);
        if (input->mark != cache->mark)
            VECTOR_PUSH(arena, inputs, input);
        input->mark = cache->mark;
    }
    return NULL;
}

static const char *cache_share(Cache *cache, Arena *arena, const InputList *inputs, Fingerprint *name) {
    return manifests_share(&cache->manifests, manifest_encode(arena, inputs), name)
               ? NULL
               : "the cache has no room for it";
}

static CacheSetup *cache_find_setup(Cache *cache, size_t number) {
    while (cache->setups.count <= number)
        VECTOR_PUSH(&cache->arena, &cache->setups, (CacheSetup){.problem = "its set-up was not watched"});
    return &cache->setups.items[number];
}

// A server gets warm.so by a descriptor, so no trace would name it.
static const Observer *cache_begin_setup(void *self, size_t number) {
    Cache *cache = self;
    CacheSetup *setup = cache_find_setup(cache, number);
    setup->tracee = cache_trace(cache, NULL);
    setup->problem = setup->tracee ? NULL : "its set-up could not be watched";
    if (!setup->tracee)
        return NULL;
    tracee_declare(setup->tracee, cache->warm_library);
    return tracee_observer(setup->tracee);
}

// Set-up may have used a file before we first stamped it, so it must be older than the run.
static const char *cache_check_age(const Cache *cache, Arena *arena, const Input *input) {
    bool young = input->stamp.changed >= cache->opened && input->stamp.changed <= stamp_now();
    return young ? text_format(arena, "%s changed during the run", input_path(input)) : NULL;
}

static void cache_end_setup(void *self, size_t number) {
    Cache *cache = self;
    CacheSetup *setup = cache_find_setup(cache, number);
    if (!setup->tracee)
        return;
    Arena scratch = {0}, *arena = &scratch;
    InputList inputs = {0};
    const char *problem = cache_examine(cache, arena, tracee_finish(setup->tracee), &inputs);
    VECTOR_EACH (input, &inputs) {
        problem = problem ? problem : cache_check_age(cache, arena, *input);
        if (S_ISREG((*input)->stamp.mode))
            VECTOR_PUSH(&cache->arena, &setup->files, *input);
    }
    problem = problem ? problem : cache_share(cache, arena, &inputs, &setup->manifest);
    setup->problem = problem ? text_copy(&cache->arena, problem) : NULL;
    tracee_release(setup->tracee);
    setup->tracee = NULL;
    arena_release(arena);
}

SetupObserver cache_setup_observer(Cache *cache) {
    return (SetupObserver){cache, cache_begin_setup, cache_end_setup};
}

// A tool that has changed gets a new server, whose work must not be kept under the old tool's name.
static const char *cache_add_setup(Cache *cache, Arena *arena, size_t number, bool reloaded,
                                   ManifestNames *names) {
    CacheSetup *setup = cache_find_setup(cache, number);
    VECTOR_PUSH(arena, names, setup->manifest);
    VECTOR_EACH (file, &setup->files)
        if (reloaded && !setup->problem && !inputs_examine(&cache->inputs, *file))
            return text_format(arena, "%s %s", input_path(*file), (*file)->problem);
    return setup->problem;
}

static const char *cache_add_implicit(Cache *cache, Arena *arena, const ImplicitInputs *implicit,
                                      Trace *trace, ManifestNames *names) {
    const char *problem = implicit->problem;
    cache->inputs.generation++;
    VECTOR_EACH (number, &implicit->setups)
        problem = problem ? problem : cache_add_setup(cache, arena, *number, implicit->reloaded, names);
    VECTOR_EACH (path, &implicit->searched) {
        Input *input = inputs_meet_path(&cache->inputs, INPUT_PATH, *path);
        VECTOR_PUSH(&trace->arena, &trace->used, input);
        problem = problem ? problem : cache_check_age(cache, arena, input);
    }
    return problem;
}

// Moves the inputs that other jobs are likely to share into a manifest of their own.
static const char *cache_add_shared_inputs(Cache *cache, Arena *arena, const CacheOffer *offer,
                                           InputList *inputs, ManifestNames *names) {
    InputList shared = {0};
    size_t kept = 0;
    VECTOR_EACH (input, inputs) {
        if (offer->compiles && (*input)->names_clock)
            return text_format(arena, "%s names the date or the time", input_path(*input));
        if (offer->near && text_starts_with(input_path(*input), offer->near))
            inputs->items[kept++] = *input;
        else
            VECTOR_PUSH(arena, &shared, *input);
    }
    inputs->count = kept;
    VECTOR_PUSH(arena, names, (Fingerprint){0});
    return cache_share(cache, arena, &shared, &VECTOR_LAST(names));
}

static bool cache_write(Cache *cache, Arena *arena, const CacheOffer *offer, const ManifestNames *names,
                        const InputList *inputs) {
    Packet packet = {.arena = arena};
    packet_put_number(&packet, cache->run_name);
    packet_put_number(&packet, names->count);
    VECTOR_EACH (name, names)
        packet_put_print(&packet, name);
    packet_put_bytes(&packet, manifest_encode(arena, inputs));
    packet_put_bytes(&packet, offer->payload);
    return storage_write(&cache->storage, &offer->key, packet_contents(&packet));
}

const char *cache_keep(Cache *cache, Arena *arena, const CacheOffer *offer) {
    InputList inputs = {0};
    ManifestNames names = {0};
    Trace *trace = tracee_finish(offer->tracee);
    const char *problem =
        offer->implicit ? cache_add_implicit(cache, arena, offer->implicit, trace, &names) : NULL;
    if (!problem)
        problem = cache_examine(cache, arena, trace, &inputs);
    if (!problem)
        problem = cache_add_shared_inputs(cache, arena, offer, &inputs, &names);
    if (offer->set && problem)
        input_set_give_up(offer->set, problem);
    else if (offer->set)
        input_set_add(offer->set, &names, &inputs);
    if (problem || !offer->payload.data)
        return problem;
    return cache_write(cache, arena, offer, &names, &inputs) ? NULL : "the cache has no room for it";
}

bool cache_keep_with_files(Cache *cache, Arena *arena, const Fingerprint *key, const TextList *files) {
    Trace trace = {0};
    InputList inputs = {0};
    VECTOR_EACH (file, files)
        VECTOR_PUSH(arena, &trace.used, inputs_meet_path(&cache->inputs, INPUT_PATH, *file));
    return !cache_examine(cache, arena, &trace, &inputs) &&
           cache_write(cache, arena, &(CacheOffer){*key, .payload = bytes_of_text("")}, &(ManifestNames){0},
                       &inputs);
}

void cache_add_found(Cache *cache, InputSet *set, const CacheAnswer *answer) {
    PacketReader reader = {answer->inputs, false};
    ManifestNames names = {0};
    for (uint64_t count = packet_take_number(&reader); count; count--)
        VECTOR_PUSH(&set->arena, &names, packet_take_print(&reader));
    InputList inputs = manifest_decode(&cache->inputs, &set->arena, packet_take_bytes(&reader));
    input_set_add(set, &names, &inputs);
}

void cache_add_declared(Cache *cache, InputSet *set, CallEffect effect, const char *path) {
    Trace trace = {&cache->inputs, cache->scratch, .home = cache->scratch.given};
    InputList inputs = {0};
    trace_note(&trace, effect, path);
    const char *problem = cache_examine(cache, &trace.arena, &trace, &inputs);
    VECTOR_EACH (input, &inputs)
        problem = problem ? problem : cache_check_age(cache, &trace.arena, *input);
    if (problem)
        input_set_give_up(set, problem);
    else
        input_set_add(set, &(ManifestNames){0}, &inputs);
    arena_release(&trace.arena);
}

const char *cache_keep_sets(Cache *cache, Arena *arena, const Fingerprint *key, Bytes payload,
                            InputSet *common, const InputSet *own) {
    if (common->inputs.count && !common->problem) {
        VECTOR_PUSH(&common->arena, &common->manifests, (Fingerprint){0});
        input_set_give_up(common,
                          cache_share(cache, arena, &common->inputs, &VECTOR_LAST(&common->manifests)));
        common->inputs.count = 0;
    }
    if (common->problem || own->problem)
        return own->problem ? own->problem
                            : text_format(arena, "as its worker was set up, %s", common->problem);
    ManifestNames names = {0};
    VECTOR_EACH (name, &common->manifests)
        VECTOR_PUSH(arena, &names, *name);
    VECTOR_EACH (name, &own->manifests)
        VECTOR_PUSH(arena, &names, *name);
    return cache_write(cache, arena, &(CacheOffer){*key, .payload = payload}, &names, &own->inputs)
               ? NULL
               : "the cache has no room for it";
}
