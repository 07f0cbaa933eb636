/* A best-first search. A lead is something that may turn into a finding, and has the least distance at which
 * that could lie. The nearest lead is always followed next: a stretch of the world is halved, a square is
 * sifted by its climate, which is cheap, and only a candidate that is nearer than all else is judged on the
 * real ground. So rivers and roads are worked out only where the answer is. */
#include "server/gen/locate.h"

#include "server/gen/ground/ground.h"
#include "server/gen/places/chosen.h"
#include "server/gen/places/places.h"
#include "server/world/definition/rivers.h"
#include "server/world/definition/settlement.h"

#include <string.h>

/* A square has this many samples of biomes, or sites of buildings, along each side. */
enum { SQUARE_POINTS = 16, SQUARE_AREA = SQUARE_POINTS * SQUARE_POINTS };
enum { BIOME_STEP = 32, SQUARE_SIDE = SQUARE_POINTS * BIOME_STEP };

/* Work is counted in samples of the land. All of it comes to a second or two. */
enum { MOST_WORK = 8000000, WORK_OF_JUDGING = 400 };

/* Shares, of 255: that of a sample well inside its biome, and the most that one gains when it is painted over
 * and rounded again. */
enum { WELL_INSIDE = 230, ROUNDING = 3 };

typedef struct search search;
typedef struct lead lead;
typedef void lead_follower(search *self, const lead *from);

/* One thing that is looked for, square by square. */
typedef struct quarry {
    lead_follower *sift; /* of one square */
    double side;         /* of a square */
    double slack;        /* how far outside its square a finding may lie */
    const wg_place_kind *kind;
    const wg_style *style; /* with `kind`, it is looked for in those places */
    uint8_t biome;
} quarry;

struct lead {
    double distance;
    lead_follower *follow; /* NULL for a finding */
    const quarry *quarry;
    int32_t first[2], last[2]; /* the squares that it covers; or a building's site, in `first` */
    wg_located found;          /* as far as that is known */
};

struct search {
    const wg_locate_query *query;
    wg_generator generator; /* over `scratch` */
    wg_arena scratch;       /* reset after each lead */
    wg_arena *results;
    wg_buffer leads; /* a heap */
    wg_region_budget budget;
    wg_table regions;
    size_t work;
};

/* ---- The heap of leads ---- */

/* At one distance findings come last, and by position: so one that two leads give comes twice in a row. */
static bool precedes(const lead *a, const lead *b)
{
    const wg_vec3 *p = &a->found.position, *q = &b->found.position;
    if (a->distance != b->distance)
        return a->distance < b->distance;
    if (!a->follow != !b->follow)
        return !b->follow;
    return p->x != q->x ? p->x < q->x : p->z < q->z;
}

