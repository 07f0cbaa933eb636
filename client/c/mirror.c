#include "client/c/mirror.h"

#include "client/c/text_hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ID_SIZE = 512 };

typedef struct mirrored_chunk mirrored_chunk;

/* Both begin with the public struct, so that a chunk's lists can point straight at them. */
typedef struct mirrored_feature {
    wg_client_feature feature;
    mirrored_chunk *chunk;
    size_t index;
    char bytes[];
} mirrored_feature;

typedef struct mirrored_batch {
    wg_client_batch batch;
    mirrored_chunk *chunk;
    struct mirrored_batch *next; /* with the same prefix: a rule has a batch for each of its assets */
} mirrored_batch;

struct mirrored_chunk {
    wg_client_chunk chunk;
    const wg_client_feature **features;
    size_t feature_capacity;
    wg_arena arena;
};

/* Where an id is held: in `feature`, in a row of `batch`, or in neither. */
typedef struct location {
    mirrored_feature *feature;
    mirrored_batch *batch;
    size_t row;
} location;

static location locate(const wg_mirror *mirror, const char *id)
{
    mirrored_feature *feature = wg_table_get(&mirror->features, wg_text_key(id));
    if (feature && strcmp(feature->feature.id, id) == 0)
        return (location){.feature = feature};
    /* A prefix never ends in a digit. */
    size_t size = strlen(id);
    while (size > 0 && id[size - 1] >= '0' && id[size - 1] <= '9')
        size--;
    unsigned long long key = strtoull(id + size, NULL, 10);
    for (mirrored_batch *batch = wg_table_get(&mirror->batches, wg_text_part_key(id, size)); batch;
         batch = batch->next)
        for (size_t row = 0; row < batch->batch.count; row++)
            if (batch->batch.keys[row] == key)
                return (location){.batch = batch, .row = row};
    return (location){0};
}

static wg_client_feature row_feature(const wg_client_chunk *chunk, const wg_client_batch *batch, size_t row,
                                     char id[ID_SIZE])
{
    static const uint8_t empty_map = 0x80;
    const float *p = batch->positions + 3 * row;
    const float *q = batch->rotations + 4 * row;
    snprintf(id, ID_SIZE, "%s%" PRIu32, batch->prefix, batch->keys[row]);
    return (wg_client_feature){id,
                               batch->rule,
                               batch->asset,
                               batch->kind,
                               {chunk->corner_x + p[0], p[1], chunk->corner_z + p[2]},
                               {q[0], q[1], q[2], q[3]},
                               batch->scales[row],
                               .state = {&empty_map, 1}};
}

/* False if it is held nowhere. */
static bool feature_at(location at, char id[ID_SIZE], wg_client_feature *feature)
{
    if (at.feature)
        *feature = at.feature->feature;
    else if (at.batch)
        *feature = row_feature(&at.batch->chunk->chunk, &at.batch->batch, at.row, id);
    else
        return false;
    return true;
}

/* The last row takes the place of the one that goes. The columns are the mirror's own, whatever their type
 * says. */
static void remove_row(wg_client_batch *batch, size_t row)
{
    size_t last = --batch->count;
    memmove((void *)(batch->keys + row), batch->keys + last, sizeof(uint32_t));
    memmove((void *)(batch->positions + 3 * row), batch->positions + 3 * last, 3 * sizeof(float));
    memmove((void *)(batch->rotations + 4 * row), batch->rotations + 4 * last, 4 * sizeof(float));
    memmove((void *)(batch->scales + row), batch->scales + last, sizeof(float));
}

static void take_out(wg_mirror *mirror, location at)
{
    if (at.batch)
        remove_row(&at.batch->batch, at.row);
    if (!at.feature)
        return;
    mirrored_chunk *chunk = at.feature->chunk;
    mirrored_feature *last = (mirrored_feature *)chunk->features[--chunk->chunk.feature_count];
    last->index = at.feature->index;
    chunk->features[last->index] = &last->feature;
    wg_table_remove(&mirror->features, wg_text_key(at.feature->feature.id));
    free(at.feature);
}

