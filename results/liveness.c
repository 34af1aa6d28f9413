// Locks that show which runs are alive.
#include "results/liveness.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

static bool liveness_lock(Store *store, int operation, int64_t run_id, struct flock *lock) {
    if (store->lock_descriptor < 0) {
        const char *path =
            text_format(&store->scratch, "%s-lock", sqlite3_db_filename(store->connection, "main"));
        store->lock_descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    }
    *lock = (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = run_id, .l_len = 1};
    return store->lock_descriptor >= 0 && fcntl(store->lock_descriptor, operation, lock) == 0;
}

void liveness_claim(Store *store, int64_t run_id) {
    struct flock lock;
    if (!store->failed && !liveness_lock(store, F_OFD_SETLK, run_id, &lock))
        database_fail(store, text_format(&store->scratch, "cannot lock its -lock file: %s", strerror(errno)));
}

void liveness_mark_dead_runs(Store *store) {
    if (sqlite3_db_readonly(store->connection, "main"))
        return;
    VECTOR(int64_t) dead = {0};
    sqlite3_stmt *row =
        database_query(store, "SELECT id FROM runs WHERE status = ?", "i", (int64_t)RUN_RUNNING);
    while (database_next(store, row)) {
        struct flock lock;
        int64_t id = sqlite3_column_int64(row, 0);
        if (liveness_lock(store, F_OFD_GETLK, id, &lock) && lock.l_type == F_UNLCK)
            VECTOR_PUSH(&store->scratch, &dead, id);
    }
    // The status is tested again because the run may have ended properly in the meantime.
    VECTOR_EACH (id, &dead)
        database_execute(store, "UPDATE runs SET status = ? WHERE id = ? AND status = ?", "iii",
                         (int64_t)RUN_INCOMPLETE, *id, (int64_t)RUN_RUNNING);
}
