// Passing descriptors over a local socket. Only system calls, so that it serves after vfork; neither blocks.
#ifndef RUNNER_ENGINE_PROCESS_CHANNEL_H
#define RUNNER_ENGINE_PROCESS_CHANNEL_H

#include "support/file.h"

enum { CHANNEL_DESCRIPTOR_LIMIT = 8 };

bool channel_send(int socket, Bytes data, const int *descriptors, size_t count);
// The one descriptor that came with a packet, which the caller owns; -1 if there is none.
int channel_receive(int socket);

#endif
