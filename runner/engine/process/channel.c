// SCM_RIGHTS.
#include "runner/engine/process/channel.h"

#include <string.h>
#include <sys/socket.h>

typedef union ChannelControl {
    struct cmsghdr header;
    char space[CMSG_SPACE(CHANNEL_DESCRIPTOR_LIMIT * sizeof(int))];
} ChannelControl;

bool channel_send(int socket, Bytes data, const int *descriptors, size_t count) {
    size_t size = count * sizeof *descriptors;
    ChannelControl control = {.space = {0}};
    control.header =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&control.header), descriptors, size);
    struct iovec part = {(void *)data.data, data.size};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = CMSG_SPACE(size)};
    return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == (ssize_t)data.size;
}

int channel_receive(int socket) {
    char byte;
    int descriptor = -1;
    ChannelControl control = {.space = {0}};
    struct iovec part = {&byte, 1};
    struct msghdr message = {.msg_iov = &part,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = CMSG_LEN(sizeof descriptor)};
    if (recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) > 0 && message.msg_controllen)
        memcpy(&descriptor, CMSG_DATA(&control.header), sizeof descriptor);
    return descriptor;
}
