#include "server/stored/jobs/follower.h"

#include "proto/base/clock.h"
#include "proto/base/hash.h"

#include <stdlib.h>
#include <time.h>

enum {
    KEPT_BYTES = 16 << 20,
    KEPT_DRAFT_BYTES = 1 << 20,
    SETTLING_MS = 5000, /* a server that has crashed is mostly back by then */
    SETTLE_AGAIN_MS = 50,
};

struct wg_follower {
    wg_workspace *writer;
    void (*finish_news)(wg_job *news);
    void *owner;

    wg_journal_place place;
    uint64_t marks; /* starts at random */
    wg_buffer draft;
    wg_link news;

    bool has_looked; /* in this batch, with this outcome */
    wg_error look;
};

void wg_news_free(wg_news *news)
{
    wg_arena_free(&news->arena);
    free(news);
}

wg_follower *wg_follower_new(wg_workspace *writer, void (*finish_news)(wg_job *news), void *owner,
                             wg_error *error)
{
    uint64_t marks = (uint64_t)wg_registry_random(writer->registry, error);
    wg_follower *follower = error->status == WG_OK ? malloc(sizeof *follower) : NULL;
    if (!follower) {
        wg_fail_memory(error);
        return NULL;
    }
    *follower = (wg_follower){.writer = writer, .finish_news = finish_news, .owner = owner, .marks = marks};
    wg_list_init(&follower->news);
    return writer->follower = follower;
}

void wg_follower_free(wg_follower *follower)
{
    if (!follower)
        return;
    follower->writer->follower = NULL;
    wg_buffer_free(&follower->draft);
    free(follower);
}

const wg_journal_place *wg_follower_place(const wg_follower *follower)
{
    return &follower->place;
}

wg_buffer *wg_follower_draft(wg_follower *follower)
{
    return &follower->draft;
}

/* ---- Reading ---- */

typedef enum presence { PRESENT, ABSENT, DROPPED } presence;

/* `reading` is from the entry's `end`. */
static presence look_for(const wg_journal_entry *entry, const wg_journal_reading *reading)
{
    if (reading->count == 0)
        return ABSENT;
    if (reading->entries[0].end > entry->end)
        return DROPPED;
    return reading->entries[0].end == entry->end && reading->entries[0].mark == entry->mark ? PRESENT
                                                                                            : ABSENT;
}

static wg_journal_place end_of(const wg_journal_reading *reading)
{
    wg_journal_entry last = reading->count > 0 ? reading->entries[reading->count - 1] : (wg_journal_entry){0};
    return (wg_journal_place){reading->lineage, {last.end, last.mark, last.rev, NULL, 0}};
}

static wg_standing judge(const wg_journal_place *place, const wg_journal_reading *reading)
{
    if (reading->lineage.definition != place->lineage.definition)
        return WG_REDEFINED;
    presence last = look_for(&place->last, reading);
    if (reading->lineage.epoch != place->lineage.epoch || reading->lineage.has_moved || last == ABSENT)
        return WG_RESTORED;
    return last == DROPPED ? WG_LEFT_BEHIND : WG_IN_STEP;
}

/* With the lock, the rev too must be the journal's: it is not if someone has gone round the daemons. */
static wg_standing read_on(wg_follower *self, bool has_lock, wg_error *error)
{
    wg_registry *registry = self->writer->registry;
    wg_news *news = calloc(1, sizeof *news);
    if (!news) {
        wg_fail_memory(error);
        return WG_IN_STEP;
    }
    wg_journal_reading reading = {0};
    if (error->status != WG_OK ||
        wg_registry_read_journal(registry, self->place.last.end, &news->arena, &reading, error) != WG_OK) {
        wg_news_free(news);
        return WG_IN_STEP;
    }
    wg_standing standing = judge(&self->place, &reading);
    wg_journal_place end = end_of(&reading);
    int64_t rev = end.last.rev;
    if (has_lock)
        wg_registry_get_rev(registry, &rev, error);
    if (standing == WG_IN_STEP && rev != end.last.rev)
        standing = WG_RESTORED;
    if (standing == WG_IN_STEP) {
        self->place = end;
        news->entries = reading.entries + 1;
        news->count = reading.count - 1;
    }
    news->job.finish = self->finish_news;
    news->owner = self->owner;
    news->standing = standing;
    if (standing == WG_IN_STEP && news->count == 0)
        wg_news_free(news);
    else
        wg_list_push(&self->news, &news->job.link);
    return standing;
}

void wg_follower_start_batch(wg_follower *follower)
{
    follower->has_looked = false;
}

wg_status wg_follower_look(wg_follower *follower, wg_error *error)
{
    if (!follower->has_looked) {
        follower->look.status = WG_OK;
        read_on(follower, false, &follower->look);
        follower->has_looked = true;
    }
    if (error->status == WG_OK && follower->look.status != WG_OK)
        *error = follower->look;
    return error->status;
}

