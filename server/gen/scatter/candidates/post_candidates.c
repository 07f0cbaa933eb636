#include "server/gen/scatter/candidates/post_candidates.h"

#include "server/gen/landmarks/posts.h"
#include "server/gen/scatter/candidates/filters.h"
#include "server/gen/scatter/candidates/grid_candidates.h"
#include "server/gen/scatter/candidates/mask.h"
#include "server/gen/scatter/candidates/mesh_candidates.h"

/* How far from a tube's line a mesh's surface is looked for. */
static const double farthest_surface = 32;

/* A piece is narrow, but so is a walk that crosses it. */
static wg_filter try_between(const wg_scatter *s, const wg_candidate *c, wg_vec3 from, wg_vec3 way)
{
    const int parts = 4 * (int)s->rule->step + 4;
    wg_filter fate = WG_PASSED;
    for (int i = 1; s->claims && fate == WG_PASSED && i < parts; i++)
        fate = wg_filter_by_landmarks(s, c, wg_vec3_add(from, wg_vec3_scale(way, (double)i / parts)));
    return fate;
}

/* Lays a piece from the ground at one of its ends to that at the other. */
static wg_filter try_piece(const wg_scatter *s, wg_candidate *c)
{
    wg_post *post = &s->posts[c->post];
    wg_candidate ends[2];
    wg_filter fate = wg_try_terrain(s, c);
    for (int i = 0; i < 2 && fate == WG_PASSED; i++)
        fate = wg_try_place(s, c, post->ends[i].x, post->ends[i].z, &ends[i]);
    if (fate != WG_PASSED)
        return fate;
    wg_vec3 way = wg_vec3_sub(ends[1].point, ends[0].point);
    double length = sqrt(wg_vec3_dot(way, way)), level = sqrt(way.x * way.x + way.z * way.z);
    post->stretch = length / s->rule->step;
    c->point.y = ends[0].point.y + way.y / 2;
    c->normal =
        wg_vec3_scale((wg_vec3){0 - post->along.x * way.y, level, 0 - post->along.z * way.y}, 1 / length);
    return post->stretch > WG_MOST_STRETCH ? WG_BY_SLOPE : try_between(s, c, ends[0].point, way);
}

static wg_filter try_on_terrain(const wg_scatter *s, wg_candidate *c)
{
    if (wg_hash_unit(c->slot) >= s->rule->chance)
        return WG_BY_CHANCE;
    return c->own ? s->try_later(s, c) : WG_UNTRIED;
}

/* Moves the candidate from the tube to the first surface below it, above it or beside it. */
static bool reach_mesh(const wg_rule *rule, const wg_mesh *mesh, const wg_post *post, wg_candidate *c)
{
    wg_vec3 toward = rule->surface == WG_ON_WALL ? (wg_vec3){0 - post->across.x, 0, 0 - post->across.z}
                                                 : (wg_vec3){0, rule->surface == WG_ON_FLOOR ? -1 : 1, 0};
    wg_mesh_hit hit;
    if (!wg_mesh_cast(mesh, &(wg_line){c->point, toward, 0, farthest_surface}, &hit) ||
        wg_surface_of(hit.normal, rule->tolerance) != rule->surface)
        return false;
    c->point = hit.point;
    c->normal = hit.normal;
    c->slot = wg_hash_number(c->slot, mesh->seed);
    return true;
}

/* Gives it its cell and its key. `tries` counts for each of `cells`. WG_NO_SURFACE if it is in none. */
static wg_filter enter_cell(const wg_scatter *s, wg_candidate *c, wg_cells cells, uint32_t *tries)
{
    uint32_t side = (uint32_t)s->world->cells_per_side;
    c->cell = (wg_cell_coord){wg_floor(c->point.x / s->world->cell_size),
                              wg_floor(c->point.z / s->world->cell_size)};
    if (!wg_has_cells(wg_cells_in_both(cells, (wg_cells){c->cell, c->cell})))
        return WG_NO_SURFACE;
    uint32_t column = (uint32_t)(c->cell.x - s->chunk.first.x),
             row = (uint32_t)(c->cell.z - s->chunk.first.z);
    uint32_t try =
        tries[(c->cell.z - cells.first.z) * (cells.last.x - cells.first.x + 1) + c->cell.x - cells.first.x]++;
    c->own = column < side && row < side;
    c->key = ((uint32_t)s->rule->surface << WG_FACE_SHIFT) + try * side * side +
             (c->own ? row * side + column : 0);
    return try < WG_MAX_TRIES_PER_CHUNK / (side * side) ? WG_PASSED : WG_BY_CROWD;
}

static void try_posts(wg_scatter *s, uint16_t target, wg_cells cells, const wg_posts *posts)
{
    const wg_mesh *mesh = s->rule->targets.items[target].mesh;
    size_t first = s->candidates.count;
    uint32_t *tries = WG_ZEROED(posts->arena, uint32_t, wg_cell_count(cells));
    if (!tries || !wg_candidates_make_room(s, posts->count))
        return;
    for (uint32_t i = 0; i < posts->count; i++) {
        wg_post *post = &posts->items[i];
        wg_candidate c = {.slot = post->slot, .point = post->point, .target = target, .post = i};
        if (mesh && !reach_mesh(s->rule, mesh, post, &c))
            continue;
        wg_filter fate = enter_cell(s, &c, cells, tries);
        if (fate == WG_PASSED)
            fate = mesh ? wg_try_on_mesh(s, &c) : try_on_terrain(s, &c);
        c.fate = (uint8_t)fate;
        if (s->trace && c.own && fate < WG_PASSED)
            s->trace->counts[fate]++;
        if (s->observer && c.own && fate == WG_BY_CROWD)
            s->observer->crowded++;
        if (fate == WG_PASSED || fate == WG_UNTRIED)
            s->candidates.items[s->candidates.count++] = c;
    }
    wg_thin_candidates(s, first);
}

static wg_areas areas_followed(const wg_scatter *s, wg_rect rect)
{
    for (size_t i = 0; i < s->rule->lines.count; i++) {
        if (!s->rule->lines.items[i].zone)
            continue;
        rect = wg_rect_grown(rect, 2 * wg_post_reach(s->rule));
        wg_zones_near near = wg_zones_find(s->around->generator, &rect);
        return (wg_areas){near.areas.items, near.areas.count};
    }
    return (wg_areas){0};
}

void wg_find_post_candidates(wg_scatter *scatter, wg_cells cells)
{
    const wg_rule *rule = scatter->rule;
    wg_rect rect = wg_rect_grown(wg_cells_rect(cells, scatter->world->cell_size),
                                 rule->surface == WG_ON_WALL ? farthest_surface : 0.01);
    wg_posts posts = wg_find_posts(scatter->around->generator, rule, rect, areas_followed(scatter, rect));
    scatter->posts = posts.items;
    scatter->try_later = rule->join ? try_piece : wg_try_terrain;
    for (uint16_t target = 0; posts.count > 0 && target < rule->targets.count; target++)
        try_posts(scatter, target, cells, &posts);
}