static void push(search *self, const lead *added)
{
    if (added->distance > self->query->max_distance || !wg_buffer_extend(&self->leads, sizeof *added))
        return;
    lead *heap = (lead *)(void *)self->leads.data;
    size_t at = self->leads.size / sizeof *heap - 1;
    for (; at > 0 && precedes(added, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = *added;
}

static lead pop(search *self)
{
    lead *heap = (lead *)(void *)self->leads.data;
    self->leads.size -= sizeof *heap;
    size_t count = self->leads.size / sizeof *heap, at = 0;
    lead nearest = heap[0], moved = heap[count];
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        if (!precedes(&heap[child], &moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return nearest;
}

/* ---- Squares and points ---- */

static double distance_to(const search *self, wg_rect rect)
{
    return wg_distance_to_rect(&rect, self->query->x, self->query->z);
}

static wg_rect rect_at(wg_vec3 point)
{
    return (wg_rect){point.x, point.z, point.x, point.z};
}

static wg_rect rect_of(const lead *squares)
{
    double side = squares->quarry->side;
    return (wg_rect){squares->first[0] * side, squares->first[1] * side, (squares->last[0] + 1.0) * side,
                     (squares->last[1] + 1.0) * side};
}

static bool may_be_found(const search *self, wg_vec3 at)
{
    return fabs(at.x) <= WG_WORLD_EXTENT && fabs(at.z) <= WG_WORLD_EXTENT &&
           wg_player_area_holds_point(&self->query->area, at.x, at.z);
}

/* Adds a lead that is at `found.position`. */
static void push_point(search *self, lead point)
{
    point.distance = point.found.distance = distance_to(self, rect_at(point.found.position));
    if (may_be_found(self, point.found.position))
        push(self, &point);
}

static void halve(search *self, const lead *from);

static void push_squares(search *self, lead squares)
{
    bool is_one = squares.first[0] == squares.last[0] && squares.first[1] == squares.last[1];
    wg_rect reach = wg_rect_grown(rect_of(&squares), squares.quarry->slack);
    squares.follow = is_one ? squares.quarry->sift : halve;
    squares.distance = distance_to(self, reach);
    if (wg_player_area_touches(&self->query->area, reach.min_x, reach.min_z, reach.max_x, reach.max_z))
        push(self, &squares);
}

static void halve(search *self, const lead *from)
{
    int axis = from->last[1] - from->first[1] > from->last[0] - from->first[0];
    lead low = *from, high = *from;
    low.last[axis] = from->first[axis] + (from->last[axis] - from->first[axis]) / 2;
    high.first[axis] = low.last[axis] + 1;
    push_squares(self, low);
    push_squares(self, high);
}

/* Counts the work of looking at the real ground about a point. */
static void charge(search *self, double x, double z, size_t work)
{
    self->work += work;
    if (self->budget.side > 0)
        self->scratch.failed |=
            !wg_table_put(&self->regions, wg_chunk_key(wg_chunk_at(x, z, self->budget.side)), self);
}

/* ---- Biomes ---- */

/* The best sample of a square at which the biome is the strongest: the nearest of those that are well inside
 * it, or else the one that is farthest in. None is nearer than its lead, which keeps findings in order. */
static void push_best_sample(search *self, const lead *square, const wg_ground *ground, lead_follower *follow)
{
    wg_rect rect = rect_of(square);
    lead best = *square;
    unsigned best_share = 0;
    for (size_t i = 0; i < SQUARE_AREA; i++) {
        if (ground->biome_ids[i * WG_BIOMES_PER_SAMPLE] != square->quarry->biome)
            continue;
        size_t column = i % SQUARE_POINTS, row = i / SQUARE_POINTS;
        wg_vec3 at = {rect.min_x + (double)column * BIOME_STEP, ground->heights ? ground->heights[i] : 0,
                      rect.min_z + (double)row * BIOME_STEP};
        unsigned share = (unsigned)wg_min(ground->biome_weights[i * WG_BIOMES_PER_SAMPLE], WELL_INSIDE);
        double distance = distance_to(self, rect_at(at));
        if ((share > best_share || (share == best_share && distance < best.distance)) &&
            distance >= square->distance && distance <= self->query->max_distance && may_be_found(self, at)) {
            best_share = share;
            best.distance = distance;
            best.found.position = at;
        }
    }
    best.follow = follow;
    best.found.name = self->generator.world->biomes.items[square->quarry->biome].name;
    if (best_share > 0)
        push_point(self, best);
}

static void sift_ground(search *self, const lead *square)
{
    wg_rect rect = rect_of(square);
    wg_ground ground;
    charge(self, rect.min_x, rect.min_z, (size_t)16 * WORK_OF_JUDGING);
    if (wg_ground_map(&self->generator, rect.min_x, rect.min_z, BIOME_STEP, SQUARE_POINTS, SQUARE_POINTS,
                      &ground))
        push_best_sample(self, square, &ground, NULL);
}

/* A river or a road may have painted over the sample. Then the square's others get their turn. */
static void judge_sample(search *self, const lead *from)
{
    lead finding = *from;
    wg_vec3 *at = &finding.found.position;
    wg_ground ground;
    charge(self, at->x, at->z, WORK_OF_JUDGING);
    if (!wg_ground_map(&self->generator, at->x, at->z, BIOME_STEP, 1, 1, &ground))
        return;
    at->y = ground.heights ? ground.heights[0] : 0;
    finding.follow = ground.biome_ids[0] == from->quarry->biome ? NULL : sift_ground;
    push(self, &finding);
}

static void sift_climate(search *self, const lead *square)
{
    wg_rect rect = rect_of(square);
    wg_grid grid = {wg_grid_positions(&self->scratch, rect.min_x, 0, BIOME_STEP, SQUARE_POINTS),
                    wg_grid_positions(&self->scratch, rect.min_z, 0, BIOME_STEP, SQUARE_POINTS),
                    SQUARE_POINTS, SQUARE_POINTS};
    wg_ground land;
    self->work += SQUARE_AREA;
    if (grid.xs && grid.zs && wg_land_sample(&self->generator, &grid, &land))
        push_best_sample(self, square, &land, judge_sample);
}

/* ---- Buildings ---- */

static wg_located located_building(const wg_site *site)
{
    const wg_turned_rect *walls = &site->walls;
    return (wg_located){
        .name = site->spec.style->kit.name,
        .position = {walls->middle.x, site->y, walls->middle.z},
        .radius = wg_xz_length((wg_xz){walls->half_width, walls->half_depth}),
        .direction = {walls->front.x, walls->front.z},
    };
}

static void push_building(search *self, const wg_site *site)
{
    lead finding = {.found = located_building(site)};
    finding.found.site = wg_arena_copy(self->results, site, 1, sizeof *site);
    push_point(self, finding);
}

static void judge_site(search *self, const lead *from)
{
    wg_site site;
    charge(self, from->found.position.x, from->found.position.z, WORK_OF_JUDGING);
    if (wg_site_propose(from->quarry->style, from->first[0], from->first[1], &site) &&
        wg_site_is_built(&self->generator, WG_CACHE_NOTHING, &site))
        push_building(self, &site);
}

/* A proposal whose roll fails on the climate's biomes is sure to fail, unless rivers paint one of its own. */
static void sift_sites(search *self, const lead *square)
{
    const wg_style *style = square->quarry->style;
    const wg_rivers *rivers = self->generator.world->terrain.rivers;
    bool may_be_painted = rivers && rivers->biome && wg_biome_set_has(&style->kit.biomes, rivers->biome_id);
    lead *proposals = WG_ARRAY(&self->scratch, lead, SQUARE_AREA);
    double xs[SQUARE_AREA], zs[SQUARE_AREA], least_shares[SQUARE_AREA];
    size_t count = 0;
    for (int32_t i = 0; proposals && i < SQUARE_AREA; i++) {
        wg_site site;
        if (!wg_site_propose(style, square->first[0] * SQUARE_POINTS + i % SQUARE_POINTS,
                             square->first[1] * SQUARE_POINTS + i / SQUARE_POINTS, &site))
            continue;
        proposals[count] = (lead){.follow = judge_site,
                                  .quarry = square->quarry,
                                  .first = {site.column, site.row},
                                  .found = located_building(&site)};
        xs[count] = proposals[count].found.position.x;
        zs[count] = proposals[count].found.position.z;
        least_shares[count++] = wg_hash_unit(site.roll) * 255 / style->chance;
    }
    self->work += SQUARE_AREA + count;
    wg_ground land;
    if (count == 0 || !wg_land_at_points(&self->generator, &(wg_points){xs, zs, count}, &land))
        return;
    for (size_t i = 0; i < count; i++)
        if (may_be_painted || wg_ground_share(&land, i, &style->kit.biomes) + ROUNDING > least_shares[i])
            push_point(self, proposals[i]);
}

/* ---- Places ---- */

static void enter_place(search *self, const lead *place)
{
    wg_rect rect = wg_rect_grown(rect_at(place->found.position), place->found.radius);
    charge(self, place->found.position.x, place->found.position.z, (size_t)100 * WORK_OF_JUDGING);
    wg_sites sites = wg_sites_near(&self->generator, &rect);
    for (const wg_site *site = sites.items; site < sites.items + sites.count; site++) {
        wg_vec3 at = located_building(site).position;
        if (site->spec.style == place->quarry->style && wg_rect_holds(&rect, at.x, at.z))
            push_building(self, site);
    }
}

static void push_place(search *self, const quarry *wanted, const wg_place *place)
{
    lead at = {.quarry = wanted,
               .found = {.name = place->kind->name,
                         .position = {place->x, place->y, place->z},
                         .radius = place->radius,
                         .direction = {place->direction_x, place->direction_z}}};
    if (wanted->style) {
        at.follow = enter_place;
        at.distance = distance_to(self, wg_rect_grown(rect_at(at.found.position), place->radius));
        push(self, &at);
    } else {
        push_point(self, at);
    }
}

static wg_square square_of(const lead *square)
{
    return (wg_square){square->quarry->kind, square->first[0], square->first[1]};
}

static void judge_square(search *self, const lead *square)
{
    wg_rect rect = rect_of(square);
    charge(self, rect.min_x, rect.min_z, (size_t)4 * WORK_OF_JUDGING);
    const wg_place *place = wg_place_of(&self->generator, square_of(square));
    if (place)
        push_place(self, square->quarry, place);
}

static void sift_square(search *self, const lead *square)
{
    self->work += SQUARE_AREA;
    const wg_rect *window = wg_search_area_of(&self->generator, square_of(square));
    if (!window)
        return;
    lead narrowed = *square;
    narrowed.follow = judge_square;
    narrowed.distance = distance_to(self, wg_rect_grown(*window, square->quarry->slack));
    push(self, &narrowed);
}

/* ---- The search ---- */

static void hunt(search *self, quarry wanted)
{
    const wg_locate_query *query = self->query;
    lead all = {.quarry = wg_arena_copy(self->results, &wanted, 1, sizeof wanted)};
    if (!all.quarry)
        return;
    double reach = query->max_distance + wanted.slack;
    for (int axis = 0; axis < 2; axis++) {
        double from = axis ? query->z : query->x;
        all.first[axis] = wg_floor(wg_max(from - reach, -WG_WORLD_EXTENT) / wanted.side);
        all.last[axis] = wg_floor(wg_min(from + reach, WG_WORLD_EXTENT) / wanted.side);
    }
    push_squares(self, all);
}

/* With a style, it is the buildings in those places that are wanted. */
static void hunt_places(search *self, const wg_place_kind *kind, const wg_style *style)
{
    quarry wanted = {sift_square, kind->site_size, style ? kind->radius : 0, kind, style, 0};
    if (kind->mode == WG_RECURRING_PLACE) {
        hunt(self, wanted);
        return;
    }
    const quarry *kept = wg_arena_copy(self->results, &wanted, 1, sizeof wanted);
    wg_places places;
    if (kept && wg_places_of(&self->generator, kind, &places))
        for (size_t i = 0; i < places.count; i++)
            push_place(self, kept, &places.items[i]);
}

static void hunt_buildings(search *self, const wg_style *style)
{
    const wg_world *world = self->generator.world;
    if (style->chance > 0)
        hunt(self, (quarry){sift_sites, SQUARE_POINTS * style->site_size, .style = style});
    for (size_t i = 0; i < world->places.count; i++) {
        const wg_place_kind *kind = &world->places.items[i];
        if (kind->building == style ||
            (kind->settlement && WG_FIND(kind->settlement->buildings, style->kit.name)))
            hunt_places(self, kind, style);
    }
}

static bool is_in_mask(const wg_raster *mask, size_t biome)
{
    size_t count = mask ? (size_t)mask->columns * (size_t)mask->rows : 0;
    for (size_t i = 0; i < count; i++)
        if (mask->values[i] == biome)
            return true;
    return false;
}

/* A biome that neither the climate nor the mask gives is painted by rivers or roads, if it is anywhere. */
static void hunt_biome(search *self, size_t id)
{
    const wg_world *world = self->generator.world;
    bool is_of_land = !world->biomes.items[id].climate.painted || is_in_mask(world->biome_mask, id);
    hunt(self, (quarry){is_of_land ? sift_climate : sift_ground, SQUARE_SIDE, .biome = (uint8_t)id});
}

static void hunt_all(search *self)
{
    const wg_world *world = self->generator.world;
    const wg_locate_query *query = self->query;
    const char *name;
    for (size_t i = 0; (name = wg_sought_name_at(world, query->sought, i)); i++) {
        bool is_wanted = false;
        for (size_t k = 0; k < query->name_count; k++)
            is_wanted |= strcmp(query->names[k], name) == 0;
        if (is_wanted && query->sought == WG_SEEK_PLACE)
            hunt_places(self, &world->places.items[i], NULL);
        else if (is_wanted && query->sought == WG_SEEK_STRUCTURE)
            hunt_buildings(self, &world->buildings.items[i]);
        else if (is_wanted)
            hunt_biome(self, i);
    }
}

/* A building that stands by chance at the edge of a place is come upon twice. */
static bool is_repeat(const wg_findings *findings, const wg_located *found)
{
    const wg_located *last = findings->count > 0 ? &findings->items[findings->count - 1] : NULL;
    return last && last->name == found->name && last->position.x == found->position.x &&
           last->position.z == found->position.z;
}

static void follow_leads(search *self, wg_findings *findings)
{
    findings->searched = self->query->max_distance;
    while (self->leads.size > 0 && !self->leads.failed && !self->scratch.failed) {
        wg_arena_reset(&self->scratch);
        lead next = pop(self);
        if (next.follow && self->work <= MOST_WORK && self->regions.count <= self->budget.most) {
            next.follow(self, &next);
            continue;
        }
        if (!next.follow && !is_repeat(findings, &next.found))
            findings->items[findings->count++] = next.found;
        if (next.follow || findings->count == self->query->count) {
            findings->searched = next.distance;
            return;
        }
    }
}

wg_status wg_locate(const wg_generator *generator, const wg_locate_query *query, wg_region_budget budget,
                    wg_findings *findings, wg_error *error)
{
    for (size_t i = 0; i < query->name_count; i++)
        if (wg_check_sought_name(generator->world, query->sought, query->names[i], error) != WG_OK)
            return error->status;
    *findings = (wg_findings){.items = WG_ARRAY(generator->arena, wg_located, query->count)};
    if (!findings->items)
        return wg_fail_memory(error);
    search self = {.query = query, .results = generator->arena, .budget = budget};
    self.generator = wg_generator_over(generator, &self.scratch);
    hunt_all(&self);
    follow_leads(&self, findings);
    if (self.leads.failed || self.scratch.failed || generator->arena->failed)
        wg_fail_memory(error);
    wg_buffer_free(&self.leads);
    wg_table_free(&self.regions);
    wg_arena_free(&self.scratch);
    return error->status;
}
