#include "server/gen/scatter/placing/stance.h"

#include "server/gen/base/solid.h"
#include "server/gen/scatter/placing/pose.h"
#include "server/gen/structures/plan_surfaces.h"

enum { ROUND_CORNERS = 16, MOST_STEPS = 16 };

/* The face of a solid that points most nearly at its surface, as a convex polygon. */
typedef struct base {
    wg_vec3 corners[ROUND_CORNERS];
    size_t count;
    wg_vec3 center, normal;
    double radius;
} base;

/* `up` is 1 on a floor, and -1 on a ceiling. */
static base base_of(const wg_world *world, const wg_solid *solid, double up)
{
    int axis = 1;
    for (int i = 0; i < 3; i += 2)
        if (fabs(solid->axes[i].y) > fabs(solid->axes[axis].y))
            axis = i;
    base b = {.normal = wg_vec3_scale(solid->axes[axis], solid->axes[axis].y * up > 0 ? -1 : 1)};
    b.center = wg_vec3_add(solid->center, wg_vec3_scale(b.normal, solid->half[axis]));
    wg_vec3 u = wg_vec3_scale(solid->axes[(axis + 1) % 3], solid->half[(axis + 1) % 3]);
    wg_vec3 v = wg_vec3_scale(solid->axes[(axis + 2) % 3], solid->half[(axis + 2) % 3]);
    b.radius = sqrt(wg_vec3_dot(u, u) + wg_vec3_dot(v, v));
    b.count = solid->is_round && axis == 1 ? ROUND_CORNERS : 4;
    for (size_t i = 0; i < b.count; i++) {
        /* A circle lies within the polygon that is this much wider. */
        const double wider = 1.0196;
        double along_u = i == 1 || i == 2 ? 1 : -1, along_v = i >= 2 ? 1 : -1;
        if (b.count == ROUND_CORNERS) {
            const float *half_angle = world->yaws[i * (WG_YAW_STEPS / ROUND_CORNERS)];
            along_u = wider * 2 * half_angle[0] * half_angle[1];
            along_v = wider * (1 - 2.0 * half_angle[0] * half_angle[0]);
        }
        b.corners[i] =
            wg_vec3_add(b.center, wg_vec3_add(wg_vec3_scale(u, along_u), wg_vec3_scale(v, along_v)));
    }
    return b;
}

static wg_vec3 between(wg_vec3 a, wg_vec3 b, double share)
{
    return wg_vec3_add(a, wg_vec3_scale(wg_vec3_sub(b, a), share));
}

/* ---- On the terrain ----
 *
 * The base is flat, and so is each triangle of the ground. So the most air is at a corner of the base, where
 * its rim crosses an edge of a triangle, or over a sample. */

static double air_at(const wg_patch *patch, wg_vec3 point)
{
    wg_spot spot;
    return wg_patch_find(patch, point.x, point.z, &spot) ? point.y - wg_spot_slant(&spot).y : -INFINITY;
}

static double air_under_edge(const wg_patch *patch, wg_vec3 a, wg_vec3 b)
{
    double most = air_at(patch, a);
    /* The edges of triangles lie where one of these is a whole number of samples. */
    const double from[] = {a.x, a.z, a.x - a.z}, to[] = {b.x, b.z, b.x - b.z};
    for (size_t i = 0; i < WG_COUNT(from); i++) {
        double start = from[i] * patch->per_metre, end = to[i] * patch->per_metre;
        for (int32_t line = wg_floor(wg_min(start, end)) + 1; line < wg_max(start, end); line++)
            most = wg_max(most, air_at(patch, between(a, b, (line - start) / (end - start))));
    }
    return most;
}

static bool covers(const base *b, double x, double z)
{
    int lefts = 0, rights = 0;
    for (size_t i = 0; i < b->count; i++) {
        wg_vec3 from = b->corners[i], to = b->corners[(i + 1) % b->count];
        double side = (to.x - from.x) * (z - from.z) - (to.z - from.z) * (x - from.x);
        lefts += side > 0;
        rights += side < 0;
    }
    return lefts == 0 || rights == 0;
}

/* The chunk's own patch, or else `spare`, which is sampled. NULL if memory runs out. */
static const wg_patch *patch_under(const wg_scatter *s, const wg_rect *rect, wg_patch *spare)
{
    const wg_patch *own = &s->around->patch;
    wg_spot spot;
    if (wg_patch_find(own, rect->min_x, rect->min_z, &spot) &&
        wg_patch_find(own, rect->max_x, rect->max_z, &spot))
        return own;
    *spare = (wg_patch){wg_floor(rect->min_x * own->per_metre),
                        wg_floor(rect->min_z * own->per_metre),
                        own->sample_size,
                        own->per_metre,
                        {0}};
    size_t columns = (size_t)(wg_floor(rect->max_x * own->per_metre) - spare->first_x) + 2;
    size_t rows = (size_t)(wg_floor(rect->max_z * own->per_metre) - spare->first_z) + 2;
    wg_arena *arena = s->around->generator->arena;
    wg_grid grid = {wg_grid_positions(arena, 0, spare->first_x, own->sample_size, columns),
                    wg_grid_positions(arena, 0, spare->first_z, own->sample_size, rows), columns, rows};
    return wg_ground_grid(s->around->generator, &grid, &spare->ground) ? spare : NULL;
}

