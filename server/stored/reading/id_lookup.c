#include "server/stored/reading/id_lookup.h"

#include "storage/earthworks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct expected_feature {
    const char *id;
    wg_chunk_coord home;
    wg_feature feature; /* its id is NULL if the slot is empty */
} expected_feature;

void wg_id_lookup_free(wg_id_lookup *lookup)
{
    wg_table_free(&lookup->generated);
    wg_arena_free(&lookup->arena);
}

/* Whether the registry has all of the chunk's features that can be stored. */
static bool is_wholly_stored(wg_workspace *workspace, wg_chunk_coord at, wg_error *error)
{
    wg_chunk chunk;
    return wg_workspace_load(workspace, at, 0, &chunk, error) == WG_OK &&
           !wg_chunk_needs_storing(workspace->setup->world, &chunk);
}

static bool parse_id(const wg_id_lookup *lookup, const char *id, wg_slot_id *slot)
{
    wg_disc chunks = wg_player_area_chunks(&lookup->area, lookup->workspace->setup->world->chunk_size);
    wg_disc owners = wg_disc_of_owners(&chunks);
    return wg_id_parse(id, slot) && wg_chunk_in_world(slot->home, chunks.chunk_size) &&
           (!lookup->area.bounded || wg_disc_holds(&owners, slot->home));
}

/* Copies a feature from a chunk to `arena`. */
static bool take_feature(const wg_id_lookup *lookup, const wg_chunk *chunk, const wg_slot_id *slot,
                         wg_arena *arena, wg_feature *feature, wg_error *error)
{
    char id[WG_ID_SIZE];
    if (!wg_chunk_find(chunk, lookup->workspace->setup->world->chunk_size, slot, id, feature))
        return false;
    if (!wg_feature_keep(feature, arena))
        wg_fail_memory(error);
    return error->status == WG_OK;
}

/* All of `features` have the same home. */
static void generate_expected(wg_id_lookup *lookup, expected_feature *features, size_t count, wg_error *error)
{
    wg_chunk chunk;
    if (is_wholly_stored(lookup->workspace, features->home, error) ||
        wg_workspace_load(lookup->workspace, features->home, WG_MAKE_STORED, &chunk, error) != WG_OK)
        return;
    for (expected_feature *each = features; each < features + count; each++) {
        wg_slot_id slot;
        wg_id_parse(each->id, &slot);
        take_feature(lookup, &chunk, &slot, &lookup->arena, &each->feature, error);
        /* The caller's ids may not last as long as the lookup. */
        each->id = wg_arena_string(&lookup->arena, each->id);
        if (!each->id || !wg_table_put(&lookup->generated, wg_hash_text(0, each->id), each))
            wg_fail_memory(error);
    }
}

static int compare_homes(const void *left, const void *right)
{
    uint64_t a = wg_chunk_key(((const expected_feature *)left)->home);
    uint64_t b = wg_chunk_key(((const expected_feature *)right)->home);
    return (a > b) - (a < b);
}

wg_status wg_id_lookup_expect(wg_id_lookup *lookup, const char *const *ids, size_t count, wg_error *error)
{
    if (count < 2 || error->status != WG_OK)
        return error->status;
    expected_feature *features = WG_ARRAY(&lookup->arena, expected_feature, count);
    if (!features)
        return wg_fail_memory(error);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        wg_slot_id slot;
        if (ids[i] && parse_id(lookup, ids[i], &slot))
            features[kept++] = (expected_feature){.id = ids[i], .home = slot.home};
    }
    qsort(features, kept, sizeof *features, compare_homes);
    for (size_t first = 0, end = 0; first < kept; first = end) {
        while (end < kept && wg_chunk_same(features[end].home, features[first].home))
            end++;
        generate_expected(lookup, features + first, end - first, error);
    }
    return error->status;
}

/* The feature as it is generated, whatever edits have done to it. */
static bool find_generated(wg_id_lookup *lookup, const char *id, wg_arena *arena, wg_edited *found,
                           wg_error *error)
{
    wg_workspace *workspace = lookup->workspace;
    wg_slot_id slot;
    if (!parse_id(lookup, id, &slot))
        return false;
    *found = (wg_edited){.chunk = slot.home};

    const expected_feature *expected = wg_table_get(&lookup->generated, wg_hash_text(0, id));
    if (expected && strcmp(expected->id, id) == 0) {
        found->feature = expected->feature;
        if (!wg_feature_keep(&found->feature, arena))
            wg_fail_memory(error);
        return found->feature.id && error->status == WG_OK;
    }
    wg_chunk chunk;
    if (is_wholly_stored(workspace, slot.home, error))
        wg_registry_get_slot(workspace->registry, &slot, &workspace->arena, &chunk, error);
    else
        wg_workspace_load(workspace, slot.home, WG_MAKE_STORED, &chunk, error);
    return error->status == WG_OK && take_feature(lookup, &chunk, &slot, arena, &found->feature, error);
}

