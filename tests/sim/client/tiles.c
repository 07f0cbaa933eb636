#include "tests/sim/client/tiles.h"

#include "client/c/inflate.h"
#include "proto/layer_names.h"
#include "proto/tile_coords.h"
#include "tests/sim/model/check.h"

#include <stdlib.h>
#include <string.h>

enum { GROUND = WG_LAYER_TERRAIN | WG_LAYER_BIOMES, MOST_SAMPLES = 25, HIGHEST_LEVEL = 6 };

typedef enum tile_standing { TILE_SENT, TILE_UNCLAIMED, TILE_OFFERED, TILE_CLAIMED } tile_standing;

/* It is one allocation. */
typedef struct held_tile {
    wg_tile_coord at;
    int64_t sent_rev; /* -1 once it has been claimed so */
    unsigned layers;
    const char *epoch;
    tile_standing standing;
    size_t request; /* that has offered it */
    bool doomed;    /* its claim must fail, so it must come again or be dropped */
    float heights[MOST_SAMPLES], levels[MOST_SAMPLES];
    size_t count;
    thing things[];
} held_tile;

/* The body adds and forgets none. */
#define EACH_TILE(tile, self)                                      \
    for (size_t cursor = 0; cursor != SIZE_MAX; cursor = SIZE_MAX) \
        for (held_tile * (tile); ((tile) = wg_table_next(&(self)->tiles, &cursor));)

static held_tile *find_tile(const replica *self, wg_tile_coord at)
{
    return wg_table_get(&self->tiles, wg_tile_key(at));
}

static void forget(replica *self, wg_tile_coord at)
{
    free(find_tile(self, at));
    wg_table_remove(&self->tiles, wg_tile_key(at));
}

static wg_chunk_coord chunk_of(const held_tile *tile, int32_t index)
{
    int32_t across = 1 << tile->at.level;
    return (wg_chunk_coord){tile->at.x * across + index % across, tile->at.z * across + index / across};
}

/* ---- Contents ---- */

static void read_levels(held_tile *tile, wg_value water, size_t size_of_heights)
{
    for (size_t i = 0; i < MOST_SAMPLES; i++)
        tile->levels[i] = WG_NO_WATER;
    if (!wg_given(water))
        return;
    size_t size;
    const void *levels = wg_read_bin(water, &size);
    require(size == size_of_heights, "a tile's water and heights differ in size");
    memcpy(tile->levels, levels, size);
    seen.tile_with_water++;
}

static bool ground_is_as_at(moment when, const held_tile *tile)
{
    int32_t quads = when.definition->chunk_size / 4;
    for (int32_t i = 0; i < (quads + 1) * (quads + 1); i++) {
        int32_t x = (tile->at.x * quads + i % (quads + 1)) * (1 << tile->at.level);
        int32_t z = (tile->at.z * quads + i / (quads + 1)) * (1 << tile->at.level);
        if (tile->heights[i] != field_height(&model_earth(when)->offsets, when.definition, x, z) ||
            tile->levels[i] != definition_level(when.definition, x, z))
            return false;
    }
    return true;
}

static bool has_thing(const held_tile *tile, const thing *wanted)
{
    for (size_t i = 0; i < tile->count; i++)
        if (same_thing(&tile->things[i], wanted))
            return true;
    return false;
}

static bool things_are_as_at(moment when, const held_tile *tile)
{
    wg_buffer all = {0};
    for (int32_t i = 0; tile->layers & WG_LAYER_FEATURES && i < 1 << 2 * tile->at.level; i++)
        model_snapshot(when, chunk_of(tile, i), &all);
    const thing *things = (const void *)all.data;
    size_t far = 0, found = 0;
    for (size_t i = 0; i < all.size / sizeof *things; i++) {
        if (!things[i].rule || strcmp(things[i].rule, when.definition->far_rule) != 0)
            continue;
        far++;
        found += has_thing(tile, &things[i]);
    }
    wg_buffer_free(&all);
    return found == far && far == tile->count;
}

