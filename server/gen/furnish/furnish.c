#include "server/gen/furnish/furnish.h"

#include "server/gen/furnish/rows.h"
#include "server/gen/scatter/candidates/grid_candidates.h"
#include "server/gen/scatter/candidates/search.h"
#include "server/gen/terrain/land.h"

#include <stdlib.h>

typedef struct furnished_room {
    const wg_room *room;
    wg_space *space; /* NULL until it is needed */
    int biome;       /* likewise -1 */
} furnished_room;

typedef struct wg_furnished_plan {
    const wg_plan *plan;
    WG_LIST(furnished_room) rooms; /* those that reach into the chunk */
    wg_rect bounds;                /* of them all, in the world */
    furnished_room **by_square;    /* storey by storey. NULL until it is needed */
} furnished_plan;

static const wg_generator *generator_of(const wg_furnisher *f)
{
    return f->work->around.generator;
}

static void add_plan(wg_furnisher *f, const wg_plan *plan)
{
    wg_arena *arena = generator_of(f)->arena;
    wg_room_list all = wg_plan_rooms(plan, generator_of(f), arena);
    furnished_plan *own = &f->plans.items[f->plans.count];
    *own = (furnished_plan){.plan = plan, .rooms.items = WG_ARRAY(arena, furnished_room, all.count)};
    wg_rect square =
        wg_rect_grown(f->work->square, -1e-6); /* a room that only touches it has nothing there */
    for (const wg_room *room = all.items; !arena->failed && room < all.items + all.count; room++) {
        if (!wg_rects_meet(&room->world_bounds, &square))
            continue;
        own->bounds =
            own->rooms.count > 0 ? wg_rect_union(&own->bounds, &room->world_bounds) : room->world_bounds;
        own->rooms.items[own->rooms.count++] = (furnished_room){room, NULL, -1};
    }
    f->plans.count += own->rooms.count > 0;
}

static void add_rules(wg_furnisher *f, const wg_rule *rules, size_t count)
{
    for (const wg_rule *rule = rules; rule < rules + count; rule++) {
        bool furnishes = false;
        for (size_t i = 0; i < rule->targets.count; i++)
            furnishes |= rule->targets.items[i].furnished;
        const wg_rule **items = furnishes ? wg_arena_grow(generator_of(f)->arena, f->rules.items,
                                                          f->rules.count, sizeof(const wg_rule *))
                                          : NULL;
        if (items) {
            f->rules.items = items;
            items[f->rules.count++] = rule;
        }
    }
}

static int compare_turns(const void *left, const void *right)
{
    size_t a = (*(const wg_rule *const *)left)->turn, b = (*(const wg_rule *const *)right)->turn;
    return (a > b) - (a < b);
}

static void begin(wg_furnisher *f)
{
    const wg_generator *generator = generator_of(f);
    f->begun = true;
    wg_plans plans = wg_surroundings_plans(&f->work->around, NULL, &f->work->square);
    f->plans.items = WG_ARRAY(generator->arena, furnished_plan, plans.count);
    for (size_t i = 0; f->plans.items && i < plans.count; i++)
        add_plan(f, plans.items[i]);
    if (!f->plans.items || f->plans.count == 0)
        return;

    wg_rect bounds = f->plans.items[0].bounds;
    for (size_t i = 1; i < f->plans.count; i++)
        bounds = wg_rect_union(&bounds, &f->plans.items[i].bounds);
    bounds = wg_rect_grown(bounds, 0.01);
    f->zones = wg_zones_find(generator, &bounds);
    add_rules(f, generator->world->features.items, generator->world->features.count);
    /* Far from its zone a rule places nothing, but its tries still count. */
    const wg_rule *traced = f->work->trace ? f->work->trace->rule : NULL;
    for (size_t i = 0; i < f->zones.zones.count; i++) {
        const wg_zone *zone = f->zones.zones.items[i].zone;
        add_rules(f, zone->rules.items, zone->rules.count);
        traced = traced && traced->zone == zone ? NULL : traced;
    }
    if (traced && traced->zone)
        add_rules(f, traced, 1);
    if (f->rules.count > 1)
        qsort(f->rules.items, f->rules.count, sizeof(const wg_rule *), compare_turns);
    double bulk = 0;
    for (size_t i = 0; i < f->rules.count; i++)
        bulk = wg_max(bulk, f->rules.items[i]->bulk);
    f->claims = wg_claims_in(generator, wg_rect_grown(bounds, bulk));
}