void wg_follower_take_news(wg_follower *follower, wg_link *done)
{
    wg_list_splice(done, &follower->news);
}

/* ---- Finding a new place ---- */

static bool has_lost_revs(const wg_follower *self, const wg_journal_reading *reading, int64_t rev)
{
    bool is_my_epoch = reading->lineage.epoch == self->place.lineage.epoch;
    return reading->lineage.has_moved || reading->count == 0 || end_of(reading).last.rev != rev ||
           rev < self->place.last.rev || (is_my_epoch && look_for(&self->place.last, reading) == ABSENT);
}

wg_status wg_follower_find_place(wg_follower *follower, wg_journal_place *place, wg_error *error)
{
    wg_registry *registry = follower->writer->registry;
    wg_arena arena = {0};
    wg_journal_reading reading;
    int64_t rev;
    wg_registry_get_rev(registry, &rev, error);
    wg_registry_read_journal(registry, follower->place.last.end ? follower->place.last.end : INT64_MAX,
                             &arena, &reading, error);
    if (reading.lineage.epoch == 0 || has_lost_revs(follower, &reading, rev)) {
        wg_registry_begin_epoch(registry, reading.lineage.epoch == 0 ? WG_NEW_DEFINITION : WG_LOST_REVS,
                                error);
        wg_registry_read_journal(registry, INT64_MAX, &arena, &reading, error);
    }
    *place = end_of(&reading);
    wg_arena_free(&arena);
    return error->status;
}

void wg_follower_move_to(wg_follower *follower, const wg_journal_place *place)
{
    follower->place = *place;
}

/* ---- Writing ---- */

wg_status wg_follower_catch_up(wg_follower *follower, wg_error *error)
{
    wg_standing standing = read_on(follower, true, error);
    follower->has_looked = error->status == WG_OK;
    follower->look.status = WG_OK;
    if (standing != WG_IN_STEP)
        wg_fail(error, WG_BUSY, "the world has just been changed or restored by another program; try again");
    return error->status;
}

/* Having the lock shows that the transaction in doubt is over. Committing waits for a synchronous standby,
 * which then has all that came before. */
static presence find_out(wg_registry *registry, const wg_journal_entry *entry, wg_error *error)
{
    wg_arena arena = {0};
    wg_journal_reading reading;
    wg_registry_begin(registry, error);
    wg_registry_read_journal(registry, entry->end, &arena, &reading, error);
    presence found = look_for(entry, &reading);
    wg_arena_free(&arena);
    wg_registry_end(registry, error);
    return found;
}

static void replace_doubt(wg_error *doubt, presence found)
{
    if (found != DROPPED)
        *doubt = (wg_error){0};
    if (found == ABSENT)
        wg_fail(doubt, WG_STORAGE, "PostgreSQL was lost while it committed, and no edit was stored");
}

static void settle(wg_registry *registry, const wg_journal_entry *entry, wg_error *doubt)
{
    for (int64_t until_ms = wg_steady_ms() + SETTLING_MS; wg_steady_ms() < until_ms;) {
        wg_error error = {0};
        presence found = find_out(registry, entry, &error);
        if (error.status != WG_OK) {
            nanosleep(&(struct timespec){.tv_nsec = SETTLE_AGAIN_MS * 1000000L}, NULL);
            continue;
        }
        replace_doubt(doubt, found);
        return;
    }
}

static int64_t bytes_to_keep(const wg_limits *limits)
{
    int64_t cap_bytes = (int64_t)limits->database_mb << 20;
    int64_t share = cap_bytes / 32;
    return share < KEPT_BYTES ? share : KEPT_BYTES;
}

wg_status wg_follower_end(wg_follower *follower, wg_error *error)
{
    wg_registry *registry = follower->writer->registry;
    wg_buffer *draft = &follower->draft;
    wg_journal_entry entry = {.end = follower->place.last.end,
                              .mark = (int64_t)wg_mix(follower->marks++),
                              .bytes = draft->data,
                              .size = draft->size};
    if (draft->failed)
        wg_fail_memory(error);
    if (entry.size > 0) {
        wg_registry_get_rev(registry, &entry.rev, error);
        wg_registry_add_to_journal(registry, &entry, bytes_to_keep(&follower->writer->setup->limits), error);
    }
    if (wg_registry_end(registry, error) == WG_IN_DOUBT && entry.size > 0)
        settle(registry, &entry, error);
    else if (error->status == WG_IN_DOUBT)
        replace_doubt(error, ABSENT);
    if (error->status == WG_OK && entry.size > 0)
        follower->place.last = (wg_journal_entry){entry.end, entry.mark, entry.rev, NULL, 0};
    wg_buffer_clear(draft);
    if (draft->capacity > KEPT_DRAFT_BYTES)
        wg_buffer_free(draft);
    return error->status;
}
