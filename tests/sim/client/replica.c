#include "tests/sim/client/replica.h"

#include "client/c/inflate.h"
#include "tests/sim/model/check.h"

#include <stdlib.h>
#include <string.h>

const char *read_name(wg_value text)
{
    static wg_arena scratch;
    wg_arena_reset(&scratch);
    return wg_given(text) ? name_of(wg_read_text(text, SIZE_MAX, &scratch)) : NULL;
}

size_t read_note(wg_value state)
{
    const char *note = read_name(member(state, "note"));
    return note ? strlen(note) : 0;
}

static int64_t read_rev(wg_value map)
{
    return wg_read_int(member(map, "rev"), 0, WG_INTEGER_MAX);
}

thing read_thing(wg_value map)
{
    thing read = {read_name(member(map, "id")),
                  read_name(member(map, "rule")),
                  read_name(member(map, "asset")),
                  read_name(member(map, "kind")),
                  .scale = (float)wg_read_number(member(map, "scale")),
                  .note = read_note(member(map, "state")),
                  .rev = read_rev(map)};
    wg_read_numbers(member(map, "position"), read.position, 3);
    wg_read_numbers(member(map, "rotation"), read.rotation, 4);
    return read;
}

wg_chunk_coord read_place(wg_value map)
{
    return (wg_chunk_coord){(int32_t)wg_read_int(member(map, "cx"), INT32_MIN, INT32_MAX),
                            (int32_t)wg_read_int(member(map, "cz"), INT32_MIN, INT32_MAX)};
}

held_thing *chunk_thing(const held_chunk *chunk, const char *id)
{
    for (size_t i = 0; i < chunk->count; i++)
        if (chunk->things[i].is.id == id)
            return &chunk->things[i];
    return NULL;
}

void chunk_add(held_chunk *chunk, held_thing added)
{
    held_thing *things = realloc(chunk->things, (chunk->count + 1) * sizeof *things);
    require(things, "out of memory");
    chunk->things = things;
    things[chunk->count++] = added;
}

static void add_thing(held_chunk *chunk, thing added)
{
    chunk_add(chunk, (held_thing){.is = added});
}

static thing read_streamed_thing(wg_value map)
{
    require(!wg_given(member(map, "private")), "what is private was streamed");
    return read_thing(map);
}

static void read_row(wg_value batch, const char *column, size_t row, void *values, size_t size)
{
    size_t whole;
    const char *bytes = wg_read_bin(member(batch, column), &whole);
    require(whole >= (row + 1) * size, "a batch is short of %s", column);
    memcpy(values, bytes + row * size, size);
}

void read_batch(held_chunk *chunk, wg_value batch, double chunk_size)
{
    const char *prefix = read_name(member(batch, "prefix"));
    const double corner[3] = {chunk->at.x * chunk_size, 0, chunk->at.z * chunk_size};
    thing read = {NULL, read_name(member(batch, "rule")), read_name(member(batch, "asset")),
                  .kind = read_name(member(batch, "kind"))};
    size_t size;
    wg_read_bin(member(batch, "keys"), &size);
    for (size_t row = 0; row < size / sizeof(uint32_t); row++) {
        uint32_t key;
        float position[3], rotation[4];
        char id[WG_ID_SIZE];
        read_row(batch, "keys", row, &key, sizeof key);
        read_row(batch, "positions", row, position, sizeof position);
        read_row(batch, "rotations", row, rotation, sizeof rotation);
        read_row(batch, "scales", row, &read.scale, sizeof read.scale);
        snprintf(id, sizeof id, "%s%u", prefix, key);
        read.id = name_of(id);
        for (size_t i = 0; i < 4; i++) {
            read.position[i % 3] = corner[i % 3] + position[i % 3];
            read.rotation[i] = rotation[i];
        }
        add_thing(chunk, read);
    }
}

static uint64_t hash_column(uint64_t hash, wg_value column)
{
    size_t size = 0;
    const void *bytes = wg_given(column) ? wg_read_bin(column, &size) : "";
    return wg_hash_bytes(hash, bytes, size);
}