static bool is_as_at(const replica *self, const held_tile *tile, int64_t rev)
{
    moment when = replica_moment(self, rev);
    return (!(tile->layers & WG_LAYER_TERRAIN) || ground_is_as_at(when, tile)) &&
           things_are_as_at(when, tile);
}

/* Into a chunk that has the tile's coordinates. */
static void read_things(const replica *self, wg_value map, held_chunk *things, int32_t level)
{
    wg_value batches = member(map, "batches"), features = member(map, "features");
    for (size_t i = 0; i < wg_read_array(batches); i++) {
        wg_slot_id slot;
        read_batch(things, wg_item(batches, i), self->definition->chunk_size << level);
        require(things->count > 0 && wg_id_parse(things->things[things->count - 1].is.id, &slot) &&
                    wg_chunk_same(slot.home, read_place(wg_item(batches, i))),
                "a tile's batch names another chunk than its ids do");
    }
    for (size_t i = 0; i < wg_read_array(features); i++) {
        require(!wg_given(member(wg_item(features, i), "private")), "what is private was in a tile");
        chunk_add(things, (held_thing){.is = read_thing(wg_item(features, i))});
    }
}

static held_tile *read_tile(const replica *self, wg_value map)
{
    wg_tile_coord at = wg_read_tile_coord(member(map, "level"), member(map, "tx"), member(map, "tz"));
    held_chunk things = {.at = {at.x, at.z}};
    read_things(self, map, &things, at.level);
    held_tile *tile = calloc(1, sizeof *tile + things.count * sizeof(thing));
    require(tile && at.level <= HIGHEST_LEVEL, "a tile is too large");
    tile->at = at;
    tile->sent_rev = wg_read_int(member(map, "rev"), 0, WG_INTEGER_MAX);
    tile->epoch = self->epoch;
    tile->layers = (wg_given(member(map, "heights")) ? WG_LAYER_TERRAIN : 0U) |
                   (wg_given(member(map, "biome_ids")) ? WG_LAYER_BIOMES : 0U) |
                   (tile->sent_rev % 2 ? WG_LAYER_FEATURES : 0U);
    if (tile->layers & WG_LAYER_TERRAIN) {
        size_t size;
        const void *heights = wg_read_bin(member(map, "heights"), &size);
        require(size <= sizeof tile->heights, "a tile has too many samples");
        memcpy(tile->heights, heights, size);
        read_levels(tile, member(map, "water"), size);
    }
    for (; tile->count < things.count; tile->count++)
        tile->things[tile->count] = things.things[tile->count].is;
    free(things.things);
    return tile;
}

/* ---- Reach ---- */

static double distance_to(const replica *self, const viewer *one, wg_tile_coord at)
{
    double side = self->definition->chunk_size << at.level;
    return hypot(wg_max(fabs(one->position[0] - (at.x + 0.5) * side) - side / 2, 0),
                 wg_max(fabs(one->position[2] - (at.z + 0.5) * side) - side / 2, 0));
}

/* The most layers that its viewers can want. Each plans with a margin to spare, and may have moved by one. */
static unsigned may_want(const replica *self, wg_tile_coord at)
{
    unsigned layers = 0;
    for (const viewer *one = self->viewers; one < self->viewers + VIEWER_COUNT; one++) {
        double distance = distance_to(self, one, at) - 2 * self->definition->chunk_size;
        if (one->exists && one->far_radius > one->radius && distance <= one->far_radius)
            layers |= one->layers;
        if (one->exists && one->horizon > (self->area.bounded ? 0 : one->radius) && distance <= one->horizon)
            layers |= one->layers & GROUND;
    }
    return layers;
}

