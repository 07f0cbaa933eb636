#include "server/live/greeting.h"

#include "proto/encoding/pack.h"
#include "proto/encoding/planes.h"
#include "server/gen/terrain/named_fields.h"
#include "server/live/model_urls.h"
#include "server/live/query/mesh_query.h"

#include <stdio.h>

void wg_greeting_free(wg_greeting *greeting)
{
    wg_buffer_free(&greeting->rules);
    wg_buffer_free(&greeting->problems);
    wg_buffer_free(&greeting->stranded);
}

void wg_greeting_take(wg_greeting *greeting, wg_preloaded *preloaded)
{
    wg_buffer_free(&greeting->rules);
    greeting->rules = preloaded->rules;
    preloaded->rules = (wg_buffer){0};
    greeting->has_spawn = preloaded->has_spawn;
    greeting->spawn = preloaded->spawn;
}

bool wg_greeting_clear_problems(wg_greeting *greeting)
{
    bool had_any = greeting->problem_count > 0;
    greeting->problem_count = 0;
    wg_buffer_free(&greeting->problems);
    return had_any;
}

void wg_greeting_add_problem(wg_greeting *greeting, const char *line)
{
    wg_pack_text(&greeting->problems, line);
    greeting->problem_count++;
}

void wg_greeting_set_stranded(wg_greeting *greeting, const wg_apply_report *report)
{
    enum { MOST_NAMED = 1000 };
    wg_buffer *out = &greeting->stranded;
    wg_buffer_free(out);
    if (report->stranded_count == 0)
        return;
    size_t named = report->stranded_count < MOST_NAMED ? report->stranded_count : MOST_NAMED;
    wg_pack_map(out, 2);
    wg_pack_int(wg_pack_key(out, "count"), (int64_t)report->stranded_count);
    wg_pack_array(wg_pack_key(out, "ids"), named);
    for (size_t i = 0; i < named; i++)
        wg_pack_text(out, report->stranded[i].id);
}

/* Problems quote the world's files, which players have no business seeing. */
static bool sees_problems(const wg_channel *channel)
{
    return wg_channel_role(channel) >= WG_ROLE_EDITOR && !wg_channel_area(channel)->bounded;
}

static void pack_problems(const wg_greeting *greeting, const wg_channel *channel, wg_buffer *out)
{
    wg_pack_array(out, sees_problems(channel) ? greeting->problem_count : 0);
    if (sees_problems(channel))
        wg_buffer_join(out, &greeting->problems);
}

void wg_greeting_send_problems(const wg_greeting *greeting, wg_channel *channel)
{
    if (!sees_problems(channel) || !wg_channel_check_pace(channel))
        return;
    wg_buffer *out = wg_channel_out(channel);
    wg_pack_notification(out, "problems");
    wg_pack_map(out, 1);
    pack_problems(greeting, channel, wg_pack_key(out, "problems"));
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

static void pack_field_names(wg_buffer *out, const wg_world *world)
{
    size_t count = 0;
    for (size_t cursor = 0; wg_next_field_name(world, &cursor);)
        count++;
    wg_pack_array(out, count);
    for (size_t cursor = 0; count > 0; count--)
        wg_pack_text(out, wg_next_field_name(world, &cursor));
}

/* Only those who may locate places learn their names. */
static void pack_place_names(wg_buffer *out, const wg_world *world, wg_role role)
{
    size_t count = role >= WG_ROLE_EDITOR ? world->places.count : 0;
    wg_pack_array(out, count);
    for (size_t i = 0; i < count; i++)
        wg_pack_text(out, world->places.items[i].name);
}

void wg_greeting_pack(const wg_greeting *greeting, const wg_session *session, wg_buffer *out)
{
    const wg_live_context *context = greeting->context;
    const wg_world *world = context->setup->world;
    bool has_sea = isfinite(world->terrain.sea_level);
    bool has_rivers = world->terrain.rivers != NULL;
    bool compressed = wg_stream_is_compressed(session->stream);
    const wg_player_area *area = wg_channel_area(session->channel);
    bool patches = wg_stream_takes_patches(session->stream);
    bool has_spawn =
        greeting->has_spawn && wg_player_area_holds_point(area, greeting->spawn.x, greeting->spawn.z);
    bool has_stranded =
        (greeting->stranded.size > 0 || greeting->stranded.failed) && sees_problems(session->channel);
    bool has_id = context->world_id[0] != 0;
    wg_pack_map(out, 16U + has_id + has_stranded + has_spawn + has_sea + has_rivers + compressed + patches +
                         area->bounded);
    wg_pack_int(wg_pack_key(out, "protocol"), WG_PROTOCOL_VERSION);
    wg_pack_text(wg_pack_key(out, "epoch"), wg_epoch_for(context, wg_channel_role(session->channel)));
    if (has_id)
        wg_pack_text(wg_pack_key(out, "world_id"), context->world_id);
    wg_pack_text(wg_pack_key(out, "role"), wg_role_names[wg_channel_role(session->channel)]);
    if (area->bounded)
        wg_pack_doubles(wg_pack_key(out, "area"), (double[]){area->x, area->z, area->radius}, 3);
    if (compressed)
        wg_pack_text(wg_pack_key(out, "compression"), WG_COMPRESSION_NAME);
    if (patches)
        wg_pack_bool(wg_pack_key(out, "ground_deltas"), true);
    wg_pack_number(wg_pack_key(out, "chunk_size"), world->chunk_size);
    wg_pack_number(wg_pack_key(out, "cell_size"), world->cell_size);
    wg_pack_number(wg_pack_key(out, "sample_size"), world->sample_size);
    wg_pack_bool(wg_pack_key(out, "terrain"), world->terrain.exists);
    if (has_sea)
        wg_pack_number(wg_pack_key(out, "sea_level"), world->terrain.sea_level);
    if (has_rivers)
        wg_pack_bool(wg_pack_key(out, "rivers"), true);
    if (has_spawn)
        wg_pack_vec3(wg_pack_key(out, "spawn"), greeting->spawn);
    wg_pack_number(wg_pack_key(out, "keep_margin"), wg_keep_margin(world));
    wg_pack_limits(wg_pack_key(out, "limits"), &context->setup->limits);
    pack_biomes(wg_pack_key(out, "biomes"), world);
    pack_field_names(wg_pack_key(out, "fields"), world);
    pack_place_names(wg_pack_key(out, "places"), world, wg_channel_role(session->channel));
    wg_pack_meshes(wg_pack_key(out, "meshes"), world, area);
    pack_problems(greeting, session->channel, wg_pack_key(out, "problems"));
    if (has_stranded)
        wg_buffer_join(wg_pack_key(out, "stranded"), &greeting->stranded);
    wg_pack_model_urls(wg_pack_key(out, "models"), context);
    wg_buffer_join(wg_pack_key(out, "rules"), &greeting->rules);
}
