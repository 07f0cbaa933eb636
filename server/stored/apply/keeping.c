#include "server/stored/apply/keeping.h"

#include "server/gen/structures/bridges.h"
#include "server/stored/origin/stored_definition.h"

#include <assert.h>
#include <string.h>

/* A chunk that is kept or eased, or was. */
typedef struct entry {
    bool is_players; /* so the buildings and bridges that touch it are kept too */
    bool is_kept;
    wg_holds holds; /* on its ground; none unless that changes */
} entry;

static entry *find(const wg_keeping *self, wg_chunk_coord at)
{
    return wg_table_get(&self->chunks, wg_chunk_key(at));
}

/* NULL after a failure. */
static entry *enter(wg_keeping *self, wg_chunk_coord at, wg_error *error)
{
    entry *chunk = find(self, at);
    if (!chunk && (!(chunk = WG_ZEROED(&self->arena, entry, 1)) ||
                   !wg_table_put(&self->chunks, wg_chunk_key(at), chunk)))
        wg_fail_memory(error);
    return error->status == WG_OK ? chunk : NULL;
}

bool wg_keeping_keeps(const wg_keeping *keeping, wg_chunk_coord at)
{
    const entry *chunk = find(keeping, at);
    return chunk && chunk->is_kept;
}

static wg_easing easing_of(wg_keeping *self)
{
    return (wg_easing){&self->old, self->world};
}

/* ---- The offsets of the next edition ---- */

static bool next_offsets_covers(const wg_next_offsets *next_offsets, wg_chunk_coord at)
{
    return find(WG_OWNER(next_offsets, wg_keeping, next_offsets), at) != NULL;
}

static void add_steps(wg_offsets *sum, const wg_offsets *part, int sign)
{
    for (int32_t i = 0; part->steps && i < sum->side * sum->side; i++)
        sum->steps[i] = (int32_t)((uint32_t)sum->steps[i] + (uint32_t)sign * (uint32_t)part->steps[i]);
}

/* The players' part stays, and the kept part is replaced. */
static void next_offsets_amend(wg_next_offsets *next_offsets, wg_offsets *offsets, wg_error *error)
{
    wg_keeping *self = WG_OWNER(next_offsets, wg_keeping, next_offsets);
    wg_arena_reset(&self->old.arena);
    wg_offsets part = {offsets->at, offsets->side,
                       WG_ARRAY(&self->old.arena, int32_t, (size_t)offsets->side * (size_t)offsets->side)};
    if (!part.steps)
        wg_fail_memory(error);
    else if (wg_registry_get_kept_offsets(self->old.registry, &part, error) == WG_OK)
        add_steps(offsets, &part, -1);
    const entry *chunk = find(self, offsets->at);
    if (chunk->holds.count == 0)
        return;
    wg_easing easing = easing_of(self);
    part = wg_eased_offsets(&easing, offsets->at, &chunk->holds, error);
    add_steps(offsets, &part, 1);
}

/* ---- Growing ---- */

/* The buildings of a world whose margins meet a chunk. They go to `arena`. */
static wg_sites sites_on(const wg_keeping *self, const wg_world *world, wg_chunk_coord at, wg_arena *arena,
                         wg_error *error)
{
    wg_rect square = wg_rect_grown(wg_square_of_chunk(world, at), 0.01);
    wg_sites sites = wg_sites_near(&(wg_generator){world, self->old_setup.kernels, arena}, &square);
    if (arena->failed)
        wg_fail_memory(error);
    return sites;
}

static wg_chunk_block chunks_of_building(const wg_world *world, const wg_site *site)
{
    wg_rect yard = wg_site_yard(site, world->sample_size);
    return wg_chunks_under(world, &yard);
}

static bool is_kept_whole(const wg_keeping *self, const wg_site *site)
{
    wg_chunk_block block = chunks_of_building(self->world, site);
    for (wg_chunk_coord at = block.first; at.z <= block.last.z; at.z++)
        for (at.x = block.first.x; at.x <= block.last.x; at.x++)
            if (!wg_keeping_keeps(self, at))
                return false;
    return true;
}