/* A sample by its column and row, which are -1 or past the last in the apron. */
static float *sample_in(held_chunk *chunk, int32_t column, int32_t row)
{
    require(column >= -1 && column <= MOST_QUADS + 1 && row >= -1 && row <= MOST_QUADS + 1,
            "a sample is astray");
    return &chunk->ground[row + 1][column + 1];
}

static void read_ground(held_chunk *chunk, wg_value map, int32_t count)
{
    for (int32_t i = 0; chunk->layers & WG_LAYER_TERRAIN && i < count * count; i++)
        read_row(map, "heights", (size_t)i, sample_in(chunk, i % count, i / count), sizeof(float));
    for (int32_t i = 0; chunk->layers & WG_LAYER_APRON && i < 4 * count; i++) {
        int32_t along = i % count, across = i / count % 2 ? count : -1;
        read_row(map, "apron", (size_t)i,
                 i < 2 * count ? sample_in(chunk, along, across) : sample_in(chunk, across, along),
                 sizeof(float));
    }
}

held_chunk *read_chunk(const replica *self, wg_value map)
{
    static const char *const telling_keys[WG_LAYER_COUNT] = {"heights", "biome_ids", "batches", "apron"};
    msgpack_zone zone;
    held_chunk *chunk = malloc(sizeof *chunk);
    require(chunk && msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE), "out of memory");
    if (wg_given(member(map, "compressed")))
        map = wg_inflate_chunk(map, &zone);
    *chunk = (held_chunk){
        .at = read_place(map),
        .rev = read_rev(map),
        .epoch = self->epoch,
        .biomes = hash_column(hash_column(0, member(map, "biome_ids")), member(map, "biome_weights")),
        .awaits_near = wg_given(member(map, "near_follows")),
        .sent = true,
    };
    for (unsigned i = 0; i < WG_LAYER_COUNT; i++)
        chunk->layers |= (unsigned)wg_given(member(map, telling_keys[i])) << i;
    if (wg_given(member(map, "water")))
        chunk->water = hash_column(hash_column(0, member(map, "water")), member(map, "flow"));
    read_ground(chunk, map, self->definition->chunk_size / SAMPLE_M + 1);
    if (chunk->layers & WG_LAYER_FEATURES) {
        wg_value batches = member(map, "batches"), features = member(map, "features");
        for (size_t i = 0; i < wg_read_array(batches); i++)
            read_batch(chunk, wg_item(batches, i), self->definition->chunk_size);
        for (size_t i = 0; wg_given(features) && i < wg_read_array(features); i++)
            add_thing(chunk, read_streamed_thing(wg_item(features, i)));
    }
    msgpack_zone_destroy(&zone);
    return chunk;
}

void chunk_free(held_chunk *chunk)
{
    if (chunk)
        free(chunk->things);
    free(chunk);
}

held_chunk *replica_chunk(const replica *self, wg_chunk_coord at)
{
    return wg_table_get(&self->chunks, wg_chunk_key(at));
}

void thing_keep_tiers(held_thing *now, const held_thing *before)
{
    memcpy(now->tiers, before->tiers, sizeof now->tiers);
    memcpy(now->high_since, before->high_since, sizeof now->high_since);
}

/* Its lights keep their tiers. */
void replica_keep(replica *self, held_chunk *chunk)
{
    held_chunk *old = replica_chunk(self, chunk->at);
    chunk->has_near = chunk->awaits_near;
    for (size_t i = 0; old && i < old->count; i++) {
        held_thing *now = chunk_thing(chunk, old->things[i].is.id);
        if (now)
            thing_keep_tiers(now, &old->things[i]);
        else if (chunk->awaits_near && old->things[i].in_near)
            chunk_add(chunk, old->things[i]);
    }
    chunk_free(old);
    wg_table_put(&self->chunks, wg_chunk_key(chunk->at), chunk);
}

void replica_forget(replica *self, wg_chunk_coord at)
{
    chunk_free(replica_chunk(self, at));
    wg_table_remove(&self->chunks, wg_chunk_key(at));
}

