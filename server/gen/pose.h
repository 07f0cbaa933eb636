/* How a feature is turned. Assets are modelled as they stand or hang, with +Z in front. */
#ifndef WG_POSE_H
#define WG_POSE_H

#include "server/gen/candidate.h"

/* What the rule's `rotation` gives, in the frame of the surface. */
wg_quat wg_throw_turn(const wg_scatter *scatter, const wg_candidate *candidate);

/* From the frame of a surface to the world. +Y is up, and on walls +Z faces the way that the normal does.
 * `align` tilts +Y toward the normal of a floor or away from that of a ceiling, and +Z toward that of a wall.
 */
wg_quat wg_surface_frame(const wg_rule *rule, wg_vec3 normal);

static inline wg_quat wg_pose(const wg_rule *rule, wg_vec3 normal, wg_quat turn)
{
    return rule->align == 0 && rule->surface != WG_ON_WALL
               ? turn
               : wg_quat_mul(wg_surface_frame(rule, normal), turn);
}

#endif
