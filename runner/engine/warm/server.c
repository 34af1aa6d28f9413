// Nothing here waits: requests queue in the socket while the server loads, and fail if it never serves.
#include "runner/engine/warm/server.h"

#include "runner/cache/trace/channel.h"
#include "runner/engine/warm/program.h"
#include "runner/engine/warm/protocol.h"
#include "runner/engine/warm/script.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

enum { SERVER_FAILURE_LIMIT = 3 };

static void server_disconnect(Tool *tool) {
    for (int *socket = tool->sockets; socket < tool->sockets + COUNT_OF(tool->sockets); socket++) {
        if (*socket >= 0)
            close(*socket);
        *socket = -1;
    }
}

static Tool *servers_identify(Servers *servers, const char *path) {
    struct stat status;
    char real[PATH_MAX];
    if (stat(path, &status) != 0)
        return NULL;
    // Hard links share a status, but a tool finds its own files by where it is.
    VECTOR_EACH (tool, &servers->tools)
        if (status.st_nlink == 1 && warm_same_file(&status, &(*tool)->status))
            return *tool;
    if (!realpath(path, real))
        return NULL;
    VECTOR_EACH (tool, &servers->tools) {
        if (text_equal((*tool)->path, real) && warm_same_file(&status, &(*tool)->status))
            return *tool;
        if (text_equal((*tool)->path, real)) {
            server_disconnect(*tool);
            servers->replaced = true;
        }
    }
    Tool tool = {text_copy(servers->arena, real), status, program_traits(real), ++servers->generations,
                 .sockets = {-1, -1}};
    VECTOR_PUSH(servers->arena, &servers->tools, arena_copy(servers->arena, &tool, sizeof tool));
    return VECTOR_LAST(&servers->tools);
}

Tool *servers_find(Servers *servers, const char *path) {
    Tool *tool = servers_identify(servers, path), *before = table_get(&servers->by_name, path);
    if (tool != before) {
        servers->replaced |= before != NULL;
        table_put(servers->arena, &servers->by_name, text_copy(servers->arena, path), tool);
    }
    return tool;
}

void servers_close(Servers *servers) {
    VECTOR_EACH (tool, &servers->tools)
        server_disconnect(*tool);
}

bool tool_is_trusted(const Tool *tool) {
    return tool->failures < SERVER_FAILURE_LIMIT;
}

void servers_drop(Servers *servers, Tool *tool) {
    server_disconnect(tool);
    servers->replaced = true;
    tool->failures++;
    tool->generation = ++servers->generations;
}

typedef struct ServerPacket {
    size_t size; // may exceed that of `bytes`
    char bytes[WARM_PACKET_BYTES];
} ServerPacket;

static void server_pack(ServerPacket *packet, const void *data, size_t size) {
    if (packet->size + size <= sizeof packet->bytes)
        memcpy(packet->bytes + packet->size, data, size);
    packet->size += size;
}

static bool server_send_filter(int socket, const Observer *observer) {
    ServerPacket packet;
    WarmRequest request = {.filter_length = observer->filter.len, .filter_flags = observer->flags};
    int descriptors[] = {[WARM_OBSERVER] = observer->socket, [WARM_KNOWN_PATHS] = observer->known_paths};
    packet.size = 0;
    server_pack(&packet, &request, sizeof request);
    server_pack(&packet, observer->filter.filter, observer->filter.len * sizeof(struct sock_filter));
    return channel_send(socket, (struct iovec){packet.bytes, packet.size}, descriptors, COUNT_OF(descriptors),
                        MSG_DONTWAIT);
}

// The library goes by a descriptor, since LD_PRELOAD cannot hold a path with a space or a colon. If it does
// not load, --version makes the tool exit.
static Job server_job(const Servers *servers, Arena *arena, const char *path) {
    Job job = {.directory = "/", .limits = {.file_bytes = SIZE_MAX}};
    VECTOR_PUSH(arena, &job.command, path);
    VECTOR_PUSH(arena, &job.command, "--version");
    text_list_append(arena, &job.environment, &servers->environment);
    variables_set(arena, &job.environment, "LD_PRELOAD=/proc/self/fd/2");
    return job;
}

// Closes `input`.
static bool server_spawn(const Servers *servers, Arena *arena, const Job *job, int input,
                         __typeof__(process_run) *spawn) {
    int streams[] = {input, open("/dev/null", O_WRONLY | O_CLOEXEC),
                     open(servers->library, O_RDONLY | O_CLOEXEC)};
    bool spawned = spawn(arena, job, servers->guardian, streams);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return spawned;
}

// Binding symbols now spares every job from doing so.
static bool server_start(Servers *servers, Tool *tool, Arena *arena, const Observer *observer) {
    Job job = server_job(servers, arena, tool->path);
    variables_set(arena, &job.environment, "LD_BIND_NOW=1");
    if (tool->traits & PROGRAM_FRUGAL)
        variables_set(arena, &job.environment, WARM_FRUGAL_VARIABLE "=1");
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    tool->sockets[observer != NULL] = ends[0];
    bool started = server_spawn(servers, arena, &job, ends[1], process_start_server) &&
                   (!observer || server_send_filter(ends[0], observer));
    if (!started)
        servers_drop(servers, tool);
    return started;
}

bool servers_repeat_start(const Servers *servers, Arena *arena, const char *path, const Observer *observer) {
    Job job = server_job(servers, arena, path);
    job.observer = observer;
    return server_spawn(servers, arena, &job, open("/dev/null", O_RDONLY | O_CLOEXEC), process_run);
}

static bool server_pack_job(ServerPacket *packet, const Job *job) {
    WarmRequest request = {.file_bytes = job->limits.file_bytes,
                           .argument_count = (uint32_t)job->command.count,
                           .variable_count = (uint32_t)job->environment.count};
    packet->size = 0;
    server_pack(packet, &request, sizeof request);
    server_pack(packet, job->directory, strlen(job->directory) + 1);
    VECTOR_EACH (word, &job->command)
        server_pack(packet, *word, strlen(*word) + 1);
    VECTOR_EACH (variable, &job->environment)
        server_pack(packet, *variable, strlen(*variable) + 1);
    return packet->size <= sizeof packet->bytes;
}

bool servers_fork(Servers *servers, Tool *tool, Arena *arena, const Job *job, Process *process) {
    ServerPacket packet;
    int descriptors[WARM_DESCRIPTOR_COUNT], pid_socket[2];
    const int *socket = &tool->sockets[job->observer != NULL];
    Error ignored;
    if (!(tool->traits & PROGRAM_FORKS) || !tool_is_trusted(tool) || !server_pack_job(&packet, job) ||
        (*socket < 0 && !server_start(servers, tool, arena, job->observer)) ||
        !process_open_streams(arena, job, process, descriptors, &ignored))
        return false;
    bool sent = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pid_socket) == 0;
    if (sent) {
        process->pid_socket = pid_socket[0];
        descriptors[WARM_PID_SOCKET] = pid_socket[1];
        descriptors[WARM_JOURNAL] = job->observer ? job->observer->journal : -1;
        sent = channel_send(*socket, (struct iovec){packet.bytes, packet.size}, descriptors,
                            job->observer ? WARM_DESCRIPTOR_COUNT : WARM_JOURNAL, MSG_DONTWAIT);
        if (!sent && errno != EAGAIN)
            servers_drop(servers, tool);
        close(pid_socket[1]);
    }
    close(descriptors[WARM_INPUT]);
    if (!sent)
        process_release(process);
    return sent;
}