/* A new building that goes takes its levelled ground along, and so changes what rules choose around it. */
static void forbid_building(wg_keeping *self, wg_chunk_coord at, wg_error *error)
{
    const wg_world *world = self->world;
    wg_arena_reset(&self->old.arena);
    wg_sites sites = sites_on(self, world, at, &self->old.arena, error);
    for (const wg_site *site = sites.items; site < sites.items + sites.count; site++) {
        wg_rect felt =
            wg_rect_grown(site->footprint, site->spec.style->margin + world->reach + 2 * world->cell_size);
        wg_worklist_add_features_on(self->worklist, wg_chunks_under(world, &felt), error);
    }
    if (!wg_table_put(world->no_building, wg_chunk_key(at), world->no_building))
        wg_fail_memory(error);
}

static void add_hold(wg_keeping *self, const wg_hold *hold, wg_chunk_coord at, bool is_own, wg_error *error)
{
    entry *chunk = enter(self, at, error);
    /* No hold is stronger than its own. */
    if (!chunk || (chunk->is_kept && !is_own))
        return;
    bool is_new = chunk->holds.count == 0;
    if (is_own)
        chunk->holds = (wg_holds){0};
    const wg_hold **items =
        wg_arena_grow(&self->arena, chunk->holds.items, chunk->holds.count, sizeof(const wg_hold *));
    if (!items) {
        wg_fail_memory(error);
        return;
    }
    items[chunk->holds.count++] = hold;
    chunk->holds.items = items;
    self->report->chunks_eased += is_new;
    self->report->chunks_eased -= is_own;
    if (is_new)
        forbid_building(self, at, error);
    wg_worklist_add(self->worklist, (wg_chunk_block){at, at}, WG_OUTDATED_GROUND, error);
}

static void hold_ground(wg_keeping *self, wg_chunk_coord kept, wg_error *error)
{
    wg_easing easing = easing_of(self);
    wg_hold made = wg_hold_of_chunk(&easing, kept, error);
    const wg_hold *hold = wg_arena_copy(&self->arena, &made, 1, sizeof made);
    if (!hold) {
        wg_fail_memory(error);
        return;
    }
    wg_rect reach = wg_rect_grown(hold->level, hold->distance);
    wg_chunk_block block =
        self->world->terrain.exists ? wg_chunks_under(self->world, &reach) : (wg_chunk_block){kept, kept};
    for (wg_chunk_coord at = block.first; at.z <= block.last.z; at.z++) {
        for (at.x = block.first.x; at.x <= block.last.x && error->status == WG_OK; at.x++) {
            wg_rect square = wg_square_of_chunk(self->world, at);
            if (wg_hold_reaches(hold, &square))
                add_hold(self, hold, at, wg_chunk_same(at, kept), error);
        }
    }
    wg_worklist_add_features_on(self->worklist, block, error);
}

static wg_status check_grids(const wg_keeping *self, wg_error *error)
{
    const wg_world *old = self->old_setup.world, *world = self->world;
    const char *change = old->chunk_size != world->chunk_size           ? "chunk_size changes"
                         : old->terrain.exists != world->terrain.exists ? "terrain is added or removed"
                         : old->terrain.exists && old->sample_size != world->sample_size
                             ? "sample_size changes"
                             : NULL;
    return change ? wg_fail(error, WG_CONFLICT, "edited chunks cannot keep their ground when %s", change)
                  : error->status;
}

static void keep(wg_keeping *self, wg_chunk_coord at, wg_error *error)
{
    entry *chunk = check_grids(self, error) == WG_OK ? enter(self, at, error) : NULL;
    if (!chunk || chunk->is_kept)
        return;
    chunk->is_kept = true;
    self->report->chunks_kept++;
    wg_worklist_add(self->worklist, (wg_chunk_block){at, at}, WG_OUTDATED_FEATURES, error);
    if (!self->ground_changed)
        return;
    hold_ground(self, at, error);
    /* A building that was left out of other kept chunks may now be whole. */
    wg_arena_reset(&self->old.arena);
    wg_sites sites = sites_on(self, self->old_setup.world, at, &self->old.arena, error);
    for (size_t i = 0; i < sites.count; i++)
        if (is_kept_whole(self, &sites.items[i]))
            wg_worklist_add(self->worklist, chunks_of_building(self->world, &sites.items[i]),
                            WG_OUTDATED_FEATURES | WG_OUTDATED_GROUND, error);
}

