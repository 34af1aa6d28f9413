// The encoding of the cache's files: numbers and byte strings in a row, in this machine's byte order.
#ifndef RUNNER_CACHE_PACKET_H
#define RUNNER_CACHE_PACKET_H

#include "support/fingerprint.h"

// Zero it and set the arena, which owns the bytes.
typedef struct Packet {
    Arena *arena;
    VECTOR(char) bytes;
} Packet;

void packet_put_number(Packet *packet, uint64_t number);
void packet_put_print(Packet *packet, const Fingerprint *print);
void packet_put_bytes(Packet *packet, Bytes bytes);
Bytes packet_contents(const Packet *packet);

// Past the end it gives zeros and empty strings, and is marked as broken.
typedef struct PacketReader {
    Bytes rest;
    bool broken;
} PacketReader;

uint64_t packet_take_number(PacketReader *reader);
Fingerprint packet_take_print(PacketReader *reader);
// Points into the packet. A NUL follows the last byte.
Bytes packet_take_bytes(PacketReader *reader);

#endif
