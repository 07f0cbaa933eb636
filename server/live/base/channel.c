#include "server/live/base/channel.h"

#include "proto/base/list.h"
#include "proto/base/table.h"
#include "proto/encoding/pack.h"

#include <assert.h>
#include <stdlib.h>

/* Chunks wait once STREAM_MARK bytes are unsent. Requests wait only at REQUEST_MARK, so a client that is
 * behind can still move its view. */
enum { STREAM_MARK = 256 << 10, REQUEST_MARK = 4 << 20 };

/* A channel with nothing to send keeps no buffer larger than IDLE_BYTES. A few such buffers wait as spares
 * for whoever next sends a chunk: they need not grow, and are still in the processor's cache. */
enum { IDLE_BYTES = 4 << 10, MOST_SPARES = 8, LARGEST_SPARE = 3 * STREAM_MARK };

struct wg_channels {
    const wg_live_context *context;
    wg_table by_id;
    uint64_t last_id;
    wg_link needing_io, woken;
    wg_buffer spares[MOST_SPARES];
    size_t spare_count;
    uint64_t bytes_sent, slow_readers, refused;
};

struct wg_channel {
    wg_channels *all;
    uint64_t id;
    void *owner;
    wg_role role;
    wg_player_area area;
    const char *failure;
    bool dismissed, streaming;
    wg_link in_needing_io, in_woken;

    wg_outbox out;
    bool holds_requests, holds_replies;
    wg_buffer held_replies;
    wg_buffer discarded;  /* what is written once it has been dismissed */
    size_t sending;       /* bytes taken from `out` and not yet sent */
    uint64_t taken;       /* all bytes ever taken from `out` */
    uint64_t checked;     /* all that had been written when it was last seen to keep up */
    size_t largest_write; /* the most written between two such checks, since it last had nothing unsent */
    size_t promised;      /* roughly, bytes of the replies that it owes */
};

wg_channels *wg_channels_new(const wg_live_context *context)
{
    wg_channels *channels = calloc(1, sizeof *channels);
    if (!channels)
        return NULL;
    channels->context = context;
    wg_list_init(&channels->needing_io);
    wg_list_init(&channels->woken);
    return channels;
}

void wg_channels_free(wg_channels *channels)
{
    if (!channels)
        return;
    assert(channels->by_id.count == 0);
    wg_table_free(&channels->by_id);
    for (size_t i = 0; i < channels->spare_count; i++)
        wg_buffer_free(&channels->spares[i]);
    free(channels);
}

wg_channel_figures wg_channels_figures(const wg_channels *channels)
{
    return (wg_channel_figures){channels->by_id.count, channels->bytes_sent, channels->slow_readers,
                                channels->refused};
}

wg_channel *wg_channels_find(const wg_channels *channels, uint64_t id)
{
    return wg_table_get(&channels->by_id, id);
}

wg_channel *wg_channels_next(const wg_channels *channels, size_t *cursor)
{
    return wg_table_next(&channels->by_id, cursor);
}

wg_channel *wg_channels_take_needing_io(wg_channels *channels)
{
    wg_link *link = wg_list_pop(&channels->needing_io);
    return link ? WG_OWNER(link, wg_channel, in_needing_io) : NULL;
}

void wg_channels_visit_woken(wg_channels *channels, void (*visit)(wg_channel *channel))
{
    wg_link woken;
    wg_list_init(&woken);
    wg_list_splice(&woken, &channels->woken);
    for (wg_link *link; (link = wg_list_pop(&woken));)
        visit(WG_OWNER(link, wg_channel, in_woken));
}

bool wg_channels_any_woken(const wg_channels *channels)
{
    return !wg_list_empty(&channels->woken);
}

wg_channel *wg_channel_open(wg_channels *channels, void *owner)
{
    wg_channel *channel = malloc(sizeof *channel);
    if (!channel)
        return NULL;
    *channel = (wg_channel){.all = channels, .id = ++channels->last_id, .owner = owner};
    if (wg_table_put(&channels->by_id, channel->id, channel))
        return channel;
    free(channel);
    return NULL;
}

