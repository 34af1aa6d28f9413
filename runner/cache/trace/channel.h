// Passing descriptors over a local socket. Only system calls, and all in this header, so that it serves after
// vfork and inside a warm tool. `flags` are those of sendmsg and recvmsg.
#ifndef RUNNER_CACHE_TRACE_CHANNEL_H
#define RUNNER_CACHE_TRACE_CHANNEL_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHANNEL_DESCRIPTOR_LIMIT = 8 };

typedef union ChannelControl {
    struct cmsghdr header;
    char space[CMSG_SPACE(CHANNEL_DESCRIPTOR_LIMIT * sizeof(int))];
} ChannelControl;

static inline bool channel_send(int socket, struct iovec data, const int *descriptors, size_t count,
                                int flags) {
    size_t size = count * sizeof *descriptors;
    ChannelControl control = {.space = {0}};
    control.header =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&control.header), descriptors, size);
    struct msghdr message = {
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = CMSG_SPACE(size)};
    return sendmsg(socket, &message, flags | MSG_NOSIGNAL) == (ssize_t)data.iov_len;
}

// Gives how many descriptors came, which the caller owns: none if they did not all fit. -1 without a packet.
static inline int channel_receive(int socket, struct iovec data, int *descriptors, size_t limit, int flags) {
    ChannelControl control = {.space = {0}};
    struct msghdr message = {.msg_iov = &data,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = CMSG_LEN(limit * sizeof *descriptors)};
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &message, flags | MSG_CMSG_CLOEXEC)) <= 0)
        return -1;
    if (!message.msg_controllen || message.msg_flags & (MSG_TRUNC | MSG_CTRUNC))
        return 0;
    size_t size = control.header.cmsg_len - CMSG_LEN(0);
    memcpy(descriptors, CMSG_DATA(&control.header), size);
    return (int)(size / sizeof *descriptors);
}

#endif
