#include "server/stored/reading/sculpted_ground.h"

#include "server/gen/raycast.h"
#include "server/stored/reading/earthworks.h"

/* NULL if nothing in the rectangle is sculpted. */
static wg_sculpting *sculpting_in(wg_earthworks *earthworks, wg_rect rect)
{
    return wg_earthworks_survey(earthworks, &rect) ? &earthworks->sculpting : NULL;
}

wg_status wg_workspace_grid(wg_workspace *workspace, const wg_grid *grid, wg_ground *ground, wg_error *error)
{
    if (error->status != WG_OK || !wg_ground_grid(&workspace->generator, grid, ground))
        return wg_fail_memory(error);
    wg_earthworks earthworks = wg_workspace_earthworks(workspace, error);
    wg_earthworks_lift_grid(&earthworks, grid, ground->heights);
    wg_earthworks_close(&earthworks);
    return error->status;
}

wg_status wg_workspace_map(wg_workspace *workspace, double x, double z, double step, size_t columns,
                           size_t rows, wg_ground *ground, wg_error *error)
{
    wg_grid grid = {wg_grid_positions(&workspace->arena, x, 0, step, columns),
                    wg_grid_positions(&workspace->arena, z, 0, step, rows), columns, rows};
    return wg_workspace_grid(workspace, &grid, ground, error);
}

wg_status wg_workspace_spot(wg_workspace *workspace, double x, double z, wg_patch *quad, wg_spot *spot,
                            wg_error *error)
{
    if (error->status != WG_OK || !wg_spot_under(&workspace->generator, x, z, NULL, quad, spot))
        return wg_fail_memory(error);
    wg_earthworks earthworks = wg_workspace_earthworks(workspace, error);
    wg_quad_lift(quad, sculpting_in(&earthworks, (wg_rect){x, z, x, z}));
    wg_earthworks_close(&earthworks);
    return error->status;
}

bool wg_workspace_raycast(wg_workspace *workspace, wg_ray ray, wg_hit *hit, wg_error *error)
{
    wg_vec3 a = ray.origin;
    wg_vec3 b = wg_ray_at(&ray, ray.reach);
    wg_rect bounds = {wg_min(a.x, b.x), wg_min(a.z, b.z), wg_max(a.x, b.x), wg_max(a.z, b.z)};
    wg_earthworks earthworks = wg_workspace_earthworks(workspace, error);
    wg_arena_reset(&workspace->arena);
    bool found = wg_raycast(&workspace->generator, sculpting_in(&earthworks, bounds), ray, hit);
    wg_earthworks_close(&earthworks);
    if (workspace->arena.failed)
        wg_fail_memory(error);
    return found && !wg_is_beyond_edge(hit->point.x, hit->point.z) && error->status == WG_OK;
}

/* Planning the buildings around a point costs far more than a ray, so the last chunk's plans are kept. */
static wg_surroundings *surroundings_at(wg_workspace *workspace, const double position[3])
{
    enum { MOST_USES = 4096 }; /* each leaves a few samples in the arena */
    wg_ground_cache *cache = &workspace->ground;
    double size = workspace->setup->world->chunk_size;
    wg_chunk_coord at = wg_chunk_at(position[0], position[2], size);
    if (cache->uses_left == 0 || cache->arena.failed || !wg_chunk_same(at, cache->at)) {
        wg_rect bounds =
            wg_rect_grown((wg_rect){at.x * size, at.z * size, (at.x + 1) * size, (at.z + 1) * size}, 0.01);
        wg_arena_reset(&cache->arena);
        cache->generator = (wg_generator){workspace->setup->world, workspace->setup->kernels, &cache->arena};
        cache->around = wg_surroundings_of(&cache->generator, &bounds);
        cache->at = at;
        cache->uses_left = MOST_USES;
    }
    cache->uses_left--;
    return &cache->around;
}

double wg_workspace_ground(wg_workspace *workspace, const double position[3], wg_error *error)
{
    const wg_world *world = workspace->setup->world;
    /* From a little above, for what is sunk into its floor. */
    const double headroom = 0.1;
    wg_ray down = {{position[0], position[1] + headroom, position[2]}, {0, -1, 0}, 2 * WG_WORLD_HEIGHT};
    wg_surroundings *around = surroundings_at(workspace, position);
    wg_earthworks earthworks = wg_workspace_earthworks(workspace, error);
    around->sculpting =
        sculpting_in(&earthworks, (wg_rect){position[0], position[2], position[0], position[2]});
    wg_hit hit;
    wg_spot spot;
    double height = NAN;
    if (world->buildings.count + world->rooms.count + world->meshes.count > 0 &&
        wg_raycast_within(around, down, &hit))
        height = hit.point.y;
    else if (world->terrain.exists && wg_surroundings_spot(around, position[0], position[2], &spot))
        height = wg_spot_slant(&spot).y;
    /* The quad may have been sculpted by the next call. */
    around->spare = (wg_patch){0};
    around->sculpting = NULL;
    wg_earthworks_close(&earthworks);
    if (workspace->ground.arena.failed)
        wg_fail_memory(error);
    return height;
}
