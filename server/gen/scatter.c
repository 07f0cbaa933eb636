#include "server/gen/scatter.h"

/* Each use of a slot's hash has its own number, so that changing one key of a rule leaves the others' draws
 * alone. */
enum { DRAW_JITTER, DRAW_ROTATION, DRAW_SCALE };

typedef struct scattering {
    const wg_world *world;
    const wg_rule *rule;
    const wg_patch *patch;
    wg_draft *draft;
    uint32_t type;
} scattering;

/* Uniform over all orientations, by Shoemake's method. */
static wg_quat any_orientation(uint64_t draw)
{
    double split = wg_hash_unit(draw);
    double a = sqrt(1 - split);
    double b = sqrt(split);
    wg_quat q;
    wg_sincos(wg_hash_unit(wg_hash_number(draw, 0)), &q.x, &q.y);
    wg_sincos(wg_hash_unit(wg_hash_number(draw, 1)), &q.z, &q.w);
    return (wg_quat){q.x * a, q.y * a, q.z * b, q.w * b};
}

static wg_quat turn(wg_rotation rotation, uint64_t draw, double to_center_x, double to_center_z)
{
    switch (rotation) {
    case WG_ROTATE_RANDOM:
        return any_orientation(draw);
    case WG_ROTATE_RANDOM_YAW:
        return wg_quat_yaw(wg_hash_unit(draw));
    case WG_ROTATE_YAW4:
        return wg_quat_yaw(wg_hash_below(draw, 4) / 4.0);
    case WG_ROTATE_YAW8:
        return wg_quat_yaw(wg_hash_below(draw, 8) / 8.0);
    case WG_ROTATE_TOWARD_ORIGIN:
        return wg_quat_facing(to_center_x, to_center_z);
    default:
        return WG_NO_ROTATION;
    }
}

/* A coordinate within a cell, already on the grid of stored positions, so that the height is that of the
 * stored point. It stays short of the cell's far side, which may belong to the next chunk. */
static double jittered(const scattering *s, int32_t cell, uint32_t draw)
{
    double size = s->world->cell_size;
    double place = (cell + 0.5 + (draw * 0x1p-32 - 0.5) * s->rule->jitter) * size;
    return (double)(int32_t)(place * WG_POSITION_STEPS) / WG_POSITION_STEPS;
}

/* `cell` counts from the chunk's corner. The slot's roll has already passed the rule's chance. */
static void try_slot(const scattering *s, wg_cell_coord cell, uint32_t key, uint64_t slot)
{
    const wg_rule *rule = s->rule;
    uint64_t jitter = wg_hash_number(slot, DRAW_JITTER);
    double x = jittered(s, cell.x, (uint32_t)jitter);
    double z = jittered(s, cell.z, (uint32_t)(jitter >> 32));
    unsigned share = wg_ground_share(&s->patch->ground, wg_patch_nearest(s->patch, x, z), &rule->biomes);
    if (wg_hash_unit(slot) * 255 >= rule->chance * share)
        return;

    wg_ground_point point = wg_patch_point(s->patch, x, z);
    if (!wg_range_holds(rule->altitude, point.y) || !wg_range_holds(rule->upness, point.normal.y))
        return;
    if (!wg_draft_claim(s->draft, s->type, key, rule->on_occupied))
        return;

    double size = s->world->cell_size;
    wg_quat rotation = turn(rule->rotation, wg_hash_number(slot, DRAW_ROTATION), (cell.x + 0.5) * size - x,
                            (cell.z + 0.5) * size - z);
    if (rule->align > 0) {
        wg_vec3 up =
            wg_vec3_add(wg_vec3_scale(WG_UP, 1 - rule->align), wg_vec3_scale(point.normal, rule->align));
        rotation = wg_quat_mul(wg_quat_tilt(wg_vec3_unit(up)), rotation);
    }
    wg_vec3 position = wg_vec3_add((wg_vec3){x, point.y, z}, wg_vec3_scale(point.normal, rule->offset));
    double scale = rule->scale.min +
                   (rule->scale.max - rule->scale.min) * wg_hash_unit(wg_hash_number(slot, DRAW_SCALE));
    wg_draft_add(s->draft, s->type, wg_placement_make(key, position, rotation, scale));
}

void wg_scatter(const wg_world *world, const wg_rule *rule, wg_chunk_coord at, const wg_patch *patch,
                wg_draft *draft)
{
    wg_batch_type type = {rule->name, rule->name, rule->asset, rule->kind};
    scattering s = {world, rule, patch, draft,
                    wg_draft_add_type(draft, type, rule->persist ? WG_BATCH_NEW : WG_BATCH_DECORATION)};
    int32_t side = world->cells_per_side;
    int32_t every = rule->every;
    wg_cell_coord corner = {at.x * side, at.z * side};
    wg_cell_coord first = {wg_floor_mod(-corner.x, every), wg_floor_mod(-corner.z, every)};
    uint64_t passing = (uint64_t)(rule->chance * 0x1p53) + 1;

    for (int32_t try = 0; try < rule->per_cell; try++) {
        uint64_t seed = wg_hash_number(rule->seed, (uint64_t)try);
        for (int32_t z = first.z; z < side; z += every) {
            for (int32_t x = first.x; x < side; x += every) {
                uint64_t slot = wg_hash_number(seed, wg_pair(corner.x + x, corner.z + z));
                if (slot >> 11 < passing)
                    try_slot(&s, (wg_cell_coord){x, z}, (uint32_t)((try * side + z) * side + x), slot);
            }
        }
    }
}
