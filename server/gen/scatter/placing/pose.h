/* How a feature is turned. Assets are modelled as they stand or hang, with +Z in front. */
#ifndef WG_POSE_H
#define WG_POSE_H

#include "server/gen/scatter/candidates/candidate.h"

/* These four are the rarer cases of the functions below. The common cases are inline, since passing a
 * quaternion through memory takes longer than working it out. */
wg_quat wg_any_orientation(uint64_t draw);
wg_quat wg_turn_toward_origin(const wg_scatter *scatter, const wg_candidate *candidate);
wg_quat wg_turn_with_landmark(const wg_scatter *scatter, const wg_candidate *candidate);
wg_quat wg_wall_frame(wg_vec3 normal, double align);

static inline wg_quat wg_one_of_yaws(const wg_world *world, uint64_t draw, uint32_t count)
{
    const float *yaw = world->yaws[wg_hash_below(draw, count) * (WG_YAW_STEPS / count)];
    return (wg_quat){0, yaw[0], 0, yaw[1]};
}

/* How many yaws it chooses among, or 0 if it is another kind of rotation. */
static inline uint32_t wg_yaw_count(wg_turning turning)
{
    return turning.kind == WG_ROTATE_RANDOM_YAW ? WG_YAW_STEPS
           : turning.kind == WG_ROTATE_YAW4     ? 4
           : turning.kind == WG_ROTATE_YAW8     ? 8
                                                : 0;
}

/* What the rule's `rotation` gives, in the frame of the surface. */
static inline wg_quat wg_rule_turn(const wg_world *world, const wg_rule *rule, uint64_t slot)
{
    uint64_t draw = wg_hash_number(slot, WG_DRAW_ROTATION);
    uint32_t yaws = wg_yaw_count(rule->rotation);
    return yaws > 0                                  ? wg_one_of_yaws(world, draw, yaws)
           : rule->rotation.kind == WG_ROTATE_RANDOM ? wg_any_orientation(draw)
           : rule->rotation.kind == WG_ROTATE_FIXED  ? rule->rotation.fixed
                                                     : WG_NO_ROTATION;
}

/* The same for a candidate, which can also turn toward the origin of its ray, or with a landmark. What
 * stands on a structure turns with that. */
static inline wg_quat wg_throw_turn(const wg_scatter *scatter, const wg_candidate *candidate)
{
    const wg_rule *rule = scatter->rule;
    if (rule->rotation.kind == WG_ROTATE_TOWARD_ORIGIN)
        return wg_turn_toward_origin(scatter, candidate);
    if (wg_turns_with_landmark(rule->rotation))
        return wg_turn_with_landmark(scatter, candidate);
    wg_quat turn = wg_rule_turn(scatter->world, rule, candidate->slot);
    const wg_target *target = &rule->targets.items[candidate->target];
    return target->kit && !target->furnished && rule->surface != WG_ON_WALL
               ? wg_plans_follow(&scatter->plans[candidate->target], candidate->point, turn)
               : turn;
}

/* Leans a turn by what the rule's `tilt` gives for a slot's hash, in a random direction.
 * On a wall it stays flat against that, and hangs crooked. */
wg_quat wg_tilted(const wg_rule *rule, uint64_t slot, wg_quat turn);

/* From the frame of a surface to the world. +Y is up, and on walls +Z faces the way that the normal does.
 * `align` tilts +Y toward the normal of a floor or away from that of a ceiling, and +Z toward that of a wall.
 */
static inline wg_quat wg_surface_frame(const wg_rule *rule, wg_vec3 normal)
{
    if (rule->surface == WG_ON_WALL)
        return wg_wall_frame(normal, rule->align);
    wg_vec3 up = wg_vec3_scale(normal, rule->surface == WG_ON_CEILING ? -1 : 1);
    if (rule->align < 1)
        up = wg_vec3_unit(wg_vec3_add(wg_vec3_scale(WG_UP, 1 - rule->align), wg_vec3_scale(up, rule->align)));
    return wg_quat_tilt(up);
}

static inline wg_quat wg_pose(const wg_rule *rule, wg_vec3 normal, wg_quat turn)
{
    return rule->align == 0 && rule->surface != WG_ON_WALL
               ? turn
               : wg_quat_mul(wg_surface_frame(rule, normal), turn);
}

#endif
