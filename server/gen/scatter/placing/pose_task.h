/* What the kernel in pose_kernel.c is given: candidates of one rule, each of which becomes one row. */
#ifndef WG_POSE_TASK_H
#define WG_POSE_TASK_H

#include "server/gen/scatter/candidates/candidate.h"

/* `candidates`, `turns` and `rows` have room for WG_MAX_LANES more. */
typedef struct wg_pose_task {
    const wg_world *world;
    const wg_rule *rule;
    const wg_candidate **candidates;
    size_t count;
    double corner_x, corner_z; /* of the chunk */
    uint32_t yaws;             /* each takes one of so many yaws; or with 0, its item of `turns` */
    wg_quat *turns;
    double align; /* the rule's, if the turn is in the frame of a floor; or else 0 */
    wg_placement *rows;
} wg_pose_task;

#endif