void replica_clear(replica *self)
{
    size_t next = 0;
    for (void *tile; (tile = wg_table_next(&self->tiles, &next));)
        free(tile);
    wg_table_free(&self->tiles);
    EACH_CHUNK (chunk, self)
        chunk_free(chunk);
    wg_table_free(&self->chunks);
}

bool area_has_chunk(const replica *self, const wg_player_area *area, wg_chunk_coord at)
{
    return !area->bounded ||
           distance2_to(self->definition, at, (double[]){area->x, 0, area->z}) <= area->radius * area->radius;
}

bool viewer_reaches(const replica *self, const viewer *one, wg_chunk_coord at, double margin)
{
    double reach = one->radius + margin;
    return one->exists && distance2_to(self->definition, at, one->position) <= reach * reach &&
           area_has_chunk(self, &self->area, at);
}

unsigned replica_wants(const replica *self, wg_chunk_coord at)
{
    unsigned layers = 0;
    for (const viewer *one = self->viewers; one < self->viewers + VIEWER_COUNT; one++)
        layers |= viewer_reaches(self, one, at, 0) ? one->layers : 0;
    return layers;
}

bool replica_keeps(const replica *self, wg_chunk_coord at)
{
    bool kept = false;
    for (const viewer *one = self->viewers; one < self->viewers + VIEWER_COUNT; one++)
        kept |= viewer_reaches(self, one, at, self->definition->chunk_size);
    return kept;
}

size_t viewer_chunks(const replica *self, const viewer *one, double margin, const wg_chunk_coord **chunks)
{
    static wg_buffer found;
    wg_buffer_clear(&found);
    wg_chunk_coord middle = chunk_under(self->definition, one->position);
    int32_t span = (int32_t)((one->radius + margin) / self->definition->chunk_size) + 1;
    for (wg_chunk_coord at = {0, middle.z - span}; one->exists && at.z <= middle.z + span; at.z++)
        for (at.x = middle.x - span; at.x <= middle.x + span; at.x++)
            if (viewer_reaches(self, one, at, margin))
                wg_buffer_append(&found, &at, sizeof at);
    *chunks = (const wg_chunk_coord *)found.data;
    return found.size / sizeof **chunks;
}

moment replica_moment(const replica *self, int64_t rev)
{
    return (moment){self->model, self->definition, rev, strtoul(self->epoch, NULL, 10)};
}

bool chunk_is_outdated(const replica *self, const held_chunk *chunk, int64_t rev)
{
    return model_was_touched(self->model, chunk->at, self->takes_patches ? OF_CLEARING : OF_GROUND,
                             chunk->rev, rev);
}

static void check_ground(const replica *self, const held_chunk *chunk)
{
    const field *offsets = &model_earth(replica_moment(self, chunk->rev))->offsets;
    int32_t side = self->definition->chunk_size / SAMPLE_M;
    for (int32_t row = -1; row <= side + 1; row++) {
        for (int32_t column = -1; column <= side + 1; column++) {
            int outside = (row < 0 || row > side) + (column < 0 || column > side);
            if (outside < 2 && chunk->layers & (outside ? WG_LAYER_APRON : WG_LAYER_TERRAIN))
                require(chunk->ground[row + 1][column + 1] == field_height(offsets, self->definition,
                                                                           chunk->at.x * side + column,
                                                                           chunk->at.z * side + row),
                        "chunk %d, %d has the wrong height at %d, %d", chunk->at.x, chunk->at.z, column, row);
        }
    }
}