static void report(const wg_mirror *mirror, wg_client_event event, const wg_client_feature *feature)
{
    if (mirror->options->on_feature)
        mirror->options->on_feature(mirror->options->user, event, feature);
}

static void leave(wg_mirror *mirror, location at)
{
    char id[ID_SIZE];
    wg_client_feature feature;
    if (!feature_at(at, id, &feature))
        return;
    wg_lights_turn_off(mirror->lights, feature.id);
    report(mirror, WG_FEATURE_LEFT, &feature);
    take_out(mirror, at);
}

/* The rev is not enough: a daemon that has been restored from a backup uses its revs again. */
static bool differs(const wg_client_feature *a, const wg_client_feature *b)
{
    bool different = a->rev != b->rev || a->scale != b->scale || strcmp(a->asset, b->asset) != 0 ||
                     strcmp(a->kind, b->kind) != 0 || a->state.size != b->state.size ||
                     (a->state.size > 0 && memcmp(a->state.data, b->state.data, a->state.size) != 0);
    for (size_t i = 0; i < 4; i++)
        different |= a->rotation[i] != b->rotation[i] || a->position[i % 3] != b->position[i % 3];
    return different;
}

/* Takes out whatever has the feature's id, and reports that the feature has appeared or changed. */
static void supersede(wg_mirror *mirror, const wg_client_feature *feature)
{
    location at = locate(mirror, feature->id);
    char id[ID_SIZE];
    wg_client_feature old;
    if (!feature_at(at, id, &old))
        report(mirror, WG_FEATURE_APPEARED, feature);
    else if (differs(&old, feature))
        report(mirror, WG_FEATURE_CHANGED, feature);
    take_out(mirror, at);
}

static mirrored_feature *copy_feature(const wg_client_feature *feature)
{
    const char *texts[] = {feature->id, feature->rule, feature->asset, feature->kind};
    size_t size = feature->state.size;
    for (size_t i = 0; i < WG_COUNT(texts); i++)
        size += texts[i] ? strlen(texts[i]) + 1 : 0;
    mirrored_feature *copy = malloc(sizeof *copy + size);
    if (!copy)
        return NULL;
    copy->feature = *feature;
    const char **own[] = {&copy->feature.id, &copy->feature.rule, &copy->feature.asset, &copy->feature.kind};
    char *end = copy->bytes;
    for (size_t i = 0; i < WG_COUNT(texts); i++) {
        if (!texts[i])
            continue;
        *own[i] = memcpy(end, texts[i], strlen(texts[i]) + 1);
        end += strlen(texts[i]) + 1;
    }
    if (feature->state.size)
        copy->feature.state.data = memcpy(end, feature->state.data, feature->state.size);
    copy->feature.private_state = (wg_bytes){0};
    return copy;
}

static bool make_room(mirrored_chunk *chunk)
{
    if (chunk->chunk.feature_count < chunk->feature_capacity)
        return true;
    size_t capacity = chunk->feature_capacity * 2 + 4;
    const wg_client_feature **features =
        realloc(chunk->features, capacity * sizeof(const wg_client_feature *));
    if (!features)
        return false;
    chunk->chunk.features = chunk->features = features;
    chunk->feature_capacity = capacity;
    return true;
}

static void upsert(wg_mirror *mirror, mirrored_chunk *chunk, const wg_client_feature *feature)
{
    supersede(mirror, feature);
    mirrored_feature *copy = make_room(chunk) ? copy_feature(feature) : NULL;
    if (!copy || !wg_table_put(&mirror->features, wg_text_key(feature->id), copy)) {
        free(copy);
        mirror->failed = true;
        return;
    }
    copy->chunk = chunk;
    copy->index = chunk->chunk.feature_count++;
    chunk->features[copy->index] = &copy->feature;
}

static void free_chunk(mirrored_chunk *chunk)
{
    for (size_t i = 0; i < chunk->chunk.feature_count; i++)
        free((void *)chunk->features[i]);
    free(chunk->features);
    wg_arena_free(&chunk->arena);
    free(chunk);
}

