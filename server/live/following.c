#include "server/live/following.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    LOOK_ANYWAY_MS = 2000, /* a hint may be lost, and a frozen server gives none */
    RETRY_MS = 250,
    LONGEST_HOLD_MS = 5000,
};

/* A channel that waits for a look. */
typedef struct hold {
    wg_link link;
    uint64_t channel;
    int64_t request, rev;
    uint64_t look; /* the first that will do */
    int64_t until_ms;
} hold;

struct wg_following {
    wg_job job; /* a look */
    bool out;
    uint64_t looks; /* that have been started */
    int64_t next_look_ms;

    const wg_live_base *base;
    wg_writes *writes;
    wg_follower *follower; /* the writer's */
    wg_standing standing;
    bool has_gap; /* some edit may not have been published, though the follower passes it */
    wg_error failure;
    wg_link holds; /* oldest first */
};

static int64_t now_ms(const wg_following *self)
{
    return self->base->context->now.steady_ms;
}

/* ---- News ---- */

/* False if a record cannot be read. */
static bool publish_entry(wg_following *self, const wg_journal_entry *entry)
{
    for (size_t done = 0, size; done < entry->size; done += size) {
        wg_arena memory = {0};
        wg_edit_record record;
        size = wg_edit_record_read(entry->bytes + done, entry->size - done, &memory, &record);
        if (size > 0)
            wg_writes_publish_foreign(self->writes, &record, &memory);
        wg_arena_free(&memory);
        if (size == 0)
            return false;
    }
    return true;
}

static void finish_news(wg_job *job)
{
    wg_news *news = (wg_news *)job;
    wg_following *self = news->owner;
    for (size_t i = 0; i < news->count && !self->has_gap; i++)
        self->has_gap = !publish_entry(self, &news->entries[i]);
    self->has_gap |= news->standing != WG_IN_STEP;
    self->standing = news->standing == WG_IN_STEP && self->has_gap ? WG_LEFT_BEHIND : news->standing;
    wg_writes_set_out_of_step(self->writes, self->standing != WG_IN_STEP);
    wg_news_free(news);
}

/* ---- Holds ---- */

static hold *oldest_hold(const wg_following *self)
{
    return wg_list_empty(&self->holds) ? NULL : WG_OWNER(self->holds.next, hold, link);
}

static void end_oldest_hold(wg_following *self, bool has_caught_up)
{
    hold *one = WG_OWNER(wg_list_pop(&self->holds), hold, link);
    assert(one != oldest_hold(self));
    wg_channel *channel = wg_channels_find(self->base->channels, one->channel);
    wg_error refusal = {0};
    if (!has_caught_up)
        wg_fail(&refusal, WG_BUSY, "this daemon cannot catch up to rev %" PRId64 ": %s", one->rev,
                self->failure.status != WG_OK    ? self->failure.message
                : self->standing == WG_REDEFINED ? "it does not have the world's new definition yet"
                                                 : "it has not heard from the database in time");
    if (channel && !has_caught_up)
        wg_channel_dismiss(channel, one->request, &refusal);
    if (channel)
        wg_channel_hold_requests(channel, false);
    free(one);
}

void wg_following_hold(wg_following *following, wg_channel *channel, int64_t request, int64_t rev)
{
    hold *one = malloc(sizeof *one);
    if (!one) {
        wg_channel_fail(channel, "out of memory");
        return;
    }
    *one = (hold){.channel = wg_channel_id(channel),
                  .request = request,
                  .rev = rev,
                  .look = following->looks + 1,
                  .until_ms = now_ms(following) + LONGEST_HOLD_MS};
    wg_list_push(&following->holds, &one->link);
    wg_channel_hold_requests(channel, true);
    wg_following_hint(following);
}

/* ---- Looks ---- */

static void run_look(wg_job *job, wg_workspace *writer)
{
    wg_follower_look(writer->follower, &job->error);
}

void wg_following_note_failure(wg_following *following, const wg_error *failure)
{
    if (following->failure.status == WG_OK)
        wg_live_log(following->base->context, "cannot follow the database, and will keep trying: %s",
                    failure->message);
    following->failure = *failure;
    following->next_look_ms = now_ms(following) + RETRY_MS;
}

static void note_success(wg_following *self)
{
    if (self->failure.status != WG_OK)
        wg_live_log(self->base->context, "the database answers again");
    self->failure.status = WG_OK;
}

static void finish_look(wg_job *job)
{
    wg_following *self = (wg_following *)job;
    wg_job_end(self->base->jobs, job);
    self->out = false;
    if (job->error.status != WG_OK) {
        wg_following_note_failure(self, &job->error);
        return;
    }
    note_success(self);
    for (hold *one; self->standing == WG_IN_STEP && (one = oldest_hold(self)) && one->look <= self->looks;)
        end_oldest_hold(self, true);
}

void wg_following_hint(wg_following *following)
{
    following->next_look_ms = 0;
}

int64_t wg_following_step(wg_following *following)
{
    const wg_live_context *context = following->base->context;
    int64_t now = now_ms(following);
    for (hold *one; (one = oldest_hold(following)) && one->until_ms <= now;)
        end_oldest_hold(following, false);
    if (!following->out && !context->paused && !context->stopping && now >= following->next_look_ms) {
        following->out = true;
        following->looks++;
        following->next_look_ms = now + LOOK_ANYWAY_MS;
        wg_job_start(following->base->jobs, &following->job);
    }
    int64_t wait_ms = following->next_look_ms > now ? following->next_look_ms - now : LOOK_ANYWAY_MS;
    return oldest_hold(following) ? wg_sooner(wait_ms, oldest_hold(following)->until_ms - now) : wait_ms;
}

/* ---- The whole ---- */

wg_following *wg_following_open(const wg_live_base *base, wg_writes *writes, wg_workspace *writer,
                                wg_error *error)
{
    wg_following *self = malloc(sizeof *self);
    wg_follower *follower = self ? wg_follower_new(writer, finish_news, self, error) : NULL;
    if (!follower) {
        free(self);
        wg_fail_memory(error);
        return NULL;
    }
    *self = (wg_following){.job = {.lane = WG_LANE_BETWEEN, .run = run_look, .finish = finish_look},
                           .base = base,
                           .writes = writes,
                           .follower = follower};
    wg_list_init(&self->holds);
    return self;
}

void wg_following_close(wg_following *following)
{
    if (!following)
        return;
    assert(!following->out);
    for (wg_link *link; (link = wg_list_pop(&following->holds));)
        free(WG_OWNER(link, hold, link));
    wg_follower_free(following->follower);
    free(following);
}

void wg_following_start_at(wg_following *following, const wg_journal_place *place)
{
    wg_follower_move_to(following->follower, place);
    following->base->jobs->epoch = place->lineage.epoch;
    following->standing = WG_IN_STEP;
    following->has_gap = false;
    wg_writes_set_out_of_step(following->writes, false);
    note_success(following);
    wg_following_hint(following);
}

wg_standing wg_following_standing(const wg_following *following)
{
    return following->standing;
}

const char *wg_following_failure(const wg_following *following)
{
    return following->failure.status == WG_OK ? NULL : following->failure.message;
}
