// Content-addressed zstd frames.
#include "results/logs.h"

#include <xxhash.h>

enum { LOGS_SIZE_LIMIT = 1 << 30 };

Bytes logs_compress(Store *store, Arena *arena, Bytes contents, LogsLevel level) {
    if (!store->compressor)
        store->compressor = ZSTD_createCCtx();
    size_t capacity = ZSTD_compressBound(contents.size);
    char *packed = arena_allocate_uninitialized(arena, capacity);
    size_t size = store->compressor ? ZSTD_compressCCtx(store->compressor, packed, capacity, contents.data,
                                                        contents.size, (int)level)
                                    : 0;
    if (!size || ZSTD_isError(size))
        database_fail(store, "cannot compress a log");
    return (Bytes){packed, store->failed ? 0 : size};
}

int64_t logs_store(Store *store, Bytes contents) {
    if (!contents.size)
        return 0;
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(contents.data, contents.size));
    Bytes digest = {(const char *)hash.digest, sizeof hash.digest};
    int64_t id = database_execute(store, "SELECT id FROM logs WHERE digest = ?", "b", digest);
    if (id)
        return id;
    return database_execute(store, "INSERT INTO logs(digest, zstd) VALUES (?, ?) RETURNING id", "bb", digest,
                            logs_compress(store, &store->scratch, contents, LOGS_WELL));
}

Bytes logs_read(Store *store, Arena *arena, sqlite3_stmt *row, int column) {
    const void *packed = sqlite3_column_blob(row, column);
    if (!packed)
        return (Bytes){"", 0};
    size_t packed_size = (size_t)sqlite3_column_bytes(row, column);
    unsigned long long size = ZSTD_getFrameContentSize(packed, packed_size);
    char *data = size <= LOGS_SIZE_LIMIT ? arena_allocate(arena, size + 1) : NULL;
    if (data && ZSTD_decompress(data, size, packed, packed_size) == size)
        return (Bytes){data, size};
    database_fail(store, "a stored log is damaged");
    return (Bytes){"", 0};
}
