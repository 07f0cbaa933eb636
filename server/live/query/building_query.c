/* `building`: a whole layout, as it was generated. */
#include "server/live/query/queries.h"

#include "proto/encoding/pack.h"
#include "server/gen/ground/sites.h"
#include "server/gen/structures/building.h"
#include "server/gen/structures/pieces.h"
#include "server/live/query/room_query.h"
#include "server/stored/reading/id_lookup.h"

#include <stdio.h>
#include <string.h>

typedef struct building_request {
    wg_request request;
    wg_building_query query;
    double chunk_size;
    wg_buffer pieces;
    size_t piece_count;
    bool has_id; /* the piece that was asked about is among them */
    bool is_cut; /* some lie beyond the area's chunks, and are left out */
} building_request;

static void add_piece(void *context, const wg_piece *piece)
{
    building_request *self = context;
    wg_chunk_coord home;
    wg_placement row = wg_piece_row(piece, self->chunk_size, &home);
    wg_batch batch = {.type = {piece->kit->name, piece->kit->name, piece->asset, piece->kind}};
    char id[WG_ID_SIZE];
    wg_feature feature = wg_batch_feature(&batch, &row, home, self->chunk_size, id);
    const wg_player_area *area = &self->request.area;
    if (!self->query.id) {
        /* A building that stands nowhere must not borrow the ids of real pieces. */
        snprintf(id, sizeof id, "%s/%zu", piece->kit->name, self->piece_count);
    } else if (!wg_player_area_holds_chunk(area, home, self->chunk_size)) {
        self->is_cut = true;
        return;
    } else if (strcmp(id, self->query.id) == 0) {
        self->has_id = true;
        wg_check_id_in_area(area, self->chunk_size, id, &feature, &self->request.job.error);
    }
    wg_pack_feature(&self->pieces, &feature, WG_FOR_VIEWERS);
    self->piece_count++;
}

static void pack_rooms(wg_buffer *out, const wg_plan *plan, bool placed, wg_workspace *workspace)
{
    wg_room_list rooms = wg_plan_rooms(plan, placed ? &workspace->generator : NULL, &workspace->arena);
    wg_pack_array(out, rooms.count);
    for (size_t i = 0; i < rooms.count; i++)
        wg_pack_room(out, &rooms.items[i], placed, &workspace->arena);
}

static void pack_facade(wg_buffer *out, const wg_plan *plan, const wg_facade *facade, int storey)
{
    const wg_kit *kit = plan->kits[0];
    wg_vec3 middle = {(facade->column + 0.5) * kit->module, storey * kit->storey_height,
                      (facade->row + 0.5) * kit->module};
    wg_vec3 to_corner = wg_turned((wg_vec3){-kit->module / 2, 0, kit->module / 2}, facade->heading);
    wg_pack_map(out, 4);
    wg_pack_int(wg_pack_key(out, "storey"), storey);
    wg_pack_vec3(wg_pack_key(out, "start"), wg_plan_to_world(plan, wg_vec3_add(middle, to_corner)));
    wg_pack_vec3(wg_pack_key(out, "normal"),
                 wg_plan_turn(plan, wg_turned((wg_vec3){0, 0, 1}, facade->heading)));
    wg_pack_array(wg_pack_key(out, "slots"), (size_t)facade->length);
    for (int i = 0; i < facade->length; i++)
        wg_pack_text(out, wg_kind_names[facade->slots[storey * facade->length + i]]);
}

static void pack_building(building_request *self, const wg_building *building, wg_workspace *workspace)
{
    const wg_plan *plan = &building->plan;
    wg_buffer *out = &self->request.result;
    wg_plan_pieces(plan, add_piece, self);
    wg_pack_map(out, 7);
    wg_pack_text(wg_pack_key(out, "style"), building->kit->name);
    wg_pack_int(wg_pack_key(out, "width"), plan->columns);
    wg_pack_int(wg_pack_key(out, "depth"), plan->rows);
    wg_pack_int(wg_pack_key(out, "storeys"), plan->storeys);
    wg_pack_array(wg_pack_key(out, "pieces"), self->piece_count);
    wg_buffer_join(out, &self->pieces);
    wg_buffer_free(&self->pieces);
    if (self->is_cut) {
        wg_pack_array(wg_pack_key(out, "rooms"), 0);
        wg_pack_array(wg_pack_key(out, "facades"), 0);
        return;
    }
    pack_rooms(wg_pack_key(out, "rooms"), plan, self->query.id != NULL, workspace);
    wg_pack_array(wg_pack_key(out, "facades"), building->facade_count * (size_t)plan->storeys);
    for (int storey = 0; storey < plan->storeys; storey++)
        for (size_t i = 0; i < building->facade_count; i++)
            pack_facade(out, plan, &building->facades[i], storey);
}

