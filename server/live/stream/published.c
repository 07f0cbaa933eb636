#include "server/live/stream/published.h"

#include "proto/encoding/pack.h"

static void destroy(wg_shared *shared)
{
    wg_arena memory = ((wg_published *)shared)->memory;
    wg_arena_free(&memory);
}

/* Running out of memory fails the arena. */
static const uint8_t *encode(const wg_delta_chunk *chunk, const wg_visibilities *censor, wg_buffer *scratch,
                             wg_arena *memory, size_t *size)
{
    wg_buffer_clear(scratch);
    wg_pack_delta_chunk(scratch, chunk, censor);
    *size = scratch->size;
    memory->failed |= scratch->failed;
    return scratch->failed ? NULL : wg_arena_copy(memory, scratch->data, scratch->size, 1);
}

wg_published *wg_published_make(const wg_delta *delta, const wg_visibilities *visibilities, wg_arena *memory)
{
    bool has_secrets = wg_visibility_is_used(visibilities, WG_VISIBLE_EDITORS);
    wg_buffer scratch = {0};
    for (wg_delta_chunk *chunk = delta->chunks; chunk < delta->chunks + delta->count; chunk++) {
        if (has_secrets && wg_delta_chunk_has_secrets(chunk, visibilities))
            chunk->censored = encode(chunk, visibilities, &scratch, memory, &chunk->censored_size);
        if (chunk->patch)
            chunk->bare =
                encode(&(wg_delta_chunk){.at = chunk->at}, NULL, &scratch, memory, &chunk->bare_size);
    }
    wg_buffer_free(&scratch);
    wg_published *edit = WG_ARRAY(memory, wg_published, 1);
    if (!edit || memory->failed)
        return NULL;
    *edit = (wg_published){{.destroy = destroy}, *delta, *memory};
    *memory = (wg_arena){0};
    return edit;
}

void wg_stream_write_part(const wg_interest *interest, wg_published *edit, const wg_delta_chunk *chunk)
{
    wg_stream *stream = interest->stream;
    if (!stream->delta_begun && wg_channel_check_pace(stream->channel)) {
        wg_buffer *out = wg_channel_out(stream->channel);
        wg_pack_notification(out, "delta");
        wg_pack_map(out, 2);
        wg_pack_int(wg_pack_key(out, "rev"), edit->delta.rev);
        wg_pack_array(wg_pack_key(out, "chunks"), stream->delta_parts);
    }
    stream->delta_begun = --stream->delta_parts > 0;
    if (wg_channel_failure(stream->channel) || wg_channel_is_dismissed(stream->channel))
        return;
    bool bare = !(interest->held & WG_LAYER_FEATURES);
    /* By the rules that the edit was made under: a reload may have replaced them while it was held back. */
    bool censored = chunk->censored && wg_channel_role(stream->channel) < WG_ROLE_EDITOR;
    const uint8_t *bytes = bare ? chunk->bare : censored ? chunk->censored : chunk->bytes;
    size_t size = bare ? chunk->bare_size : censored ? chunk->censored_size : chunk->size;
    size_t head = chunk->patch != NULL;
    if (chunk->patch)
        wg_channel_append(stream->channel, &edit->shared, chunk->patch, chunk->patch_size, false);
    wg_channel_append(stream->channel, &edit->shared, bytes + head, size - head, !stream->delta_begun);
}

void wg_interest_follow_lights(const wg_interest *interest, const wg_delta_chunk *chunk)
{
    if (interest->held & WG_LAYER_FEATURES && chunk->moves_lights)
        wg_tiers_follow(interest->stream->tiers, chunk, wg_interest_holds_near(interest));
}

void wg_streams_fail_interested(const wg_streams *streams, wg_chunk_coord at)
{
    WG_EACH_INTEREST (interest, &streams->interests, at)
        wg_channel_fail(interest->stream->channel, "out of memory");
}

void wg_streams_index_lights(wg_streams *streams, const wg_delta_chunk *chunk)
{
    if (chunk->moves_lights && !wg_light_index_edit(streams->lights, chunk))
        wg_streams_fail_interested(streams, chunk->at);
}
