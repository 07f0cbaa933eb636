#include "server/gen/scatter/candidates/mesh_candidates.h"

#include "server/gen/scatter/candidates/filters.h"
#include "server/gen/scatter/candidates/mask.h"
#include "server/gen/scatter/candidates/mesh_samples.h"

typedef struct mesh_search {
    wg_scatter *scatter;
    const wg_rule *rule;
    const wg_mesh *mesh;
    uint16_t target;
} mesh_search;

/* Far enough off a surface to be clear of the rounding of a position. */
static const double nudge = 0.005;

static bool is_wanted(const wg_rule *rule, wg_vec3 normal)
{
    return wg_surface_of(normal, rule->tolerance) == rule->surface;
}

static wg_line vertical(const wg_mesh *mesh, wg_vec3 through, double sign)
{
    double height = mesh->bounds.max.y - mesh->bounds.min.y + 1;
    return (wg_line){through, {0, sign, 0}, 0, height};
}

/* A candidate's level is the number of floors beneath its own floor. On a ceiling, it is the number of
 * ceilings beneath. */
static uint32_t level_of(const mesh_search *s, const wg_candidate *c)
{
    wg_surface surface = s->rule->surface;
    wg_vec3 beside = wg_vec3_add(c->point, wg_vec3_scale(c->normal, surface == WG_ON_FLOOR ? -nudge : nudge));
    wg_line line = vertical(s->mesh, beside, -1);
    if (surface == WG_ON_CEILING)
        line = (wg_line){beside, WG_UP, -line.to, 0};
    uint32_t count = 0;
    for (wg_mesh_hit hit; count < WG_LEVEL_COUNT && wg_mesh_cast_next(s->mesh, &line, &hit);)
        count++;
    count -= surface == WG_ON_WALL && count > 0;
    return count < WG_LEVEL_COUNT ? count : WG_LEVEL_COUNT - 1;
}

/* The candidate's height above the floor on which something dropped from it would come to rest, after
 * sliding down whatever is too steep. Infinite if there is no such floor. */
static double height_above_floor(const wg_mesh *mesh, double tolerance, const wg_candidate *c)
{
    enum { MOST_STEPS = 256 };
    const double step = 0.1;
    wg_vec3 at = wg_vec3_add(c->point, wg_vec3_scale(c->normal, nudge));
    for (int i = 0; i < MOST_STEPS; i++) {
        wg_line down = vertical(mesh, at, -1);
        wg_mesh_hit hit;
        if (!wg_mesh_cast(mesh, &down, &hit))
            break;
        if (wg_surface_of(hit.normal, tolerance) == WG_ON_FLOOR)
            return wg_max(c->point.y - hit.point.y, 0);
        at = wg_vec3_add(hit.point, wg_vec3_scale(hit.normal, step));
    }
    return INFINITY;
}

static wg_filter filter_height(const wg_rule *rule, const wg_mesh *mesh, const wg_candidate *c)
{
    bool limited = rule->height.min > 0 || rule->height.max < INFINITY;
    return limited && !wg_range_holds(rule->height, height_above_floor(mesh, rule->tolerance, c))
               ? WG_BY_HEIGHT
               : WG_PASSED;
}

/* The biomes are those at `within_cell`. */
static wg_filter filter_roll(const mesh_search *s, wg_candidate *c, double roll, wg_vec3 within_cell)
{
    const wg_scatter *scatter = s->scatter;
    return wg_filter_roll_over(scatter, c, roll, within_cell.x, within_cell.z);
}

static wg_candidate candidate_in(const mesh_search *s, wg_cell_coord cell, uint32_t face, uint32_t try)
{
    uint32_t side = (uint32_t)s->scatter->world->cells_per_side;
    uint32_t column = (uint32_t)(cell.x - s->scatter->chunk.first.x);
    uint32_t row = (uint32_t)(cell.z - s->scatter->chunk.first.z);
    bool own = column < side && row < side;
    return (wg_candidate){.cell = cell,
                          .key =
                              (face << WG_FACE_SHIFT) + try * side * side + (own ? row * side + column : 0),
                          .target = s->target,
                          .own = own};
}

static void conclude(const mesh_search *s, wg_candidate *c, wg_filter fate)
{
    wg_scatter *scatter = s->scatter;
    c->fate = (uint8_t)fate;
    if (scatter->trace && c->own && fate < WG_PASSED)
        scatter->trace->counts[fate]++;
    if (scatter->observer && c->own && fate == WG_BY_CROWD)
        scatter->observer->crowded++;
    if (fate == WG_PASSED && wg_candidates_make_room(scatter, 1))
        scatter->candidates.items[scatter->candidates.count++] = *c;
}

/* ---- By area and by vertices: a sample's try is its index among those of its cell ---- */