/* Whether a callback needs to be told of each of the batch's rows. */
static bool is_followed(const wg_mirror *mirror, const wg_client_batch *batch)
{
    return mirror->options->on_feature || (mirror->options->on_light && strcmp(batch->kind, "light") == 0);
}

/* Others with its prefix stay: after a restart a rule may be in both portions of a chunk for a moment. */
static void unlist_batch(wg_mirror *mirror, const mirrored_batch *batch)
{
    uint64_t key = wg_text_key(batch->batch.prefix);
    mirrored_batch *first = wg_table_get(&mirror->batches, key);
    mirrored_batch **link = &first;
    while (*link && *link != batch)
        link = &(*link)->next;
    if (*link)
        *link = batch->next;
    /* Having removed an entry, the table has room for it again. */
    wg_table_remove(&mirror->batches, key);
    if (first)
        wg_table_put(&mirror->batches, key, first);
}

/* Reports that each feature still in the chunk has left, and frees the chunk. */
static void retire(wg_mirror *mirror, mirrored_chunk *chunk)
{
    if (!chunk)
        return;
    while (chunk->chunk.feature_count > 0)
        leave(mirror,
              (location){.feature = (mirrored_feature *)chunk->features[chunk->chunk.feature_count - 1]});
    for (size_t i = 0; i < chunk->chunk.batch_count; i++) {
        mirrored_batch *batch = (mirrored_batch *)chunk->chunk.batches[i];
        while (is_followed(mirror, &batch->batch) && batch->batch.count > 0)
            leave(mirror, (location){.batch = batch, .row = batch->batch.count - 1});
        unlist_batch(mirror, batch);
    }
    free_chunk(chunk);
}

static void adopt_batches(wg_mirror *mirror, mirrored_chunk *chunk, const wg_client_chunk *from)
{
    const wg_client_batch **list = (const wg_client_batch **)from->batches;
    mirrored_batch *batches = WG_ARRAY(&chunk->arena, mirrored_batch, from->batch_count);
    mirror->failed |= !batches;
    for (size_t i = 0; batches && i < from->batch_count; i++) {
        uint64_t key = wg_text_key(list[i]->prefix);
        batches[i] = (mirrored_batch){*list[i], chunk, wg_table_get(&mirror->batches, key)};
        mirror->failed |= !wg_table_put(&mirror->batches, key, &batches[i]);
        list[i] = &batches[i].batch;
        chunk->chunk.batch_count++;
    }
}

void wg_mirror_put(wg_mirror *mirror, wg_portion portion, const wg_client_chunk *chunk, wg_arena *arena)
{
    uint64_t key = wg_pair(chunk->cx, chunk->cz);
    mirrored_chunk *old = wg_table_get(&mirror->chunks[portion], key);
    mirrored_chunk *held = malloc(sizeof *held);
    if (!held || !wg_table_put(&mirror->chunks[portion], key, held)) {
        free(held);
        mirror->failed = true;
        return;
    }
    *held = (mirrored_chunk){.chunk = *chunk, .arena = *arena};
    *arena = (wg_arena){0};
    held->chunk.batch_count = held->chunk.feature_count = 0;

    for (size_t i = 0; i < chunk->batch_count; i++) {
        for (size_t row = 0; is_followed(mirror, chunk->batches[i]) && row < chunk->batches[i]->count;
             row++) {
            char id[ID_SIZE];
            wg_client_feature feature = row_feature(chunk, chunk->batches[i], row, id);
            supersede(mirror, &feature);
        }
    }
    for (size_t i = 0; i < chunk->feature_count; i++)
        upsert(mirror, held, chunk->features[i]);
    retire(mirror, old);
    adopt_batches(mirror, held, chunk);
}

void wg_mirror_drop(wg_mirror *mirror, wg_portion portion, int32_t cx, int32_t cz)
{
    mirrored_chunk *chunk = wg_table_get(&mirror->chunks[portion], wg_pair(cx, cz));
    wg_table_remove(&mirror->chunks[portion], wg_pair(cx, cz));
    retire(mirror, chunk);
}

