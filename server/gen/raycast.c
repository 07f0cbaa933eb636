#include "server/gen/raycast.h"

#include "server/gen/structures/plan_surfaces.h"

/* How far a point of the ray is above the ground. */
static bool clearance(wg_surroundings *around, const wg_ray *ray, double distance, double *above,
                      wg_slant *slant)
{
    wg_vec3 point = wg_ray_at(ray, distance);
    wg_spot spot;
    if (!wg_surroundings_spot(around, point.x, point.z, &spot))
        return false;
    *slant = wg_spot_slant(&spot);
    *above = point.y - slant->y;
    return true;
}

/* The first distance past `after` at which start + pace * distance is a whole number. */
static double next_crossing(double start, double pace, double after)
{
    if (pace == 0)
        return INFINITY;
    double value = start + pace * after;
    double distance = ((pace > 0 ? floor(value + 1e-6) + 1 : ceil(value - 1e-6) - 1) - start) / pace;
    return distance > after ? distance : INFINITY;
}

/* Between the edges of the triangles the ray's height above them is linear. Following that one function,
 * rather than testing triangles one by one, leaves no crack to slip through. */
static bool cast_terrain(wg_surroundings *around, wg_ray *ray, wg_hit *hit)
{
    double size = around->generator->world->sample_size;
    wg_vec3 start = wg_vec3_scale(ray->origin, 1 / size);
    wg_vec3 pace = wg_vec3_scale(ray->direction, 1 / size);
    double from = 0, before, after;
    wg_slant slant;
    if (!clearance(around, ray, from, &before, &slant))
        return false;
    while (from < ray->reach) {
        double to = wg_min(wg_min(next_crossing(start.x, pace.x, from), next_crossing(start.z, pace.z, from)),
                           wg_min(next_crossing(start.x - start.z, pace.x - pace.z, from), ray->reach));
        if (!clearance(around, ray, to, &after, &slant))
            return false;
        if (before >= 0 && after <= 0 && after < before) {
            ray->reach = from + (to - from) * before / (before - after);
            clearance(around, ray, (from + to) / 2, &after, &slant);
            *hit = (wg_hit){.distance = ray->reach,
                            .point = wg_ray_at(ray, ray->reach),
                            .normal = wg_slant_normal(slant, size)};
            return true;
        }
        from = to;
        before = after;
    }
    return false;
}

static wg_rect bounds_of(const wg_ray *ray)
{
    wg_vec3 a = ray->origin;
    wg_vec3 b = wg_ray_at(ray, ray->reach);
    return wg_rect_grown((wg_rect){wg_min(a.x, b.x), wg_min(a.z, b.z), wg_max(a.x, b.x), wg_max(a.z, b.z)},
                         0.01);
}

static bool cast_stretch(wg_surroundings *around, wg_ray ray, wg_hit *hit)
{
    wg_rect bounds = bounds_of(&ray);
    bool found = around->generator->world->terrain.exists && cast_terrain(around, &ray, hit);
    /* A ground floor lies exactly on the levelled ground, and wins. */
    if (found)
        ray.reach += 1e-4;
    wg_plans plans = wg_surroundings_plans(around, NULL, &bounds);
    for (size_t i = 0; i < plans.count; i++) {
        wg_hit own;
        /* Two blocks both have the wall between them. Only the block with a room on the ray's side knows
         * the wall's kit. */
        if (!wg_plan_cast(plans.items[i], &ray, &own) ||
            (!own.kit && found && own.distance > hit->distance - 1e-6))
            continue;
        if (!own.kit)
            own.kit = plans.items[i]->kits[0];
        *hit = own;
        ray.reach += 1e-7;
        found = true;
    }
    return found;
}

/* Narrows a stretch of a ray to where one of its coordinates is from `low` to `high`. */
static void clip(wg_range *stretch, double start, double pace, double low, double high)
{
    const double margin = 0.01;
    if (pace == 0) {
        stretch->max = start < low - margin || start > high + margin ? -1 : stretch->max;
        return;
    }
    double a = (low - margin - start) / pace, b = (high + margin - start) / pace;
    *stretch = (wg_range){wg_max(stretch->min, wg_min(a, b)), wg_min(stretch->max, wg_max(a, b))};
}

/* The ray starts anew at the mesh's box, since within the mesh it has only a float's precision. */
static bool cast_mesh(const wg_mesh *mesh, wg_ray *ray, wg_hit *hit)
{
    const double behind = 1e-4; /* so that a ray that starts on a surface meets it, as on terrain */
    const wg_volume *box = &mesh->bounds;
    wg_range stretch = {0, ray->reach};
    clip(&stretch, ray->origin.x, ray->direction.x, box->min.x, box->max.x);
    clip(&stretch, ray->origin.y, ray->direction.y, box->min.y, box->max.y);
    clip(&stretch, ray->origin.z, ray->direction.z, box->min.z, box->max.z);
    wg_line line = {wg_ray_at(ray, stretch.min), ray->direction, -behind, stretch.max - stretch.min};
    wg_mesh_hit own;
    if (stretch.min > stretch.max || !wg_mesh_cast(mesh, &line, &own))
        return false;
    ray->reach = wg_max(stretch.min + own.distance, 0);
    *hit = (wg_hit){.distance = ray->reach, .point = own.point, .normal = own.normal, .mesh = mesh};
    return true;
}

static bool cast_generated(const wg_generator *generator, wg_sculpting *sculpting, wg_ray ray, wg_hit *hit)
{
    /* Stretches overlap a little, so that a surface exactly between two is not missed. */
    const double overlap = 1e-3;
    double sideways = sqrt(ray.direction.x * ray.direction.x + ray.direction.z * ray.direction.z);
    double stretch = generator->world->chunk_size / wg_max(sideways, 1e-9);
    for (int i = 0; i * stretch <= ray.reach && !generator->arena->failed; i++) {
        double from = i * stretch;
        wg_ray part = {wg_ray_at(&ray, from), ray.direction, wg_min(stretch + overlap, ray.reach - from)};
        wg_rect bounds = bounds_of(&part);
        wg_arena_reset(generator->arena);
        wg_surroundings around = wg_surroundings_of(generator, &bounds);
        around.sculpting = sculpting;
        if (cast_stretch(&around, part, hit)) {
            hit->distance += from;
            return !generator->arena->failed;
        }
    }
    return false;
}

static bool cast_meshes(const wg_world *world, wg_ray *ray, wg_hit *hit)
{
    bool found = false;
    for (size_t i = 0; i < world->meshes.count; i++)
        found |= cast_mesh(&world->meshes.items[i], ray, hit);
    return found;
}

bool wg_raycast(const wg_generator *generator, wg_sculpting *sculpting, wg_ray ray, wg_hit *hit)
{
    bool found = cast_meshes(generator->world, &ray, hit);
    found |= cast_generated(generator, sculpting, ray, hit);
    return found && !generator->arena->failed;
}

bool wg_raycast_within(wg_surroundings *around, wg_ray ray, wg_hit *hit)
{
    bool found = cast_meshes(around->generator->world, &ray, hit);
    found |= cast_stretch(around, ray, hit);
    return found && !around->generator->arena->failed;
}
