#include "server/live/health.h"

#include <inttypes.h>
#include <string.h>

enum {
    MIB = 1 << 20,
    MOST_ROOM_NEEDED = 256 << 10,
    WORRYING_LOG_BYTES = 64 * MIB,
    WORRYING_FREE_BYTES = 256 * MIB,
    WORRYING_PERCENT = 75,
    /* Edits that fail and succeed by turns must not flood the log. */
    QUIET_BEFORE_RECOVERY_MS = 1000,
};

static const char *message_of(const wg_error *error)
{
    return error->status == WG_OK ? NULL : error->message;
}

const char *wg_health_failure(const wg_health *health)
{
    if (message_of(&health->last.displaced))
        return health->last.displaced.message;
    return message_of(&health->full) ? health->full.message : message_of(&health->failed_write);
}

const char *wg_health_warning(const wg_health *health)
{
    return message_of(&health->nearly_full);
}

int64_t wg_health_least_room(const wg_limits *limits)
{
    int64_t share = (int64_t)limits->database_mb * MIB / 32;
    return share < MOST_ROOM_NEEDED ? share : MOST_ROOM_NEEDED;
}

static void log_failure(wg_health *health)
{
    const char *failure = wg_health_failure(health);
    int64_t now_ms = health->context->now.steady_ms;
    if (failure) {
        if (!health->logged_failure)
            wg_live_log(health->context, "cannot store edits: %s", failure);
        health->logged_failure = true;
        health->failed_at_ms = now_ms;
    } else if (health->logged_failure && now_ms - health->failed_at_ms >= QUIET_BEFORE_RECOVERY_MS) {
        wg_live_log(health->context, "edits can be stored again");
        health->logged_failure = false;
    }
}

void wg_health_note_write(wg_health *health, const wg_error *outcome)
{
    health->failed_write = *outcome;
    log_failure(health);
}

static void note_room(wg_health *health, const wg_checkup *checkup)
{
    const wg_limits *limits = &health->context->setup->limits;
    int64_t cap = (int64_t)limits->database_mb * MIB;
    int64_t used = checkup->size.database_bytes;
    wg_error warning = {0};
    if (used >= cap / 100 * WORRYING_PERCENT)
        wg_fail(&warning, WG_LIMIT,
                "the database has %.1f of its %zu MiB; run `prune`%s, or raise the limit database_mb",
                (double)used / MIB, limits->database_mb,
                *health->context->world_id ? " and then VACUUM FULL" : "");
    else if (checkup->free_disk_bytes < WORRYING_FREE_BYTES && checkup->free_disk_bytes < cap - used)
        wg_fail(&warning, WG_LIMIT, "the disk has %" PRId64 " MiB left", checkup->free_disk_bytes / MIB);
    if (message_of(&warning) && !message_of(&health->nearly_full))
        wg_live_log(health->context, "storage is nearly full: %s", warning.message);
    health->nearly_full = warning;
    health->full = cap - used < wg_health_least_room(limits) ? warning : (wg_error){0};

    if (checkup->size.log_bytes > WORRYING_LOG_BYTES && health->size.log_bytes <= WORRYING_LOG_BYTES)
        wg_live_log(health->context,
                    "the write-ahead log has grown to %" PRId64
                    " MiB; it shrinks once no program holds a read open",
                    checkup->size.log_bytes / MIB);
    health->size = checkup->size;
}

static void log_rescue(const wg_health *health, const wg_checkup *checkup)
{
    const wg_checkup *last = &health->last;
    if (message_of(&last->displaced) && strcmp(checkup->rescued, last->rescued) == 0 &&
        checkup->not_rescued.status == last->not_rescued.status)
        return;
    const char *cause = checkup->displaced.message;
    if (message_of(&checkup->not_rescued))
        wg_live_log(health->context, "%s, and the daemon cannot save what it held: %s", cause,
                    checkup->not_rescued.message);
    else if (checkup->rescued[0])
        wg_live_log(health->context,
                    "%s; every acknowledged edit is saved in %s. To keep them, stop the daemon and restore "
                    "that file as you would a backup",
                    cause, checkup->rescued);
    else
        wg_live_log(health->context, "%s; no edit is lost, but the daemon must be restarted to take more",
                    cause);
}

void wg_health_note_checkup(wg_health *health, const wg_checkup *checkup)
{
    if (message_of(&checkup->displaced))
        log_rescue(health, checkup);
    if (checkup->measured)
        note_room(health, checkup);
    if (checkup->could_write)
        health->failed_write = (wg_error){0};
    health->last = *checkup;
    log_failure(health);
}
