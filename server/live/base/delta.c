#include "server/live/base/delta.h"

#include "proto/encoding/pack.h"

#include <stdlib.h>

static int compare_chunks(const void *left, const void *right)
{
    uint64_t a = wg_chunk_key(((const wg_delta_chunk *)left)->at);
    uint64_t b = wg_chunk_key(((const wg_delta_chunk *)right)->at);
    return (a > b) - (a < b);
}

const wg_delta_chunk *wg_delta_find(const wg_delta *delta, wg_chunk_coord at)
{
    return bsearch(&(wg_delta_chunk){.at = at}, delta->chunks, delta->count, sizeof *delta->chunks,
                   compare_chunks);
}

void wg_delta_sort(wg_delta *delta)
{
    qsort(delta->chunks, delta->count, sizeof *delta->chunks, compare_chunks);
}

static bool is_shown(const wg_feature_change *change, const wg_visibilities *censor)
{
    return !censor ||
           wg_visibility_of(censor, change->feature->rule, change->feature->kind) != WG_VISIBLE_EDITORS;
}

bool wg_delta_chunk_has_secrets(const wg_delta_chunk *chunk, const wg_visibilities *visibilities)
{
    for (size_t i = 0; i < chunk->change_count; i++)
        if (!is_shown(&chunk->changes[i], visibilities))
            return true;
    return false;
}

static void pack_changes(wg_buffer *out, const wg_delta_chunk *chunk, bool upserts,
                         const wg_visibilities *censor)
{
    const wg_feature_change *end = chunk->changes ? chunk->changes + chunk->change_count : NULL;
    size_t count = 0;
    for (const wg_feature_change *change = chunk->changes; change != end; change++)
        count += change->upsert == upserts && is_shown(change, censor);
    wg_pack_array(out, count);
    for (const wg_feature_change *change = chunk->changes; change != end; change++) {
        if (change->upsert != upserts || !is_shown(change, censor))
            continue;
        if (upserts)
            wg_pack_feature(out, change->feature, WG_FOR_VIEWERS);
        else
            wg_pack_text(out, change->feature->id);
    }
}

void wg_pack_delta_chunk(wg_buffer *out, const wg_delta_chunk *chunk, const wg_visibilities *censor)
{
    wg_pack_map(out, WG_DELTA_CHUNK_KEYS);
    wg_pack_int(wg_pack_key(out, "cx"), chunk->at.x);
    wg_pack_int(wg_pack_key(out, "cz"), chunk->at.z);
    pack_changes(wg_pack_key(out, "remove"), chunk, false, censor);
    pack_changes(wg_pack_key(out, "upsert"), chunk, true, censor);
}