static void keep_if_holding(wg_keeping *self, wg_chunk_block block, wg_chunk_coord at, wg_error *error)
{
    for (wg_chunk_coord part = block.first; wg_chunk_block_holds(block, at) && part.z <= block.last.z;
         part.z++)
        for (part.x = block.first.x; part.x <= block.last.x; part.x++)
            keep(self, part, error);
}

static void keep_bridges(wg_keeping *self, wg_chunk_coord at, wg_arena *arena, wg_error *error)
{
    const wg_world *old = self->old_setup.world;
    wg_rect square = wg_square_of_chunk(old, at);
    wg_plans bridges = wg_bridges_near(&(wg_generator){old, self->old_setup.kernels, arena}, &square);
    if (arena->failed)
        wg_fail_memory(error);
    for (size_t i = 0; i < bridges.count; i++) {
        wg_rect deck = wg_plan_bounds(bridges.items[i]);
        keep_if_holding(self, wg_chunks_under(old, &deck), at, error);
    }
}

bool wg_keeping_add(wg_keeping *keeping, wg_chunk_coord at, wg_error *error)
{
    entry *chunk = keeping->keeps_edited ? enter(keeping, at, error) : NULL;
    if (!chunk || chunk->is_players)
        return false;
    chunk->is_players = true;
    keep(keeping, at, error);
    wg_arena arena = {0};
    wg_sites sites = sites_on(keeping, keeping->old_setup.world, at, &arena, error);
    for (size_t i = 0; i < sites.count; i++)
        keep_if_holding(keeping, chunks_of_building(keeping->world, &sites.items[i]), at, error);
    keep_bridges(keeping, at, &arena, error);
    wg_arena_free(&arena);
    return true;
}

bool wg_keeping_inherit(wg_keeping *keeping, wg_error *error)
{
    if (keeping->inherited.count == 0)
        return false;
    keep(keeping, keeping->inherited.items[--keeping->inherited.count], error);
    return true;
}

/* ---- Preparing ---- */

/* Takes out its pieces, and what rules have put in it. */
static void drop_building(const wg_world *world, const wg_site *site, wg_chunk *chunk)
{
    wg_rect square = wg_square_of_chunk(world, chunk->at);
    for (wg_batch *batch = chunk->batches; batch < chunk->batches + chunk->batch_count; batch++) {
        const char *target = strchr(batch->type.source, '@');
        if (strcmp(target ? target + 1 : batch->type.source, site->spec.style->kit.name) != 0)
            continue;
        size_t left = 0;
        for (const wg_placement *row = batch->rows; row < batch->rows + batch->count; row++)
            if (!wg_site_yard_holds(site, world->sample_size,
                                    square.min_x + (double)row->position[0] / WG_POSITION_STEPS,
                                    square.min_z + (double)row->position[2] / WG_POSITION_STEPS))
                batch->rows[left++] = *row;
        batch->count = left;
    }
}

/* A chunk that is kept for one building may have a corner of another. To keep that one too could spread over
 * a whole town, so it goes. */
static void drop_parts_of_buildings(wg_keeping *self, wg_chunk *chunk, wg_error *error)
{
    wg_sites sites = sites_on(self, self->old_setup.world, chunk->at, &self->old.arena, error);
    for (size_t i = 0; i < sites.count; i++)
        if (!is_kept_whole(self, &sites.items[i]))
            drop_building(self->world, &sites.items[i], chunk);
}

wg_status wg_keeping_copy(wg_keeping *keeping, wg_chunk_coord at, wg_chunk *chunk, wg_error *error)
{
    wg_workspace *old = &keeping->old;
    const wg_world *old_world = keeping->old_setup.world;
    *chunk = (wg_chunk){.at = at};
    wg_arena_reset(&old->arena);
    if (wg_registry_get_chunk(old->registry, true, &old->arena, chunk, error) != WG_OK ||
        (old_world && wg_workspace_generate(old, WG_MAKE_STORED, &old->arena, chunk, error) != WG_OK))
        return error->status;
    if (keeping->ground_changed)
        drop_parts_of_buildings(keeping, chunk, error);
    for (size_t i = 0; i < chunk->batch_count; i++)
        chunk->batches[i].origin = WG_BATCH_NEW;
    /* The new rules count as having run, or they would add to it later. */
    const char *names =
        wg_rule_set_union(chunk->rules_run.names, keeping->world->stored_rules.names, &old->arena);
    if (names && old_world)
        names = wg_rule_set_union(names, old_world->stored_rules.names, &old->arena);
    chunk->rules_run = (wg_rule_set){names, WG_KEPT_DIGEST};
    return names ? error->status : wg_fail_memory(error);
}