static void check_wanted(const replica *self, const held_tile *tile)
{
    wg_tile_coord at = tile->at;
    require(tile->layers && (tile->layers & ~may_want(self, at)) == 0,
            "nobody wants layers %u of tile %d, %d of level %d", tile->layers, at.x, at.z, at.level);
    for (int32_t i = 0; tile->layers & WG_LAYER_FEATURES && i < 1 << 2 * at.level; i++)
        require(area_has_chunk(self, &self->area, chunk_of(tile, i)), "a tile has features beyond the area");
}

/* How many tiles show these layers of a chunk. */
static size_t count_over(const replica *self, wg_chunk_coord at, unsigned layers)
{
    size_t count = 0;
    for (int32_t level = 0; level <= HIGHEST_LEVEL; level++) {
        const held_tile *tile = find_tile(self, wg_tile_over(at, level));
        count += tile && (layers & ~tile->layers) == 0 && tile->epoch == self->epoch && !tile->doomed &&
                 (tile->standing == TILE_SENT || tile->standing == TILE_CLAIMED);
    }
    return count;
}

static void check_square(const replica *self, const viewer *one, wg_chunk_coord at)
{
    double distance2 = distance2_to(self->definition, at, one->position);
    bool is_far = one->far_radius > 0 && distance2 <= one->far_radius * one->far_radius;
    unsigned layers = one->horizon > 0 && distance2 <= one->horizon * one->horizon ? one->layers & GROUND : 0;
    if (is_far && one->layers & WG_LAYER_FEATURES) {
        layers |= area_has_chunk(self, &self->area, at) ? one->layers & (GROUND | WG_LAYER_FEATURES) : 0;
        seen.tile_clipped_by_area += !area_has_chunk(self, &self->area, at);
    }
    const held_chunk *chunk = replica_chunk(self, at);
    if (!layers || (chunk && (layers & ~chunk->layers) == 0))
        return;
    size_t count = count_over(self, at, layers);
    require(count > 0, "nothing shows layers %u of chunk %d, %d", layers, at.x, at.z);
    seen.tiles_overlapped += count > 1;
}

void tiles_check_cover(const replica *self, const viewer *one)
{
    double reach = wg_max(one->far_radius, one->horizon);
    int32_t span = (int32_t)reach / self->definition->chunk_size + 2;
    wg_chunk_coord middle = chunk_under(self->definition, one->position);
    for (int32_t z = -span; one->exists && reach > 0 && z <= span; z++)
        for (int32_t x = -span; x <= span; x++)
            check_square(self, one, (wg_chunk_coord){middle.x + x, middle.z + z});
}

/* ---- The stream ---- */

void tiles_receive(replica *self, wg_value map, bool compressed)
{
    msgpack_zone zone;
    require(wg_given(member(map, "compressed")) == compressed, "a tile is not encoded as was agreed");
    require(msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE), "out of memory");
    held_tile *tile = read_tile(self, compressed ? wg_inflate_chunk(map, &zone) : map);
    msgpack_zone_destroy(&zone);
    wg_tile_coord at = tile->at;
    int64_t rev = tile->sent_rev / 2;
    require(rev <= self->model->rev && is_as_at(self, tile, rev),
            "tile %d, %d of level %d is not as it was at rev %" PRId64, at.x, at.z, at.level, rev);
    check_wanted(self, tile);
    const held_tile *old = find_tile(self, at);
    bool is_update = old && old->standing == TILE_SENT && old->layers == tile->layers;
    require(!is_update || !is_as_at(self, old, rev), "tile %d, %d of level %d came again unchanged", at.x,
            at.z, at.level);
    seen.tile++;
    seen.tile_compressed += compressed;
    seen.tile_with_far_features += tile->count > 0;
    seen.tile_updated += is_update;
    seen.tile_narrowed += old && old->standing == TILE_SENT && (old->layers & ~tile->layers);
    seen.tile_claim_resent += old && old->standing == TILE_CLAIMED;
    forget(self, at);
    wg_table_put(&self->tiles, wg_tile_key(at), tile);
}

