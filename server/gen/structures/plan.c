#include "server/gen/structures/plan.h"

bool wg_plan_clear(wg_plan *plan, wg_arena *arena)
{
    plan->squares = WG_ZEROED(arena, uint8_t, (size_t)(plan->columns * plan->rows));
    plan->edges =
        WG_ZEROED(arena, uint8_t, (size_t)(plan->storeys * 2 * (plan->rows + 1) * (plan->columns + 1)));
    return plan->squares && plan->edges;
}

wg_rect wg_plan_bounds(const wg_plan *plan)
{
    double module = plan->kits[0]->module;
    wg_vec3 near = plan->origin;
    wg_vec3 far = wg_plan_to_world(plan, (wg_vec3){plan->columns * module, 0, plan->rows * module});
    return (wg_rect){wg_min(near.x, far.x), wg_min(near.z, far.z), wg_max(near.x, far.x),
                     wg_max(near.z, far.z)};
}