bool wg_id_lookup_is_kept_out(wg_id_lookup *lookup, const wg_edited *edited, wg_error *error)
{
    const wg_feature *feature = &edited->feature;
    wg_workspace *workspace = lookup->workspace;
    wg_outlines clearings = {0};
    wg_arena_reset(&workspace->arena);
    if (workspace->registry && !wg_is_piece(feature->kind) && wg_id_parse(feature->id, &(wg_slot_id){0}))
        wg_registry_clearings_near(workspace->registry, edited->chunk, &workspace->arena, &clearings, error);
    for (size_t i = 0; i < clearings.count; i++)
        if (wg_outline_holds(&clearings.items[i], feature->position[0], feature->position[2]))
            return true;
    return false;
}

/* A feature that was removed where it was generated stands nowhere, so it follows the generator: when it is
 * restored, it is on today's ground. If its slot has become empty, it is as it was when it was removed. */
static void follow_generator(wg_id_lookup *lookup, wg_arena *arena, wg_edited *edited, wg_error *error)
{
    wg_edited today;
    if (!find_generated(lookup, edited->feature.id, arena, &today, error))
        return;
    today.feature.state = edited->feature.state;
    today.feature.private_state = edited->feature.private_state;
    today.feature.rev = edited->feature.rev;
    edited->feature = today.feature;
}

static wg_status refuse(const wg_id_lookup *lookup, const char *id, wg_error *error)
{
    wg_slot_id slot;
    const wg_placer *placer = NULL;
    if (wg_id_parse(id, &slot)) {
        slot.source[strcspn(slot.source, (char[]){'@', WG_SERIES_MARK, '\0'})] = '\0';
        placer = WG_FIND(lookup->workspace->setup->world->placers, slot.source);
    }
    if (placer && !wg_placer_persists(placer))
        return wg_fail(error, WG_NOT_FOUND, "\"%s\" is not stored: its rule is decoration (persist: false)",
                       id);
    return wg_fail(error, WG_NOT_FOUND, "no feature has the id \"%s\"", id);
}

wg_status wg_id_lookup_find(wg_id_lookup *lookup, const char *id, wg_arena *arena, wg_edited *found,
                            wg_error *error)
{
    wg_registry *registry = lookup->workspace->registry;
    wg_edited_list edited = {0};
    if (registry && wg_registry_get_edited(registry, id, arena, &edited, error) != WG_OK)
        return error->status;
    if (edited.count == 0)
        return find_generated(lookup, id, arena, found, error) &&
                       !wg_is_beyond_edge(found->feature.position[0], found->feature.position[2]) &&
                       !wg_id_lookup_is_kept_out(lookup, found, error)
                   ? error->status
                   : refuse(lookup, id, error);
    *found = edited.items[0];
    if (found->removed && found->follows_generator)
        follow_generator(lookup, arena, found, error);
    return error->status;
}

wg_status wg_check_id_in_area(const wg_player_area *area, double chunk_size, const char *id,
                              const wg_feature *found, wg_error *error)
{
    if (!area->bounded || (error->status != WG_OK && error->status != WG_NOT_FOUND))
        return error->status;
    wg_slot_id slot;
    if (found ? wg_player_area_holds_point(area, found->position[0], found->position[2])
              : wg_id_parse(id, &slot) && wg_player_area_holds_chunk(area, slot.home, chunk_size))
        return error->status;
    char quoted[WG_ID_SIZE + 3];
    snprintf(quoted, sizeof quoted, "\"%s\"", id);
    error->status = WG_OK;
    return wg_player_area_refuse(area, quoted, error);
}

bool wg_id_lookup_lies_as_generated(wg_id_lookup *lookup, const wg_feature *feature, wg_error *error)
{
    wg_edited generated;
    if (error->status != WG_OK || !find_generated(lookup, feature->id, &lookup->arena, &generated, error))
        return false;
    const wg_feature *other = &generated.feature;
    bool same = feature->scale == other->scale && strcmp(feature->asset, other->asset) == 0;
    for (size_t i = 0; i < 4; i++)
        same &=
            feature->rotation[i] == other->rotation[i] && feature->position[i % 3] == other->position[i % 3];
    return same;
}