static double air_over_terrain(const wg_scatter *s, const base *b)
{
    wg_volume box = WG_NO_VOLUME;
    for (size_t i = 0; i < b->count; i++)
        box = wg_volume_with(box, b->corners[i]);
    wg_rect rect = wg_rect_grown(wg_volume_rect(&box), 0.001);
    wg_patch spare;
    const wg_patch *patch = patch_under(s, &rect, &spare);
    if (!patch)
        return INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < b->count; i++)
        most = wg_max(most, air_under_edge(patch, b->corners[i], b->corners[(i + 1) % b->count]));
    for (int32_t row = wg_floor(box.min.z * patch->per_metre) + 1; row * patch->sample_size < box.max.z;
         row++) {
        for (int32_t column = wg_floor(box.min.x * patch->per_metre) + 1;
             column * patch->sample_size < box.max.x; column++) {
            double x = column * patch->sample_size, z = row * patch->sample_size;
            double y = b->center.y -
                       ((x - b->center.x) * b->normal.x + (z - b->center.z) * b->normal.z) / b->normal.y;
            if (covers(b, x, z))
                most = wg_max(most, air_at(patch, (wg_vec3){x, y, z}));
        }
    }
    return most;
}

/* ---- On a mesh or a roof, where rays find the surface ---- */

/* Infinite if there is no surface within `slack` of the point. */
static double air_at_ray(const wg_scatter *s, const wg_candidate *found, wg_vec3 point, double up,
                         double slack)
{
    const wg_mesh *mesh = wg_mesh_under(s, found);
    if (mesh) {
        wg_line line = {point, {0, -up, 0}, -slack, slack};
        double nearest = INFINITY;
        for (wg_mesh_hit hit; wg_mesh_cast_next(mesh, &line, &hit);)
            nearest = fabs(hit.distance) < fabs(nearest) ? hit.distance : nearest;
        return nearest;
    }
    const wg_plans *plans = &s->plans[found->target];
    wg_hit hit;
    for (size_t i = 0; i < plans->count; i++)
        if (wg_plan_cast_vertical(plans->items[i], wg_slot_level(found->key), up < 0, point.x, point.z, &hit))
            return (point.y - hit.point.y) * up;
    return INFINITY;
}

static double air_by_rays(const wg_scatter *s, const wg_candidate *found, const base *b, double up)
{
    const double step = 0.05;
    double slack = 2 * b->radius + fabs(b->center.y - found->point.y) + 0.1;
    double most = air_at_ray(s, found, b->center, up, slack);
    for (size_t i = 0; i < b->count && most < INFINITY; i++) {
        wg_vec3 from = b->corners[i], to = b->corners[(i + 1) % b->count], edge = wg_vec3_sub(to, from);
        int steps = (int)wg_min(sqrt(wg_vec3_dot(edge, edge)) / step + 1, MOST_STEPS);
        for (int k = 0; k < steps; k++)
            most = wg_max(most, air_at_ray(s, found, between(from, to, (double)k / steps), up, slack));
    }
    return most;
}

/* ---- A whole item ---- */

static double air_under(const wg_scatter *s, const wg_candidate *found, const wg_solid *solid, double up)
{
    base b = base_of(s->world, solid, up);
    return wg_on_terrain(s, found) ? air_over_terrain(s, &b) : air_by_rays(s, found, &b, up);
}

/* Of a prefab, only the members at the level of its origin stand on the surface. */
static double air_under_prefab(const wg_scatter *s, const wg_candidate *found, const wg_prefab *prefab,
                               const wg_group_item *origin, double up)
{
    const double level = 0.05;
    double most = 0;
    for (const wg_prefab_member *m = prefab->members.items; m < prefab->members.items + prefab->members.count;
         m++) {
        const wg_asset *asset = WG_FIND(s->world->assets, m->asset);
        if (!asset)
            continue;
        wg_solid solid = wg_solid_posed(asset, s->rule->surface, m->position, m->rotation, m->scale);
        if (wg_solid_farthest(&solid, (wg_vec3){0, -up, 0}).y * up > level)
            continue;
        wg_vec3 at = wg_vec3_add(origin->position,
                                 wg_quat_rotate(origin->rotation, wg_vec3_scale(m->position, origin->scale)));
        solid = wg_solid_posed(asset, s->rule->surface, at, wg_quat_mul(origin->rotation, m->rotation),
                               origin->scale * m->scale);
        most = wg_max(most, air_under(s, found, &solid, up));
    }
    return most;
}

bool wg_stand(const wg_scatter *scatter, const wg_candidate *found, const wg_prefab *prefab,
              wg_group_item *item)
{
    const wg_rule *rule = scatter->rule;
    double raised = item->position.y;
    item->position = wg_candidate_position(rule, found);
    item->rotation =
        wg_pose(rule, found->normal, wg_tilted(rule, found->slot + item->number, item->rotation));
    if (!rule->settle)
        return true;

    /* What an offset lifts or sinks stays that far from where it would have settled. */
    wg_group_item resting = *item;
    resting.position = (wg_vec3){found->point.x, found->point.y - raised, found->point.z};
    double up = rule->surface == WG_ON_CEILING ? -1 : 1, air = 0;
    const wg_asset *asset = prefab ? NULL : WG_FIND(scatter->world->assets, item->asset);
    if (prefab) {
        air = air_under_prefab(scatter, found, prefab, &resting, up);
    } else if (asset) {
        wg_solid solid = wg_solid_posed(asset, rule->surface, resting.position, item->rotation, item->scale);
        air = air_under(scatter, found, &solid, up);
    }
    if (air > 0 && air < INFINITY)
        item->position.y = wg_snap(item->position.y - air * up);
    return air < INFINITY;
}
