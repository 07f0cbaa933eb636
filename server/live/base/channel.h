/* The way out to one client: its role, the messages that wait for it, and how far behind it may fall. */
#ifndef WG_CHANNEL_H
#define WG_CHANNEL_H

#include "proto/roles.h"
#include "proto/space/player_area.h"
#include "server/live/base/context.h"
#include "server/live/base/outbox.h"

typedef struct wg_channel wg_channel;

/* ---- All the channels of a live world ---- */

typedef struct wg_channels wg_channels;

typedef struct wg_channel_figures {
    uint64_t open, bytes_sent, slow_readers, refused;
} wg_channel_figures;

/* NULL if memory runs out. Close every channel before freeing this. */
wg_channels *wg_channels_new(const wg_live_context *context);
void wg_channels_free(wg_channels *channels);

wg_channel_figures wg_channels_figures(const wg_channels *channels);

/* NULL if the channel has closed. */
wg_channel *wg_channels_find(const wg_channels *channels, uint64_t id);

/* Returns each channel in turn, then NULL. `cursor` starts at 0, and no channel may open or close
 * meanwhile. */
wg_channel *wg_channels_next(const wg_channels *channels, size_t *cursor);

/* Takes the next channel that wg_channel_mark_for_io has marked, or returns NULL. */
wg_channel *wg_channels_take_needing_io(wg_channels *channels);

/* Calls `visit` for each channel that has been woken. A channel that is woken again meanwhile waits for the
 * next call. */
void wg_channels_visit_woken(wg_channels *channels, void (*visit)(wg_channel *channel));
bool wg_channels_any_woken(const wg_channels *channels);

/* ---- One channel ---- */

/* NULL if memory runs out. */
wg_channel *wg_channel_open(wg_channels *channels, void *owner);
void wg_channel_close(wg_channel *channel);
void *wg_channel_owner(const wg_channel *channel);

/* Never 0, and never used again. A job names a channel by it, since a client may leave while the job is out.
 */
uint64_t wg_channel_id(const wg_channel *channel);

/* The role decides which limits apply. It starts as WG_ROLE_NONE. */
void wg_channel_set_role(wg_channel *channel, wg_role role);
wg_role wg_channel_role(const wg_channel *channel);

/* No feature beyond this area's chunks may be sent to the client. The area starts as the whole world. A later
 * `hello` may change it, so a job takes a copy. */
void wg_channel_set_area(wg_channel *channel, const wg_player_area *area);
const wg_player_area *wg_channel_area(const wg_channel *channel);

/* Marks the channel as having new output, having failed, or being able to take requests again. */
void wg_channel_mark_for_io(wg_channel *channel);

/* Makes the next step of the live world look for something to stream to this channel, or a job to start for
 * it. */
void wg_channel_wake(wg_channel *channel);

/* ---- Writing to it ---- */

/* Where to append whole messages. */
wg_buffer *wg_channel_out(wg_channel *channel);

/* Continues the message that was begun in wg_channel_out, with bytes that `shared` keeps alive. A large run
 * of bytes is not copied. Nothing else may be written until the part that `ends_message`. */
void wg_channel_append(wg_channel *channel, wg_shared *shared, const uint8_t *bytes, size_t size,
                       bool ends_message);

/* Where to append the reply to a request that was not answered at once. */
wg_buffer *wg_channel_late_reply(wg_channel *channel);

/* While a client's deltas wait, so do its late replies, and its requests stay unread: a reply follows the
 * deltas of all edits that were acknowledged before its request. */
void wg_channel_hold_replies(wg_channel *channel, bool held);

/* While `held` is true, the client's requests stay unread. */
void wg_channel_hold_requests(wg_channel *channel, bool held);

/* Whether a chunk may be sent now. Otherwise chunks wait, and cost no memory while they do. */
bool wg_channel_has_room(const wg_channel *channel);

/* Call this before writing a message that cannot wait, and write it only if the result is true. It is false
 * once the channel has been dismissed or has failed, as it does here if the client is too far behind. */
bool wg_channel_check_pace(wg_channel *channel);

/* wg_channel_promise notes that a reply of roughly `cost` bytes is owed, and wg_channel_fulfil takes that
 * back. */
void wg_channel_promise(wg_channel *channel, size_t cost);
void wg_channel_fulfil(wg_channel *channel, size_t cost);

/* Records whether one of the client's views has yet to become ready. */
void wg_channel_set_streaming(wg_channel *channel, bool streaming);

/* Whether a request has yet to be answered, or a view to become ready. */
bool wg_channel_owes(const wg_channel *channel);

/* False while further requests should stay unread: the channel has failed, holds its requests or replies, or
 * owes too many bytes, or the world is paused. */
bool wg_channel_accepts(const wg_channel *channel);

/* ---- Sending what was written ---- */

/* Moves the next bytes of the output to `slice`, which must be empty. They count as unsent until
 * wg_channel_sent. */
void wg_channel_take_output(wg_channel *channel, wg_slice *slice);
bool wg_channel_has_output(const wg_channel *channel);
void wg_channel_sent(wg_channel *channel);
size_t wg_channel_unsent(const wg_channel *channel);

/* ---- Ending it ---- */

/* Marks the connection to be dropped at once. `reason` is a literal, for the log. */
void wg_channel_fail(wg_channel *channel, const char *reason);

/* Notes for the figures that it was one connection too many. */
void wg_channel_count_as_refused(wg_channel *channel);

/* Why the channel has failed, or NULL. */
const char *wg_channel_failure(const wg_channel *channel);

/* The connection is read no more, and closes once its output is sent. `error`, unless it is NULL, is sent
 * first, as the reply to `request` or to WG_NO_REQUEST_ID. Whatever is written afterwards is discarded:
 * the client gets no more deltas, so a later chunk or reply could show an edit that it has missed. */
void wg_channel_dismiss(wg_channel *channel, int64_t request, const wg_error *error);
bool wg_channel_is_dismissed(const wg_channel *channel);

#endif