void wg_channel_close(wg_channel *channel)
{
    if (!channel)
        return;
    wg_link_remove(&channel->in_needing_io);
    wg_link_remove(&channel->in_woken);
    wg_table_remove(&channel->all->by_id, channel->id);
    wg_outbox_free(&channel->out);
    wg_buffer_free(&channel->held_replies);
    wg_buffer_free(&channel->discarded);
    free(channel);
}

void *wg_channel_owner(const wg_channel *channel)
{
    return channel->owner;
}

uint64_t wg_channel_id(const wg_channel *channel)
{
    return channel->id;
}

void wg_channel_set_role(wg_channel *channel, wg_role role)
{
    channel->role = role;
}

wg_role wg_channel_role(const wg_channel *channel)
{
    return channel->role;
}

void wg_channel_set_area(wg_channel *channel, const wg_player_area *area)
{
    channel->area = *area;
}

const wg_player_area *wg_channel_area(const wg_channel *channel)
{
    return &channel->area;
}

void wg_channel_mark_for_io(wg_channel *channel)
{
    wg_list_push_once(&channel->all->needing_io, &channel->in_needing_io);
}

void wg_channel_wake(wg_channel *channel)
{
    wg_list_push_once(&channel->all->woken, &channel->in_woken);
}

wg_buffer *wg_channel_out(wg_channel *channel)
{
    wg_channel_mark_for_io(channel);
    return channel->dismissed ? &channel->discarded : &channel->out.own;
}

/* Moves what the buffer holds into a spare one, if it is small and `size` more bytes would make it large. */
static void take_spare(wg_channels *channels, wg_buffer *buffer, size_t size)
{
    if (buffer->capacity > IDLE_BYTES || buffer->size + size <= IDLE_BYTES || channels->spare_count == 0)
        return;
    wg_buffer spare = channels->spares[--channels->spare_count];
    wg_buffer_join(&spare, buffer);
    wg_buffer_free(buffer);
    *buffer = spare;
}

static void give_up_if_large(wg_channels *channels, wg_buffer *buffer)
{
    assert(buffer->size == 0);
    if (buffer->capacity <= IDLE_BYTES)
        return;
    if (channels->spare_count == MOST_SPARES || buffer->capacity > LARGEST_SPARE || buffer->failed) {
        wg_buffer_free(buffer);
        return;
    }
    channels->spares[channels->spare_count++] = *buffer;
    *buffer = (wg_buffer){0};
}

static size_t most_unsent(const wg_channel *channel)
{
    return channel->all->context->setup->limits.unsent_bytes;
}

/* Both marks stay under the hard cap, however low that is set. */
static size_t mark(const wg_channel *channel, size_t usual, size_t share)
{
    size_t most = most_unsent(channel) / share;
    return usual < most ? usual : most;
}

static size_t stream_mark(const wg_channel *channel)
{
    return mark(channel, STREAM_MARK, 4);
}

void wg_channel_append(wg_channel *channel, wg_shared *shared, const uint8_t *bytes, size_t size,
                       bool ends_message)
{
    if (channel->dismissed)
        return;
    if (channel->out.mid_message || size > stream_mark(channel) / 2) {
        wg_outbox_share(&channel->out, shared, bytes, size, ends_message);
        return;
    }
    take_spare(channel->all, &channel->out.own, size);
    wg_buffer_append(&channel->out.own, bytes, size);
}

wg_buffer *wg_channel_late_reply(wg_channel *channel)
{
    return channel->holds_replies ? &channel->held_replies : wg_channel_out(channel);
}

void wg_channel_hold_replies(wg_channel *channel, bool held)
{
    assert(held != channel->holds_replies);
    channel->holds_replies = held;
    if (held)
        return;
    wg_buffer_join(wg_channel_out(channel), &channel->held_replies);
    wg_buffer_free(&channel->held_replies);
}