/* Where the ground keeps a sample, which may be one of its apron; NULL if it does not. */
static const float *sample_in(const wg_client_ground *ground, int64_t column, int64_t row)
{
    int64_t side = (int64_t)ground->columns;
    bool in_columns = column >= 0 && column < side, in_rows = row >= 0 && row < side;
    if (in_columns && in_rows)
        return ground->heights ? ground->heights + row * side + column : NULL;
    if (!ground->apron || in_columns == in_rows)
        return NULL;
    return ground->apron + (in_columns ? (row < 0 ? 0 : side) + column : (column < 0 ? 2 : 3) * side + row);
}

static void lift_rows(wg_mirror *mirror, const wg_client_lifted_rows *rows)
{
    for (mirrored_batch *batch = wg_table_get(&mirror->batches, wg_text_key(rows->prefix)); batch;
         batch = batch->next) {
        const wg_client_batch *own = &batch->batch;
        /* They come in the order of the batch, so the search goes on where it ended. */
        for (size_t i = 0, row = 0; i < rows->count && own->count > 0; i++) {
            for (size_t tries = 0; tries < own->count && own->keys[row] != rows->keys[i]; tries++)
                row = (row + 1) % own->count;
            if (own->keys[row] != rows->keys[i])
                continue;
            char id[ID_SIZE];
            ((float *)own->positions)[3 * row + 1] = rows->ys[i];
            if (!mirror->options->on_feature)
                continue;
            wg_client_feature feature = row_feature(&batch->chunk->chunk, own, row, id);
            report(mirror, WG_FEATURE_CHANGED, &feature);
        }
    }
}

/* The columns are the mirror's own, whatever their type says. */
static void patch_ground(wg_mirror *mirror, const mirrored_chunk *chunk, const wg_client_ground_patch *patch)
{
    for (size_t i = 0; i < patch->columns * patch->rows; i++) {
        const float *sample =
            sample_in(chunk->chunk.ground, patch->first_column + (int64_t)(i % patch->columns),
                      patch->first_row + (int64_t)(i / patch->columns));
        if (sample)
            *(float *)sample = patch->heights[i];
    }
    for (size_t i = 0; i < patch->lifted_count; i++)
        lift_rows(mirror, patch->lifted[i]);
}

/* Upserts go first here: each takes its feature from wherever it was, so that a move is one change. A remove
 * of one that has this rev by then was the first half of a move. */
void wg_mirror_apply(wg_mirror *mirror, const wg_client_delta *delta)
{
    for (int removing = 0; removing < 2; removing++) {
        for (size_t i = 0; i < delta->chunk_count; i++) {
            const wg_client_delta_chunk *part = delta->chunks[i];
            mirrored_chunk *chunk =
                wg_table_get(&mirror->chunks[WG_MAIN_PORTION], wg_pair(part->cx, part->cz));
            mirrored_chunk *near_part =
                wg_table_get(&mirror->chunks[WG_NEAR_PORTION], wg_pair(part->cx, part->cz));
            if (!chunk)
                continue;
            chunk->chunk.rev = delta->rev;
            if (near_part)
                near_part->chunk.rev = delta->rev;
            if (!removing && part->ground)
                patch_ground(mirror, chunk, part->ground);
            for (size_t j = 0; !removing && j < part->upsert_count; j++)
                upsert(mirror, chunk, part->upserts[j]);
            for (size_t j = 0; removing && j < part->remove_count; j++) {
                location at = locate(mirror, part->removes[j]);
                if (!at.feature || at.feature->feature.rev != delta->rev)
                    leave(mirror, at);
            }
        }
    }
}

const wg_client_chunk *wg_mirror_get(const wg_mirror *mirror, wg_portion portion, int32_t cx, int32_t cz)
{
    return wg_table_get(&mirror->chunks[portion], wg_pair(cx, cz));
}

void wg_mirror_free(wg_mirror *mirror)
{
    for (size_t portion = 0; portion < WG_PORTION_COUNT; portion++) {
        size_t cursor = 0;
        for (mirrored_chunk *chunk; (chunk = wg_table_next(&mirror->chunks[portion], &cursor));)
            free_chunk(chunk);
        wg_table_free(&mirror->chunks[portion]);
    }
    wg_table_free(&mirror->batches);
    wg_table_free(&mirror->features);
}