static const wg_building *find_placed(building_request *self, wg_workspace *workspace)
{
    const wg_world *world = workspace->setup->world;
    if (wg_check_id_in_area(&self->request.area, world->chunk_size, self->query.id, NULL,
                            &self->request.job.error) != WG_OK)
        return NULL;
    wg_slot_id slot;
    const wg_placer *placer =
        wg_id_parse(self->query.id, &slot) && wg_chunk_in_world(slot.home, world->chunk_size)
            ? WG_FIND(world->placers, slot.source)
            : NULL;
    if (placer && placer->rooms)
        wg_fail(&self->request.job.error, WG_INVALID,
                "\"%s\" is part of endless rooms, which have no whole layout", self->query.id);
    if (!placer || !placer->style)
        return NULL;
    double x, z;
    wg_site site;
    wg_piece_locate(&placer->style->kit, world->chunk_size, slot.home, slot.key, &x, &z);
    return wg_site_at(&workspace->generator, placer->style, x, z, &site)
               ? wg_building_on_site(&site, &workspace->arena)
               : NULL;
}

static const wg_building *lay_out(const wg_building_query *query, wg_workspace *workspace, wg_error *error)
{
    const wg_style *style = WG_FIND(workspace->setup->world->buildings, query->style);
    if (!style) {
        wg_fail(error, WG_NOT_FOUND, "no style of building is named \"%s\"", query->style);
        return NULL;
    }
    wg_building_spec spec = wg_building_spec_of(style, wg_hash_text(style->kit.seed, query->seed));
    spec.width = query->width ? query->width : spec.width;
    spec.depth = query->depth ? query->depth : spec.depth;
    spec.storeys = query->storeys ? query->storeys : spec.storeys;
    int least = wg_style_least_side(style, spec.storeys);
    if (spec.width < least || spec.depth < least)
        wg_fail(error, WG_INVALID, "%d by %d is too small: this style needs a width and depth of %d or more",
                spec.width, spec.depth, least);
    if (wg_style_door_slots(style, spec.width, spec.depth, spec.storeys) < style->doors.max)
        wg_fail(error, WG_INVALID, "%d by %d is too small for this style's %.0f doors", spec.width,
                spec.depth, style->doors.max);
    /* Most squares have a floor piece, so a building that is too large can be refused before any work is
     * done. */
    wg_check_limit("width x depth x storeys", spec.width * spec.depth * spec.storeys,
                   workspace->setup->limits.building_pieces, error);
    return error->status == WG_OK ? wg_building_lay_out(&spec, &workspace->arena) : NULL;
}

static void run(wg_job *job, wg_workspace *workspace)
{
    building_request *self = (building_request *)job;
    self->chunk_size = workspace->setup->world->chunk_size;
    wg_arena_reset(&workspace->arena);
    const wg_building *building =
        self->query.id ? find_placed(self, workspace) : lay_out(&self->query, workspace, &job->error);
    if (building)
        pack_building(self, building, workspace);
    if (workspace->arena.failed)
        wg_fail_memory(&job->error);
    if (self->query.id && !self->has_id)
        wg_fail(&job->error, WG_NOT_FOUND, "no building has a piece with the id \"%s\"", self->query.id);
    wg_check_limit("the count of pieces", (double)self->piece_count, workspace->setup->limits.building_pieces,
                   &job->error);
}

void wg_query_building(wg_query_queue *queue, wg_incoming call, const wg_building_query *query)
{
    building_request *self = wg_query_queue_add(queue, call, sizeof *self, 64 << 10, run);
    if (self)
        self->query = *query;
}