static void check_things(const replica *self, const held_chunk *chunk)
{
    static wg_buffer snapshot;
    wg_buffer_clear(&snapshot);
    model_snapshot(replica_moment(self, chunk->rev), chunk->at, &snapshot);
    const thing *expected = (const thing *)snapshot.data;
    size_t count = 0;
    for (size_t i = 0; i < snapshot.size / sizeof *expected; i++) {
        bool secret = definition_is_secret(self->definition, &expected[i]);
        bool withheld = secret && self->role < WG_ROLE_EDITOR;
        bool is_near = chunk->near_apart && definition_is_near(self->definition, &expected[i]);
        seen.secret_withheld += withheld;
        seen.secret_shown += secret && !withheld;
        if (withheld || (is_near && !chunk->has_near))
            continue;
        count++;
        const held_thing *held = chunk_thing(chunk, expected[i].id);
        require(held && held->in_near == is_near && same_thing(&held->is, &expected[i]),
                "%s is %s in chunk %d, %d at rev %" PRId64, expected[i].id, held ? "wrong" : "missing",
                chunk->at.x, chunk->at.z, chunk->rev);
    }
    require(chunk->count == count, "chunk %d, %d has %zu features at rev %" PRId64 ", and not %zu",
            chunk->at.x, chunk->at.z, chunk->count, chunk->rev, count);
}

void replica_check(const replica *self, const held_chunk *chunk)
{
    const fresh_chunk *fresh = definition_chunk(self->definition, chunk->at);
    int64_t latest = chunk->rev > self->published ? chunk->rev : self->published;
    int64_t rev = model_chunk_rev(replica_moment(self, latest), chunk->at);
    require(chunk->rev == rev, "chunk %d, %d is at rev %" PRId64 ", and not %" PRId64, chunk->at.x,
            chunk->at.z, chunk->rev, rev);
    require(!(chunk->layers & WG_LAYER_BIOMES) || chunk->biomes == fresh->biomes,
            "chunk %d, %d has the wrong biomes", chunk->at.x, chunk->at.z);
    require(chunk->water == (chunk->layers & WG_LAYER_TERRAIN ? fresh->water : 0),
            "chunk %d, %d has the wrong water", chunk->at.x, chunk->at.z);
    seen.water += chunk->water != 0;
    seen.water_sculpted += chunk->water != 0 && chunk->ground[1][1] != fresh->heights[0];
    check_ground(self, chunk);
    if (chunk->layers & WG_LAYER_FEATURES)
        check_things(self, chunk);
}

bool chunk_is_current(const replica *self, const held_chunk *chunk)
{
    return chunk->standing == SURE ||
           (chunk->standing == CLAIMED && chunk->epoch == self->epoch &&
            chunk->rev >= model_chunk_rev(replica_moment(self, self->published), chunk->at));
}

void replica_confirm(replica *self, held_chunk *chunk)
{
    if (chunk->standing == SURE)
        return;
    require(chunk->standing == CLAIMED && chunk->epoch == self->epoch && chunk->rev >= 0,
            "chunk %d, %d counts as held, and its claim does not match", chunk->at.x, chunk->at.z);
    chunk->standing = SURE;
    seen.claim_held++;
    seen.near_claim_held += chunk->has_near;
    if (chunk->layers & WG_LAYER_FEATURES)
        replica_check(self, chunk);
}

void replica_learn(replica *self, int64_t rev)
{
    require(rev <= self->model->rev, "edit %" PRId64 " was sent out, and is not on disk", rev);
    const touch *touches = self->model->touches;
    for (size_t i = self->model->touch_count; i-- > 0 && touches[i].rev > self->published;) {
        const held_chunk *chunk = replica_chunk(self, touches[i].at);
        if (touches[i].rev <= rev && chunk && chunk->standing == SURE &&
            (chunk->layers & WG_LAYER_FEATURES || touches[i].kind != OF_FEATURES))
            require(chunk->rev >= touches[i].rev, "chunk %d, %d has missed edit %" PRId64, chunk->at.x,
                    chunk->at.z, touches[i].rev);
    }
    if (rev > self->published)
        self->published = rev;
}

static void lift_rows(held_chunk *chunk, wg_value rows)
{
    size_t size;
    wg_read_bin(member(rows, "keys"), &size);
    for (size_t row = 0; row < size / sizeof(uint32_t); row++) {
        uint32_t key;
        float y;
        char id[WG_ID_SIZE];
        read_row(rows, "keys", row, &key, sizeof key);
        read_row(rows, "ys", row, &y, sizeof y);
        snprintf(id, sizeof id, "%s%u", read_name(member(rows, "prefix")), key);
        held_thing *held = chunk_thing(chunk, name_of(id));
        if (held)
            held->is.position[1] = y;
        seen.decoration_lifted += held != NULL;
    }
}