void tiles_drop(replica *self, wg_value map, bool moving, bool stale_claims)
{
    wg_value tiles = member(map, "tiles");
    for (size_t i = 0; i < wg_read_array(tiles); i++) {
        wg_value item = wg_item(tiles, i);
        wg_tile_coord at = wg_read_tile_coord(wg_item(item, 0), wg_item(item, 1), wg_item(item, 2));
        const held_tile *tile = find_tile(self, at);
        require(tile ? tile->standing == TILE_SENT || tile->standing == TILE_CLAIMED : stale_claims,
                "tile %d, %d of level %d was dropped, and is not held", at.x, at.z, at.level);
        *(tile && tile->standing == TILE_CLAIMED ? &seen.tile_claim_dropped : &seen.tile_dropped) += 1;
        forget(self, at);
    }
    for (const viewer *one = self->viewers; !moving && one < self->viewers + VIEWER_COUNT; one++)
        if (!one->busy)
            tiles_check_cover(self, one);
}

/* ---- Claims ---- */

void tiles_disown(replica *self, int64_t acknowledged)
{
    EACH_TILE (tile, self) {
        bool outdated = tile->epoch == self->epoch && tile->sent_rev / 2 < acknowledged &&
                        !is_as_at(self, tile, acknowledged);
        tile->standing = TILE_UNCLAIMED;
        tile->sent_rev = dice_below(16) == 0 ? -1 : tile->sent_rev;
        tile->doomed |= outdated || tile->sent_rev < 0;
        seen.tile_claim_outdated += outdated;
    }
}

bool tiles_offer(replica *self, size_t request, wg_buffer *have)
{
    const held_tile *like = NULL;
    wg_buffer claims = {0};
    size_t count = 0;
    EACH_TILE (tile, self) {
        if (tile->standing != TILE_UNCLAIMED ||
            (like && (tile->epoch != like->epoch || (tile->layers ^ like->layers) & GROUND)))
            continue;
        like = tile;
        tile->standing = TILE_OFFERED;
        tile->request = request;
        wg_pack_array(&claims, 4);
        wg_pack_int(&claims, tile->at.level);
        wg_pack_int(&claims, tile->at.x);
        wg_pack_int(&claims, tile->at.z);
        wg_pack_int(&claims, tile->sent_rev);
        count++;
    }
    if (!like)
        return false;
    wg_pack_map(have, 3);
    wg_pack_text(wg_pack_key(have, "epoch"), like->epoch);
    wg_pack_layers(wg_pack_key(have, "layers"), like->layers | WG_LAYER_FEATURES);
    wg_pack_array(wg_pack_key(have, "tiles"), count);
    wg_buffer_join(have, &claims);
    wg_buffer_free(&claims);
    return true;
}

void tiles_settle_offer(replica *self, size_t request, bool accepted)
{
    wg_buffer refused = {0};
    EACH_TILE (tile, self) {
        if (tile->standing != TILE_OFFERED || tile->request != request)
            continue;
        tile->standing = TILE_CLAIMED;
        if (!accepted)
            wg_buffer_append(&refused, &tile->at, sizeof tile->at);
    }
    for (size_t i = 0; i < refused.size / sizeof(wg_tile_coord); i++)
        forget(self, ((const wg_tile_coord *)refused.data)[i]);
    wg_buffer_free(&refused);
}

/* ---- At rest ---- */

bool tiles_are_behind(const replica *self)
{
    EACH_TILE (tile, self)
        if (tile->epoch != self->epoch || !is_as_at(self, tile, self->model->rev))
            return true;
    return false;
}

void tiles_check_at_rest(replica *self)
{
    EACH_TILE (tile, self) {
        require(tile->standing != TILE_OFFERED && !tile->doomed, "a claim to a tile was never settled");
        check_wanted(self, tile);
        seen.tile_claim_held += tile->standing == TILE_CLAIMED;
    }
}