static void try_sample(const mesh_search *s, const wg_mesh_sample *sample, uint32_t face, uint32_t try)
{
    uint32_t side = (uint32_t)s->scatter->world->cells_per_side;
    wg_candidate c = candidate_in(s, sample->cell, face, try);
    c.slot = sample->slot;
    c.point = sample->point;
    c.normal = sample->normal;
    wg_filter fate = filter_roll(s, &c, sample->roll, c.point);
    if (fate == WG_PASSED && try >= WG_MAX_TRIES_PER_CHUNK / (side * side))
        fate = WG_BY_CROWD;
    if (fate == WG_PASSED)
        fate = wg_filter_place(s->scatter, &c);
    if (fate == WG_PASSED)
        fate = filter_height(s->rule, s->mesh, &c);
    if (fate == WG_PASSED && (c.own || s->scatter->is_watched))
        c.key |= level_of(s, &c) << WG_LEVEL_SHIFT;
    conclude(s, &c, fate);
}

static void try_set(const mesh_search *s, wg_cells cells, wg_sample_set set, uint32_t face)
{
    wg_mesh_samples samples = wg_sample_mesh(s->scatter, s->mesh, cells, set);
    uint32_t try = 0;
    for (size_t i = 0; i < samples.count; i++) {
        const wg_mesh_sample *sample = &samples.items[i];
        try =
            i > 0 && sample->cell.x == sample[-1].cell.x && sample->cell.z == sample[-1].cell.z ? try + 1 : 0;
        if (is_wanted(s->rule, sample->normal))
            try_sample(s, sample, face, try);
    }
}

/* Each set of samples has a face of its own in the key. So a set that cannot hold the rule's surface can
 * be skipped without changing any id. */
static void try_samples(const mesh_search *s, wg_cells cells)
{
    wg_surface surface = s->rule->surface;
    if (s->rule->sampling == WG_SAMPLE_VERTICES) {
        try_set(s, cells, WG_VERTICES, surface);
    } else if (surface == WG_ON_WALL) {
        try_set(s, cells, WG_MET_SIDEWAYS, WG_ON_WALL);
        if (s->rule->tolerance > WG_LEAST_LEAN) {
            try_set(s, cells, WG_MET_DOWNWARD, WG_ON_WALL + 1);
            try_set(s, cells, WG_MET_UPWARD, WG_ON_WALL + 2);
        }
    } else {
        try_set(s, cells, surface == WG_ON_FLOOR ? WG_MET_DOWNWARD : WG_MET_UPWARD, surface);
        if (s->rule->tolerance < WG_MOST_LEAN)
            try_set(s, cells, WG_MET_SIDEWAYS, surface == WG_ON_FLOOR ? WG_STEEP_FLOOR : WG_STEEP_CEILING);
    }
}

/* ---- By rays: a vertical line for each cell and try, and from each floor on it, four to the walls ---- */

typedef struct vertical_try {
    wg_cell_coord cell;
    uint32_t try;
    uint64_t hash;
    double x, z;
} vertical_try;

static wg_candidate candidate_on(const mesh_search *s, const vertical_try *in, uint32_t level, uint32_t face)
{
    wg_candidate c = candidate_in(s, in->cell, face, in->try);
    c.key |= level << WG_LEVEL_SHIFT;
    c.slot = wg_hash_number(wg_mix(in->hash), level * WG_FACE_COUNT + face);
    return c;
}

static void try_hit(const mesh_search *s, const vertical_try *in, wg_candidate *c, wg_vec3 point,
                    wg_vec3 normal)
{
    if (!is_wanted(s->rule, normal))
        return;
    c->point = point;
    c->normal = normal;
    wg_filter fate = filter_roll(s, c, wg_hash_unit(c->slot), (wg_vec3){in->x, 0, in->z});
    conclude(s, c, fate == WG_PASSED ? wg_filter_place(s->scatter, c) : fate);
}

/* Each ray is one cell long, so a stretch of wall is met from one cell of its row, on average. */
static void try_walls(const mesh_search *s, const vertical_try *in, uint32_t level, const wg_mesh_hit *floor)
{
    if (wg_surface_of(floor->normal, s->rule->tolerance) != WG_ON_FLOOR)
        return;
    wg_vec3 foot = {in->x, floor->point.y, in->z};
    wg_line up = {foot, WG_UP, nudge, s->mesh->bounds.max.y - foot.y};
    wg_mesh_hit hit;
    wg_range band = {s->rule->height.min,
                     wg_min(s->rule->height.max, wg_mesh_cast(s->mesh, &up, &hit) ? hit.distance : up.to)};
    for (uint32_t face = WG_ON_WALL; face < WG_FACE_COUNT && band.min <= band.max; face++) {
        wg_candidate c = candidate_on(s, in, level, face);
        if (wg_hash_unit(c.slot) >= s->rule->chance && !s->scatter->trace)
            continue;
        double rise = wg_max(wg_rise_within(band, s->rule->jitter, c.slot), nudge);
        wg_line line = {
            {foot.x, foot.y + rise, foot.z}, wg_face_direction((int)face), 0, s->scatter->world->cell_size};
        if (wg_mesh_cast(s->mesh, &line, &hit))
            try_hit(s, in, &c, hit.point, hit.normal);
    }
}