static void patch_ground(const replica *self, held_chunk *chunk, wg_value patch)
{
    require(self->takes_patches, "a delta has ground that was not asked for");
    double first[2], size[2];
    wg_read_numbers(member(patch, "first"), first, 2);
    wg_read_numbers(member(patch, "size"), size, 2);
    int32_t columns = (int32_t)size[0];
    for (int32_t i = 0; i < columns * (int32_t)size[1]; i++)
        read_row(patch, "heights", (size_t)i,
                 sample_in(chunk, (int32_t)first[0] + i % columns, (int32_t)first[1] + i / columns),
                 sizeof(float));
    for (size_t i = 0; i < wg_read_array(member(patch, "lifted")); i++)
        lift_rows(chunk, wg_item(member(patch, "lifted"), i));
    seen.ground_patched++;
    seen.ground_patched_bare += !(chunk->layers & WG_LAYER_FEATURES);
    seen.apron_patched += chunk->layers & WG_LAYER_APRON && first[0] < 0;
}

static void apply_part(replica *self, held_chunk *chunk, wg_value part, int64_t rev)
{
    touch_kind told = chunk->layers & WG_LAYER_FEATURES ? OF_FEATURES : OF_GROUND;
    require(chunk->rev < rev && !model_was_touched(self->model, chunk->at, told, chunk->rev, rev - 1),
            "chunk %d, %d is at rev %" PRId64 ", which edit %" PRId64 " does not follow", chunk->at.x,
            chunk->at.z, chunk->rev, rev);
    chunk->rev = rev;
    if (wg_given(member(part, "ground")))
        patch_ground(self, chunk, member(part, "ground"));
    wg_value removes = member(part, "remove"), upserts = member(part, "upsert");
    for (size_t i = 0; i < wg_read_array(removes); i++) {
        held_thing *gone = chunk_thing(chunk, read_name(wg_item(removes, i)));
        const thing *row = definition_find(self->definition, read_name(wg_item(removes, i)));
        bool unseen =
            chunk->near_apart && !chunk->has_near && row && definition_is_near(self->definition, row);
        require(gone || unseen, "edit %" PRId64 " removes what is not there", rev);
        seen.near_row_removed_unseen += !gone;
        if (gone)
            *gone = chunk->things[--chunk->count];
    }
    for (size_t i = 0; i < wg_read_array(upserts); i++) {
        thing now = read_streamed_thing(wg_item(upserts, i));
        held_thing *before = chunk_thing(chunk, now.id);
        if (!before) {
            add_thing(chunk, now);
            continue;
        }
        seen.near_row_edited += before->in_near;
        if (now.kind != before->is.kind)
            thing_keep_tiers(before, &(held_thing){0});
        before->is = now;
        before->in_near = false;
    }
    seen.delta_emptied +=
        !wg_given(member(part, "ground")) && wg_read_array(removes) + wg_read_array(upserts) == 0;
    replica_check(self, chunk);
}

void replica_apply_delta(replica *self, wg_value delta)
{
    int64_t rev = read_rev(delta);
    wg_value parts = member(delta, "chunks");
    require(rev > self->published, "delta %" PRId64 " is late", rev);
    for (size_t i = 0; i < wg_read_array(parts); i++) {
        held_chunk *chunk = replica_chunk(self, read_place(wg_item(parts, i)));
        require(chunk && (chunk->layers & WG_LAYER_FEATURES || wg_given(member(wg_item(parts, i), "ground"))),
                "delta %" PRId64 " is for a chunk not held", rev);
        replica_confirm(self, chunk);
        apply_part(self, chunk, wg_item(parts, i), rev);
    }
    replica_learn(self, rev);
    seen.delta++;
    seen.delta_across_border += wg_read_array(parts) > 1;
}