/* Of the buildings that are kept now, and those that were before. */
static wg_outlines find_yards(wg_keeping *self, wg_chunk_coord at, wg_error *error)
{
    wg_arena *arena = &self->old.arena;
    wg_outlines yards;
    wg_registry_get_kept_yards(self->old.registry, at, arena, &yards, error);
    wg_sites sites = sites_on(self, self->old_setup.world, at, arena, error);
    for (const wg_site *site = sites.items; site < sites.items + sites.count && error->status == WG_OK;
         site++) {
        if (!wg_chunk_block_holds(chunks_of_building(self->world, site), at) || !is_kept_whole(self, site))
            continue;
        wg_rect yard = wg_site_yard(site, self->world->sample_size);
        if ((yards.items = wg_arena_grow(arena, yards.items, yards.count, sizeof *yards.items)))
            yards.items[yards.count++] = (wg_outline){yard.min_x, yard.min_z, yard.max_x, yard.max_z, 0};
        else
            wg_fail_memory(error);
    }
    return yards;
}

wg_status wg_keeping_prepare_ground(wg_keeping *keeping, wg_chunk_coord at, wg_error *error)
{
    const entry *chunk = find(keeping, at);
    assert(chunk && chunk->holds.count > 0);
    wg_easing easing = easing_of(keeping);
    wg_offsets offsets = wg_eased_offsets(&easing, at, &chunk->holds, error);
    wg_outlines yards = chunk->is_kept ? find_yards(keeping, at, error) : (wg_outlines){0};
    if (error->status != WG_OK)
        return error->status;
    return wg_registry_prepare_kept_ground(keeping->old.registry, &offsets, chunk->is_kept, &yards, error);
}

/* ---- Beginning and ending ---- */

typedef struct inheriting {
    wg_keeping *keeping;
    wg_error *error;
} inheriting;

static void note_earlier(void *context, wg_chunk_coord at, bool kept)
{
    wg_keeping *self = ((inheriting *)context)->keeping;
    wg_error *error = ((inheriting *)context)->error;
    entry *chunk = kept || self->ground_changed ? enter(self, at, error) : NULL;
    if (!chunk || !kept)
        return;
    if (!self->ground_changed) {
        chunk->is_kept = true;
        self->report->chunks_kept++;
    } else if (!self->keeps_edited) {
        self->report->chunks_released++;
    } else {
        /* The old definition knows nothing of the buildings that stand there, so all of them are kept again.
         */
        wg_chunk_coord *items =
            wg_arena_grow(&self->arena, self->inherited.items, self->inherited.count, sizeof at);
        if (!items) {
            wg_fail_memory(error);
            return;
        }
        items[self->inherited.count++] = at;
        self->inherited.items = items;
    }
}

void wg_keeping_begin(wg_keeping *keeping, wg_workspace *workspace, const wg_world *old, bool ground_changed,
                      wg_error *error)
{
    assert(old || !keeping->keeps_edited);
    keeping->ground_changed = ground_changed;
    keeping->world = workspace->setup->world;
    keeping->next_offsets = (wg_next_offsets){next_offsets_covers, next_offsets_amend};
    keeping->old_setup = *workspace->setup;
    keeping->old_setup.world = old;
    wg_workspace_set_setup(&keeping->old, &keeping->old_setup);
    if (ground_changed)
        wg_table_free(keeping->world->no_building);
    else
        wg_stored_definition_complete(keeping->world, workspace->registry, error);
    wg_registry_walk_kept_ground(workspace->registry, note_earlier, &(inheriting){keeping, error}, error);
}

void wg_keeping_enter(wg_keeping *keeping, wg_workspace *workspace)
{
    keeping->old.registry = workspace->registry;
    workspace->next_offsets = keeping->ground_changed ? &keeping->next_offsets : NULL;
}

void wg_keeping_leave(wg_keeping *keeping, wg_workspace *workspace)
{
    keeping->old.registry = NULL;
    workspace->next_offsets = NULL;
}

void wg_keeping_free(wg_keeping *keeping)
{
    assert(!keeping->old.registry);
    wg_workspace_close(&keeping->old);
    wg_table_free(&keeping->chunks);
    wg_arena_free(&keeping->arena);
}