/* False if memory runs out. */
static bool enter(wg_arranger *a, furnished_room *room)
{
    wg_arena *arena = a->scatter.around->generator->arena;
    if (!room->space && (room->space = WG_ARRAY(arena, wg_space, 1)))
        wg_space_begin(room->space, room->room, arena);
    a->space = room->space;
    return !arena->failed;
}

/* The heaviest at its middle, as for the room's type. */
static uint8_t biome_of(furnished_room *room, const wg_generator *generator)
{
    const wg_rect *bounds = &room->room->world_bounds;
    double x = (bounds->min_x + bounds->max_x) / 2, z = (bounds->min_z + bounds->max_z) / 2;
    wg_ground land;
    if (room->biome < 0 && wg_land_sample(generator, &(wg_grid){&x, &z, 1, 1}, &land))
        room->biome = land.biome_ids[0];
    return (uint8_t)room->biome;
}

static void arrange_rooms(wg_arranger *a, const furnished_plan *plan)
{
    const wg_rule *rule = a->scatter.rule;
    bool anywhere = wg_biome_set_is_all(&rule->biomes);
    for (furnished_room *room = plan->rooms.items; room < plan->rooms.items + plan->rooms.count; room++)
        if (room->room->kit == rule->targets.items[a->target].kit && enter(a, room))
            wg_arrange_room(a, anywhere ? 0 : biome_of(room, a->scatter.around->generator));
}

static size_t square_index(const wg_plan *plan, int storey, int column, int row)
{
    return ((size_t)storey * (size_t)plan->rows + (size_t)row) * (size_t)plan->columns + (size_t)column;
}

static bool index_squares(furnished_plan *own, wg_arena *arena)
{
    const wg_plan *plan = own->plan;
    own->by_square = WG_ZEROED(arena, furnished_room *, square_index(plan, plan->storeys, 0, 0));
    for (size_t i = 0; own->by_square && i < own->rooms.count; i++) {
        const wg_room *room = own->rooms.items[i].room;
        for (const wg_room_part *part = room->parts.items; part < room->parts.items + room->parts.count;
             part++)
            for (int row = part->squares.row; row < part->squares.row + part->squares.rows; row++)
                for (int column = 0; column < part->squares.columns; column++)
                    own->by_square[square_index(plan, room->storey, part->squares.column + column, row)] =
                        &own->rooms.items[i];
    }
    return own->by_square;
}

/* NULL if that room does not reach into the chunk. */
static furnished_room *room_of(const furnished_plan *own, const wg_candidate *candidate)
{
    const wg_plan *plan = own->plan;
    wg_vec3 at =
        wg_plan_from_world(plan, wg_vec3_add(candidate->point, wg_vec3_scale(candidate->normal, 0.01)));
    int column = wg_floor(at.x / plan->kits[0]->module), row = wg_floor(at.z / plan->kits[0]->module);
    int storey = wg_slot_level(candidate->key);
    return storey < plan->storeys &&
                   wg_squares_hold((wg_squares){0, 0, plan->columns, plan->rows}, column, row)
               ? own->by_square[square_index(plan, storey, column, row)]
               : NULL;
}

static int compare_rolls(const void *left, const void *right)
{
    uint64_t a = ((const wg_candidate *)left)->slot, b = ((const wg_candidate *)right)->slot;
    return (a > b) - (a < b);
}

