/* A session's life, and what it is told at the start. */
#include "proto/pack.h"
#include "proto/planes.h"
#include "server/live/flow.h"
#include "server/live/model_urls.h"
#include "server/live/query/mesh_query.h"
#include "server/live/request.h"
#include "server/live/stream/interest.h"
#include "server/live/stream/stream.h"
#include "server/live/stream/view.h"

#include <stdio.h>
#include <stdlib.h>

wg_session *wg_session_open(wg_live *live, void *owner)
{
    wg_session *session = malloc(sizeof *session);
    if (!session)
        return NULL;
    /* The allowance is cut down to its role's when it is first used. */
    *session = (wg_session){.live = live,
                            .id = ++live->last_session_id,
                            .owner = owner,
                            .allowance = INFINITY,
                            .allowance_at_ms = live->now.steady_ms};
    wg_list_init(&session->busy_viewers);
    wg_list_init(&session->stale_viewers);
    wg_list_init(&session->waiters);
    wg_list_init(&session->queries);
    if (wg_table_put(&live->sessions, session->id, session))
        return session;
    free(session);
    return NULL;
}

void wg_session_close(wg_session *session)
{
    if (!session)
        return;
    wg_viewers_clear(session);
    wg_waiters_clear(session);
    wg_requests_clear(session);
    session->live->orphaned += session->writing;
    wg_link_remove(&session->in_stirred);
    wg_link_remove(&session->in_dirty);
    wg_link_remove(&session->in_hungry);
    wg_link_remove(&session->in_resting);
    wg_table_remove(&session->live->sessions, session->id);
    wg_buffer_free(&session->out);
    free(session);
}

void wg_session_set_role(wg_session *session, wg_role role)
{
    session->role = role;
}

wg_role wg_session_role(const wg_session *session)
{
    return session->role;
}

void wg_session_set_compression(wg_session *session, bool compressed)
{
    /* What is under way would wait for one encoding and get the other. */
    if (wg_list_empty(&session->waiters) && wg_list_empty(&session->busy_viewers))
        session->encoding = compressed ? WG_COMPRESSED : WG_PLAIN;
}

static void pack_biomes(wg_buffer *out, const wg_world *world)
{
    wg_pack_array(out, world->biomes.count);
    for (const wg_biome *biome = world->biomes.items; biome < world->biomes.items + world->biomes.count;
         biome++) {
        char color[16];
        snprintf(color, sizeof color, "#%06x", biome->color);
        wg_pack_map(out, 2);
        wg_pack_text(wg_pack_key(out, "name"), biome->name);
        wg_pack_text(wg_pack_key(out, "color"), color);
    }
}

void wg_session_pack_hello(const wg_session *session, wg_buffer *out)
{
    const wg_live *live = session->live;
    const wg_world *world = live->setup->world;
    bool has_sea = isfinite(world->terrain.sea_level);
    bool compressed = session->encoding == WG_COMPRESSED;
    wg_pack_map(out, 14U + has_sea + compressed);
    wg_pack_int(wg_pack_key(out, "protocol"), WG_PROTOCOL_VERSION);
    wg_pack_text(wg_pack_key(out, "epoch"), live->epoch);
    wg_pack_text(wg_pack_key(out, "role"), wg_role_names[session->role]);
    if (compressed)
        wg_pack_text(wg_pack_key(out, "compression"), WG_COMPRESSION_NAME);
    wg_pack_number(wg_pack_key(out, "chunk_size"), world->chunk_size);
    wg_pack_number(wg_pack_key(out, "cell_size"), world->cell_size);
    wg_pack_number(wg_pack_key(out, "sample_size"), world->sample_size);
    wg_pack_bool(wg_pack_key(out, "terrain"), world->terrain.exists);
    if (has_sea)
        wg_pack_number(wg_pack_key(out, "sea_level"), world->terrain.sea_level);
    wg_pack_number(wg_pack_key(out, "keep_margin"), wg_keep_margin(world));
    wg_pack_limits(wg_pack_key(out, "limits"), &live->setup->limits);
    pack_biomes(wg_pack_key(out, "biomes"), world);
    wg_pack_meshes(wg_pack_key(out, "meshes"), world);
    wg_session_pack_problems(session, wg_pack_key(out, "problems"));
    wg_pack_model_urls(wg_pack_key(out, "models"), live);
    wg_buffer_join(wg_pack_key(out, "rules"), &live->rules);
}