static void try_vertical(const mesh_search *s, const vertical_try *in)
{
    bool upward = s->rule->surface == WG_ON_CEILING;
    const wg_volume *bounds = &s->mesh->bounds;
    wg_line line =
        vertical(s->mesh, (wg_vec3){in->x, upward ? bounds->min.y - 0.5 : bounds->max.y + 0.5, in->z},
                 upward ? 1 : -1);
    /* Levels count from the bottom. Those above the highest that a key can name get no candidates. */
    wg_mesh_hit hits[WG_LEVEL_COUNT], hit;
    uint32_t count = 0;
    while (!(upward && count == WG_LEVEL_COUNT) && wg_mesh_cast_next(s->mesh, &line, &hit))
        hits[count++ % WG_LEVEL_COUNT] = hit;
    for (uint32_t level = 0; level < count && level < WG_LEVEL_COUNT; level++) {
        const wg_mesh_hit *own = &hits[(upward ? level : count - 1 - level) % WG_LEVEL_COUNT];
        wg_candidate c = candidate_on(s, in, level, s->rule->surface);
        if (s->rule->surface == WG_ON_WALL)
            try_walls(s, in, level, own);
        else
            try_hit(s, in, &c, (wg_vec3){in->x, own->point.y, in->z}, own->normal);
    }
}

static void try_verticals(const mesh_search *s, wg_cells cells)
{
    int32_t every = s->rule->every;
    cells = wg_cells_every(cells, every);
    for (uint32_t try = 0; try < (uint32_t)s->rule->per_cell; try++) {
        uint64_t seed = wg_hash_number(s->rule->seed + s->mesh->seed, try);
        for (wg_cell_coord cell = cells.first; cell.z <= cells.last.z; cell.z += every) {
            for (cell.x = cells.first.x; cell.x <= cells.last.x; cell.x += every) {
                uint64_t hash = wg_hash_number(seed, wg_pair(cell.x, cell.z));
                try_vertical(s,
                             &(vertical_try){cell, try, hash, wg_jittered(s->scatter, cell.x, (uint32_t)hash),
                                             wg_jittered(s->scatter, cell.z, (uint32_t)(hash >> 32))});
            }
        }
    }
}

void wg_find_mesh_candidates(wg_scatter *scatter, uint16_t target, wg_cells cells)
{
    mesh_search s = {scatter, scatter->rule, scatter->rule->targets.items[target].mesh, target};
    wg_rect plan = wg_mesh_rect(s.mesh);
    cells = wg_cells_within(cells, &plan, scatter->world->cell_size);
    size_t first = scatter->candidates.count;
    if (cells.first.x <= cells.last.x && cells.first.z <= cells.last.z)
        (s.rule->sampling == WG_SAMPLE_RAYS ? try_verticals : try_samples)(&s, cells);
    wg_thin_candidates(scatter, first);
}

wg_filter wg_try_on_mesh(wg_scatter *scatter, wg_candidate *candidate)
{
    mesh_search s = {scatter, scatter->rule, wg_mesh_under(scatter, candidate), candidate->target};
    candidate->key |= level_of(&s, candidate) << WG_LEVEL_SHIFT;
    wg_filter fate = filter_roll(&s, candidate, wg_hash_unit(candidate->slot), candidate->point);
    return fate == WG_PASSED ? wg_filter_place(scatter, candidate) : fate;
}

wg_filter wg_settle_on_mesh(const wg_scatter *scatter, wg_candidate *member, wg_vec3 axis, double slack)
{
    const wg_mesh *mesh = scatter->rule->targets.items[member->target].mesh;
    wg_line line = {member->point, wg_vec3_scale(axis, -1), -slack, slack};
    wg_mesh_hit nearest = {.distance = INFINITY};
    for (wg_mesh_hit hit; wg_mesh_cast_next(mesh, &line, &hit);)
        nearest = fabs(hit.distance) < fabs(nearest.distance) ? hit : nearest;
    if (nearest.distance == INFINITY || !is_wanted(scatter->rule, nearest.normal))
        return WG_NO_SURFACE;
    member->point = nearest.point;
    member->normal = nearest.normal;
    return wg_filter_place(scatter, member);
}
