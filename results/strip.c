// A strip is a blob with an entry for each value: the byte 128 plus its slot, then the value in decimal. So
// plain SQL finds a value with instr(), and CAST reads it up to the next entry. No view has the code hash, so
// that takes eight bytes, the lowest first.
#include "results/strip.h"

#include <endian.h>
#include <string.h>
#include <xxhash.h>

enum { STRIP_ENTRY_LIMIT = sizeof "m-9223372036854775808" };

static uint8_t *strip_put_decimal(uint8_t *end, int64_t value) {
    uint8_t digits[STRIP_ENTRY_LIMIT];
    size_t count = 0;
    for (uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value; rest || !count; rest /= 10)
        digits[count++] = (uint8_t)('0' + rest % 10);
    if (value < 0)
        *end++ = '-';
    while (count)
        *end++ = digits[--count];
    return end;
}

static uint8_t *strip_put_binary(uint8_t *end, int64_t value) {
    uint64_t bytes = htole64((uint64_t)value);
    return mempcpy(end, &bytes, sizeof bytes);
}

int64_t strip_store(Store *store, Field field, const Strip *strip) {
    uint8_t buffer[STRIP_LENGTH * STRIP_ENTRY_LIMIT], *end = buffer;
    for (size_t slot = 0; slot < STRIP_LENGTH; slot++) {
        if (!strip->known[slot])
            continue;
        *end++ = (uint8_t)(STRIP_FIRST_MARK + slot);
        end = (field == FIELD_CODE_HASH ? strip_put_binary : strip_put_decimal)(end, strip->values[slot]);
    }
    if (end == buffer)
        return 0;
    Bytes data = {(const char *)buffer, (size_t)(end - buffer)};
    int64_t digest = (int64_t)XXH3_64bits(data.data, data.size);
    int64_t id = database_execute(store, "SELECT id FROM main.strips WHERE digest = ? AND data = ?", "ib",
                                  digest, data);
    if (id)
        return id;
    database_execute(store, "INSERT INTO main.strips(digest, data) VALUES (?, ?)", "ib", digest, data);
    return sqlite3_last_insert_rowid(store->connection);
}

// These two return NULL if there is no value.
static const uint8_t *strip_get_decimal(const uint8_t *next, const uint8_t *end, int64_t *value) {
    bool is_negative = next < end && *next == '-';
    const uint8_t *first = next += is_negative;
    uint64_t size = 0;
    for (; next < end && *next >= '0' && *next <= '9'; next++)
        size = size * 10 + (uint64_t)(*next - '0');
    *value = (int64_t)(is_negative ? -size : size);
    return next > first ? next : NULL;
}

static const uint8_t *strip_get_binary(const uint8_t *next, const uint8_t *end, int64_t *value) {
    uint64_t bytes;
    if ((size_t)(end - next) < sizeof bytes)
        return NULL;
    memcpy(&bytes, next, sizeof bytes);
    *value = (int64_t)le64toh(bytes);
    return next + sizeof bytes;
}

static bool strip_decode(Field field, const uint8_t *next, size_t size, Strip *strip) {
    for (const uint8_t *end = next + size; next && next < end;) {
        if (*next < STRIP_FIRST_MARK)
            return false;
        size_t slot = (size_t)(*next++ - STRIP_FIRST_MARK);
        strip->known[slot] = true;
        next = field == FIELD_CODE_HASH ? strip_get_binary(next, end, &strip->values[slot])
                                        : strip_get_decimal(next, end, &strip->values[slot]);
    }
    return next;
}

void strip_load(Store *store, DatabaseSchema schema, Field field, int64_t id, Strip *strip) {
    memset(strip, 0, sizeof *strip);
    if (!id)
        return;
    bool is_sound = false;
    sqlite3_stmt *row =
        database_query(store, DATABASE_IN(schema, "SELECT data FROM ", "strips WHERE id = ?"), "i", id);
    if (database_next(store, row)) {
        const uint8_t *data = sqlite3_column_blob(row, 0);
        is_sound = data && strip_decode(field, data, (size_t)sqlite3_column_bytes(row, 0), strip);
        sqlite3_reset(row);
    }
    if (!is_sound)
        database_fail(store, "the database is damaged: some packed results are missing or unreadable");
}