void wg_channel_hold_requests(wg_channel *channel, bool held)
{
    channel->holds_requests = held;
    wg_channel_mark_for_io(channel);
}

bool wg_channel_has_room(const wg_channel *channel)
{
    return !wg_channel_failure(channel) && !channel->dismissed &&
           wg_channel_unsent(channel) < stream_mark(channel);
}

bool wg_channel_check_pace(wg_channel *channel)
{
    if (channel->dismissed)
        return false;
    /* One message may be larger than the limit, and that says nothing about its reader. */
    size_t unsent = wg_channel_unsent(channel);
    uint64_t written = channel->taken + unsent - channel->sending;
    size_t last_write = written - channel->checked < unsent ? (size_t)(written - channel->checked) : unsent;
    channel->checked = written;
    if (last_write > channel->largest_write)
        channel->largest_write = last_write;
    if (!channel->failure && unsent > most_unsent(channel) + channel->largest_write) {
        channel->all->slow_readers++;
        wg_channel_fail(channel, "it reads too slowly, and is over the limit unsent_bytes");
    }
    return !wg_channel_failure(channel);
}

void wg_channel_count_as_refused(wg_channel *channel)
{
    channel->all->refused++;
}

void wg_channel_promise(wg_channel *channel, size_t cost)
{
    assert(cost > 0);
    channel->promised += cost;
}

void wg_channel_fulfil(wg_channel *channel, size_t cost)
{
    assert(cost <= channel->promised);
    channel->promised -= cost;
}

void wg_channel_set_streaming(wg_channel *channel, bool streaming)
{
    channel->streaming = streaming;
}

bool wg_channel_owes(const wg_channel *channel)
{
    return channel->promised > 0 || channel->streaming || channel->holds_replies;
}

bool wg_channel_accepts(const wg_channel *channel)
{
    return !wg_channel_failure(channel) && !channel->all->context->paused && !channel->holds_replies &&
           !channel->holds_requests &&
           wg_channel_unsent(channel) + channel->promised < mark(channel, REQUEST_MARK, 2);
}

void wg_channel_take_output(wg_channel *channel, wg_slice *slice)
{
    assert(channel->sending == 0);
    wg_outbox_take(&channel->out, stream_mark(channel), slice);
    channel->sending = slice->bytes.size;
    channel->taken += channel->sending;
    if (channel->out.own.failed) {
        wg_channel_fail(channel, "out of memory");
        return;
    }
    if (channel->sending == 0) {
        give_up_if_large(channel->all, &slice->bytes);
        give_up_if_large(channel->all, &channel->out.own);
    }
}

bool wg_channel_has_output(const wg_channel *channel)
{
    return wg_outbox_size(&channel->out) > 0;
}

void wg_channel_sent(wg_channel *channel)
{
    if (wg_channel_owes(channel) || !wg_channel_has_room(channel))
        wg_channel_wake(channel);
    channel->all->bytes_sent += channel->sending;
    channel->sending = 0;
    if (wg_channel_unsent(channel) == 0)
        channel->largest_write = 0;
    wg_channel_mark_for_io(channel);
}

size_t wg_channel_unsent(const wg_channel *channel)
{
    return wg_outbox_size(&channel->out) + channel->held_replies.size + channel->sending;
}

void wg_channel_fail(wg_channel *channel, const char *reason)
{
    if (!channel->failure)
        channel->failure = reason;
    wg_channel_mark_for_io(channel);
}

const char *wg_channel_failure(const wg_channel *channel)
{
    return channel->out.own.failed && !channel->failure ? "out of memory" : channel->failure;
}

void wg_channel_dismiss(wg_channel *channel, int64_t request, const wg_error *error)
{
    if (error && !channel->dismissed)
        wg_pack_failure(&channel->out.own, request, error);
    channel->dismissed = true;
    wg_channel_mark_for_io(channel);
}

bool wg_channel_is_dismissed(const wg_channel *channel)
{
    return channel->dismissed;
}
