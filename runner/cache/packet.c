// A byte string is its size, its bytes and a NUL.
#include "runner/cache/packet.h"

#include <string.h>

static void packet_put(Packet *packet, const void *data, size_t size) {
    VECTOR_RESERVE(packet->arena, &packet->bytes, packet->bytes.count + size);
    if (size)
        memcpy(packet->bytes.items + packet->bytes.count, data, size);
    packet->bytes.count += size;
}

void packet_put_number(Packet *packet, uint64_t number) {
    packet_put(packet, &number, sizeof number);
}

void packet_put_print(Packet *packet, const Fingerprint *print) {
    packet_put_number(packet, print->low);
    packet_put_number(packet, print->high);
}

void packet_put_bytes(Packet *packet, Bytes bytes) {
    packet_put_number(packet, bytes.size);
    VECTOR_RESERVE(packet->arena, &packet->bytes, packet->bytes.count + bytes.size + 1);
    packet_put(packet, bytes.data, bytes.size);
    packet_put(packet, "", 1);
}

Bytes packet_contents(const Packet *packet) {
    return (Bytes){packet->bytes.items, packet->bytes.count};
}

static void packet_skip(PacketReader *reader, size_t size) {
    reader->rest = (Bytes){reader->rest.data + size, reader->rest.size - size};
}

uint64_t packet_take_number(PacketReader *reader) {
    uint64_t number = 0;
    reader->broken |= reader->rest.size < sizeof number;
    if (reader->broken)
        return 0;
    memcpy(&number, reader->rest.data, sizeof number);
    packet_skip(reader, sizeof number);
    return number;
}

Fingerprint packet_take_print(PacketReader *reader) {
    uint64_t low = packet_take_number(reader);
    return (Fingerprint){.low = low, .high = packet_take_number(reader)};
}

Bytes packet_take_bytes(PacketReader *reader) {
    uint64_t size = packet_take_number(reader);
    reader->broken |= size >= reader->rest.size || reader->rest.data[size];
    if (reader->broken)
        return (Bytes){"", 0};
    Bytes bytes = {reader->rest.data, size};
    packet_skip(reader, size + 1);
    return bytes;
}
