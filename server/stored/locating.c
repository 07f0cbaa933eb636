#include "server/stored/locating.h"

#include "proto/encoding/json.h"
#include "server/gen/structures/building.h"
#include "server/gen/structures/pieces.h"
#include "server/stored/reading/region_work.h"

/* Any piece's id stands for its building. This takes the one nearest the middle, which a token's area holds
 * if it holds any. */
typedef struct piece_choice {
    wg_vec3 middle;
    double distance2;
    wg_piece piece;
} piece_choice;

static void consider_piece(void *context, const wg_piece *piece)
{
    piece_choice *choice = context;
    wg_vec3 offset = wg_vec3_sub(piece->position, choice->middle);
    if (wg_vec3_dot(offset, offset) < choice->distance2) {
        choice->distance2 = wg_vec3_dot(offset, offset);
        choice->piece = *piece;
    }
}

static json_t *id_of_building(const wg_located *found, double chunk_size)
{
    wg_arena arena = {0};
    json_t *id = NULL;
    piece_choice choice = {.middle = found->position, .distance2 = INFINITY};
    const wg_building *building = wg_building_on_site(found->site, &arena);
    if (building)
        wg_plan_pieces(&building->plan, consider_piece, &choice);
    if (choice.piece.kit) {
        wg_chunk_coord home;
        wg_placement row = wg_piece_row(&choice.piece, chunk_size, &home);
        wg_batch batch = {.type = {found->name, found->name, choice.piece.asset, choice.piece.kind}};
        char text[WG_ID_SIZE];
        id = json_string(wg_batch_feature(&batch, &row, home, chunk_size, text).id);
    }
    wg_arena_free(&arena);
    return id;
}

static json_t *describe(const wg_located *found, wg_sought sought, double chunk_size)
{
    const wg_vec3 *at = &found->position;
    json_t *json = json_pack("{ss s[fff] sf}", "name", found->name, "position", at->x, at->y, at->z,
                             "distance", found->distance);
    if (sought == WG_SEEK_BIOME)
        return json;
    json = wg_json_with(json, "radius", json_real(found->radius));
    json = wg_json_with(json, "direction", json_pack("[ff]", found->direction[0], found->direction[1]));
    return found->site ? wg_json_with(json, "id", id_of_building(found, chunk_size)) : json;
}

json_t *wg_workspace_locate(wg_workspace *workspace, const wg_locate_query *query, wg_error *error)
{
    const wg_setup *setup = workspace->setup;
    wg_region_budget budget = {wg_region_work_side(setup->world), setup->limits.query_regions};
    wg_findings findings;
    wg_arena_reset(&workspace->arena);
    if (wg_check_limit("count", (double)query->count, setup->limits.locate_count, error) != WG_OK ||
        wg_locate(&workspace->generator, query, budget, &findings, error) != WG_OK)
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < findings.count; i++)
        list =
            wg_json_with(list, NULL, describe(&findings.items[i], query->sought, setup->world->chunk_size));
    json_t *result = json_pack("{so sf}", "found", list, "searched", findings.searched);
    if (!result)
        wg_fail_memory(error);
    return result;
}
