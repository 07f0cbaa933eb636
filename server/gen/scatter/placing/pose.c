#include "server/gen/scatter/placing/pose.h"

#include "server/gen/scatter/candidates/landmark_filter.h"

/* Uniform over all orientations, by Shoemake's method. */
wg_quat wg_any_orientation(uint64_t draw)
{
    double split = wg_hash_unit(draw);
    double a = sqrt(1 - split);
    double b = sqrt(split);
    wg_quat q;
    wg_sincos(wg_hash_unit(wg_hash_number(draw, 0)), &q.x, &q.y);
    wg_sincos(wg_hash_unit(wg_hash_number(draw, 1)), &q.z, &q.w);
    return (wg_quat){q.x * a, q.y * a, q.z * b, q.w * b};
}

wg_quat wg_tilted(const wg_rule *rule, uint64_t slot, wg_quat turn)
{
    if (rule->tilt.max == 0)
        return turn;
    uint64_t draw = wg_hash_number(slot, WG_DRAW_TILT);
    double x, z, sine, cosine;
    wg_sincos(wg_hash_unit(wg_hash_number(draw, 0)), &x, &z);
    wg_sincos(wg_pick_in_range(rule->tilt, draw) / 720, &sine, &cosine);
    if (rule->surface == WG_ON_WALL)
        return wg_quat_mul((wg_quat){0, 0, x < 0 ? -sine : sine, cosine}, turn);
    return wg_quat_mul((wg_quat){x * sine, 0, z * sine, cosine}, turn);
}

/* A feature within a rounding step of its cell's centre has no direction to it, and is not turned. */
static wg_quat toward_centre(const wg_candidate *candidate, double cell_size)
{
    double x = (candidate->cell.x + 0.5) * cell_size - candidate->point.x;
    double z = (candidate->cell.z + 0.5) * cell_size - candidate->point.z;
    return wg_max(fabs(x), fabs(z)) * WG_POSITION_STEPS < 1 ? WG_NO_ROTATION : wg_quat_facing(x, z);
}

/* A plan's walls are square to their rays, so there the front already points that way. */
static wg_quat back_along_ray(const wg_scatter *scatter, const wg_candidate *candidate)
{
    if (!wg_mesh_under(scatter, candidate) || scatter->rule->sampling != WG_SAMPLE_RAYS)
        return WG_NO_ROTATION;
    wg_vec3 ray = wg_face_direction(wg_slot_face(candidate->key));
    wg_vec3 normal = candidate->normal;
    return wg_quat_facing(ray.z * normal.x - ray.x * normal.z, 0 - (ray.x * normal.x + ray.z * normal.z));
}

wg_quat wg_turn_toward_origin(const wg_scatter *scatter, const wg_candidate *candidate)
{
    return scatter->rule->surface == WG_ON_WALL ? back_along_ray(scatter, candidate)
                                                : toward_centre(candidate, scatter->world->cell_size);
}

wg_quat wg_turn_with_landmark(const wg_scatter *scatter, const wg_candidate *candidate)
{
    const wg_rule *rule = scatter->rule;
    wg_post post = {0};
    if (rule->has_posts) {
        post = scatter->posts[candidate->post];
    } else {
        const wg_claim *ground = wg_targeted_claim_at(scatter, wg_candidate_position(rule, candidate));
        post.along = ground ? ground->frame.front : post.along;
        post.across = wg_xz_quarter(post.along);
    }
    wg_xz front = rule->rotation.kind == WG_ROTATE_ALONG ? post.along : post.across;
    return wg_quat_facing(front.x, front.z);
}

wg_quat wg_wall_frame(wg_vec3 normal, double align)
{
    wg_quat facing = wg_quat_facing(normal.x, normal.z);
    if (normal.y == 0 || align == 0)
        return facing;
    double level = sqrt(normal.x * normal.x + normal.z * normal.z);
    wg_vec3 up = wg_vec3_unit((wg_vec3){0, 1 - align + align * level, 0 - align * normal.y});
    return wg_quat_mul(facing, wg_quat_tilt(up));
}