static bool has_rooms_of(const furnished_plan *plan, const wg_kit *kit)
{
    for (size_t i = 0; i < plan->rooms.count; i++)
        if (plan->rooms.items[i].room->kit == kit)
            return true;
    return false;
}

/* It has the candidates that it would have without a size, and the lowest roll has first choice. */
static void scatter_over(wg_arranger *a, furnished_plan *plan)
{
    wg_scatter *s = &a->scatter;
    wg_arena *arena = s->around->generator->arena;
    if (!has_rooms_of(plan, s->rule->targets.items[a->target].kit))
        return;
    wg_plans *plans = WG_ZEROED(arena, wg_plans, s->rule->targets.count);
    if (!plans || (!plan->by_square && !index_squares(plan, arena)))
        return;
    plans[a->target] = (wg_plans){&plan->plan, 1};
    s->plans = plans;
    s->region = wg_cells_within((wg_cells){{INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX}}, &plan->bounds,
                                s->world->cell_size);
    s->candidates.count = 0;
    if (s->rule->cluster && !(s->cluster_noise = wg_cluster_noise(s)))
        return;
    wg_find_grid_candidates(s, a->target, s->region);
    if (s->candidates.count > 1)
        qsort(s->candidates.items, s->candidates.count, sizeof *s->candidates.items, compare_rolls);
    for (const wg_candidate *c = s->candidates.items; c < s->candidates.items + s->candidates.count; c++) {
        furnished_room *room = room_of(plan, c);
        if (room && enter(a, room))
            wg_arrange_candidate(a, c);
    }
}

static void forget(wg_arranger *arranger, wg_filter fate, wg_anchor anchor, const wg_candidate *candidate)
{
    (void)arranger, (void)fate, (void)anchor, (void)candidate;
}

/* A rule that is not `kept` still runs, since later ones must find the room as it left it. */
static void run_rule(wg_furnisher *f, const wg_rule *rule, bool kept)
{
    wg_chunk_work *work = f->work;
    const wg_world *world = generator_of(f)->world;
    int32_t side = world->cells_per_side;
    wg_cell_coord corner = {work->at.x * side, work->at.z * side};
    wg_surroundings around = work->around;
    around.zones = f->zones;
    wg_arranger a = {
        .scatter = {.world = world,
                    .rule = rule,
                    .around = &around,
                    .chunk = {corner, {corner.x + side - 1, corner.z + side - 1}},
                    .minds_landmarks = f->claims.count > 0,
                    .claims = f->claims.count > 0 ? &f->claims : NULL,
                    .trace = work->trace && work->trace->rule == rule ? work->trace : NULL},
        .on_tried = kept ? wg_keep_furniture : forget,
    };
    if (!wg_thing_begin(&a.thing, rule, generator_of(f)->arena))
        return;
    for (; a.target < rule->targets.count; a.target++) {
        wg_furniture_rows rows = {.work = work};
        a.context = &rows;
        for (size_t i = 0; rule->targets.items[a.target].furnished && i < f->plans.count; i++) {
            if (wg_rule_is_scattered(rule))
                scatter_over(&a, &f->plans.items[i]);
            else
                arrange_rooms(&a, &f->plans.items[i]);
        }
    }
}

void wg_furnish(wg_furnisher *f, bool stored, const char *rules_run)
{
    if (!generator_of(f)->world->is_furnished[stored])
        return;
    if (!f->begun)
        begin(f);
    size_t end = f->rules.count;
    while (end > f->done && (f->rules.items[end - 1]->persist != stored ||
                             wg_rule_set_has(rules_run, f->rules.items[end - 1]->name)))
        end--;
    for (; f->done < end; f->done++) {
        const wg_rule *rule = f->rules.items[f->done];
        run_rule(f, rule, rule->persist == stored && !wg_rule_set_has(rules_run, rule->name));
    }
}
