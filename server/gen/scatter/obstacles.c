#include "server/gen/scatter/obstacles.h"

#include "server/gen/structures/plan_surfaces.h"
#include "server/world/definition/rings.h"

/* A parapet's height is not defined, so it is taken to be this. */
static const double parapet_height = 1.2;
/* What hangs on a wall may be rounded this far into it. */
static const double rounding = 0.002;

/* The ground from which a building keeps solids. */
static wg_rect surround_of(const wg_site *site)
{
    return wg_site_bounds(site, site->spec.style->kit.wall_thickness / 2 + WG_DOORSTEP_DEPTH);
}

bool wg_obstacles_are_near(const wg_scatter *scatter, const wg_candidate *candidate, double reach)
{
    if (!wg_on_terrain(scatter, candidate) || scatter->world->rooms.count > 0)
        return true;
    wg_vec3 at = candidate->point;
    wg_rect rect = wg_rect_grown((wg_rect){at.x, at.z, at.x, at.z}, reach);
    const wg_sites *sites = &scatter->around->sites;
    for (const wg_site *site = sites->items; site < sites->items + sites->count; site++) {
        wg_rect surround = surround_of(site);
        if (wg_rects_meet(&surround, &rect))
            return true;
    }
    return false;
}

/* ---- Buildings and endless rooms ---- */

typedef struct approach {
    const wg_plan *plan;
    const wg_body *body;
    bool on_roof, on_wall; /* of this plan's kit */
    wg_vec3 sunk;          /* how far a negative offset has moved the body into its wall */
} approach;

/* `rect` is in the plan's frame, and the heights are above its ground floor. */
static bool meets_box(const approach *a, wg_rect rect, double bottom, double top)
{
    const wg_plan *plan = a->plan;
    if (!plan->is_askew)
        rect = wg_plan_rect_to_world(plan, rect);
    wg_solid box = wg_solid_of_box((wg_volume){{rect.min_x, plan->origin.y + bottom, rect.min_z},
                                               {rect.max_x, plan->origin.y + top, rect.max_z}});
    if (plan->is_askew) {
        wg_vec3 middle = wg_plan_to_world(plan, box.center);
        box.center = (wg_vec3){middle.x, box.center.y, middle.z};
        box.axes[0] = wg_plan_turn(plan, box.axes[0]);
        box.axes[2] = wg_plan_turn(plan, box.axes[2]);
    }
    box.center = wg_vec3_add(box.center, a->sunk);
    return wg_body_intersects_solid(a->body, &box);
}

/* The highest point of the roof over a square, above the ground floor. Ridges lie on its edges or middle. */
static double top_of(const wg_plan *plan, wg_rect square)
{
    double top = plan->storeys * plan->kits[0]->storey_height;
    square = wg_rect_grown(square, -0.001);
    for (int i = 0; plan->roof.count > 0 && i < 9; i++) {
        const double shares[] = {0, 0.5, 1};
        wg_vec3 at =
            wg_plan_to_world(plan, (wg_vec3){square.min_x + (square.max_x - square.min_x) * shares[i % 3], 0,
                                             square.min_z + (square.max_z - square.min_z) * shares[i / 3]});
        wg_hit hit;
        if (wg_plan_cast_vertical(plan, plan->storeys, false, at.x, at.z, &hit))
            top = wg_max(top, hit.point.y - plan->origin.y);
    }
    return top;
}

/* One side of a square, beyond which is the open air. */
static bool meets_outer_wall(const approach *a, int column, int row, int heading)
{
    const wg_plan *plan = a->plan;
    const wg_kit *kit = plan->kits[0];
    int across = heading % 2 ? WG_ACROSS_X : WG_ACROSS_Z;
    column += heading == 1;
    row += heading == 0;
    wg_rect line =
        wg_squares_rect((wg_squares){column, row, across == WG_ACROSS_Z, across == WG_ACROSS_X}, kit->module);
    double eaves = plan->storeys * kit->storey_height;
    if (wg_kit_has(kit, WG_PARAPET) && plan->roof.count == 0 &&
        meets_box(a, wg_rect_grown(line, kit->wall_thickness / 2 - rounding), eaves, eaves + parapet_height))
        return true;
    wg_vec3 out = wg_turned((wg_vec3){0, 0, kit->wall_thickness / 2 + WG_DOORSTEP_DEPTH}, heading);
    wg_rect far = {line.min_x + out.x, line.min_z + out.z, line.max_x + out.x, line.max_z + out.z};
    for (int storey = 0; storey < plan->storeys && !a->on_roof; storey++) {
        wg_kind kind = wg_edge_kind(*wg_plan_edge(plan, storey, across, column, row));
        double floor = storey * kit->storey_height;
        if ((kind == WG_DOOR || (kind == WG_WINDOW && a->on_wall)) &&
            meets_box(a, wg_rect_union(&line, &far), floor + (kind == WG_WINDOW ? kit->sill_height : 0),
                      floor + kit->storey_height))
            return true;
    }
    return false;
}

/* All that is within the walls counts as solid, so nothing outside meets the furniture either. */
static bool meets_square(const approach *a, int column, int row)
{
    const wg_plan *plan = a->plan;
    const wg_kit *kit = plan->kits[0];
    if (!wg_plan_square(plan, 0, column, row))
        return false;
    wg_rect square = wg_squares_rect((wg_squares){column, row, 1, 1}, kit->module);
    if (!a->on_roof &&
        meets_box(a, wg_rect_grown(square, kit->wall_thickness / 2 - (a->on_wall ? rounding : 0)),
                  -kit->floor_thickness, top_of(plan, square)))
        return true;
    for (int heading = 0; plan->is_building && heading < 4; heading++) {
        wg_vec3 step = wg_turned((wg_vec3){0, 0, 1}, heading);
        if (!wg_plan_square(plan, 0, column + (int)step.x, row + (int)step.z) &&
            meets_outer_wall(a, column, row, heading))
            return true;
    }
    return false;
}

static bool meets_plan(const wg_scatter *s, const wg_candidate *c, const wg_body *body, const wg_plan *plan)
{
    const wg_kit *kit = plan->kits[0];
    wg_rect walls = wg_rect_grown(wg_plan_rect(plan), kit->wall_thickness / 2 + rounding);
    wg_vec3 at = wg_plan_from_world(plan, c->point);
    bool is_own = s->rule->targets.items[c->target].kit == kit && wg_rect_holds(&walls, at.x, at.z);
    approach a = {plan,
                  body,
                  is_own && s->rule->surface == WG_ON_FLOOR,
                  is_own && s->rule->surface == WG_ON_WALL,
                  {0, 0, 0}};
    if (a.on_wall)
        a.sunk = wg_vec3_scale(c->normal, wg_min(wg_throw_offset(s->rule, c->slot), 0));
    wg_rect rect = wg_rect_grown(wg_plan_rect_from_world(plan, wg_volume_rect(&body->bounds)),
                                 kit->wall_thickness / 2 + WG_DOORSTEP_DEPTH + s->rule->offset);
    wg_cells squares =
        wg_cells_within((wg_cells){{0, 0}, {plan->columns - 1, plan->rows - 1}}, &rect, kit->module);
    for (int row = squares.first.z; row <= squares.last.z; row++)
        for (int column = squares.first.x; column <= squares.last.x; column++)
            if (meets_square(&a, column, row))
                return true;
    return false;
}

static bool meets_kit(const wg_scatter *s, const wg_candidate *c, const wg_body *body, const wg_kit *kit,
                      double reach)
{
    wg_rect rect = wg_rect_grown(wg_volume_rect(&body->bounds), reach);
    wg_plans plans = wg_surroundings_plans(s->around, kit, &rect);
    for (size_t i = 0; i < plans.count; i++)
        if (meets_plan(s, c, body, plans.items[i]))
            return true;
    return false;
}

static bool meets_structure(const wg_scatter *s, const wg_candidate *c, const wg_body *body)
{
    wg_rect rect = wg_volume_rect(&body->bounds);
    const wg_sites *sites = &s->around->sites;
    for (const wg_site *site = sites->items; site < sites->items + sites->count; site++) {
        wg_rect surround = surround_of(site);
        double spread = fabs(site->walls.front.x) + fabs(site->walls.front.z);
        if (wg_rects_meet(&surround, &rect) &&
            meets_kit(s, c, body, &site->spec.style->kit, WG_DOORSTEP_DEPTH * spread))
            return true;
    }
    /* Laying out rooms is costly, and they are mostly far above or below. */
    for (size_t i = 0; i < s->world->joined_rooms.count; i++) {
        const wg_rooms *rooms = s->world->joined_rooms.items[i].members.items[0];
        const wg_kit *kit = &rooms->kit;
        if (body->bounds.max.y > rooms->floor_y - kit->floor_thickness &&
            body->bounds.min.y < rooms->floor_y + rooms->storeys * kit->storey_height &&
            meets_kit(s, c, body, kit, kit->wall_thickness / 2))
            return true;
    }
    return false;
}

/* ---- Meshes ---- */

typedef struct piercing {
    const wg_rule *rule;
    wg_vec3 away; /* from its own surface */
    const wg_solid *whole;
    wg_solid tip; /* all but the quarter nearest its own surface */
    bool found;
} piercing;

/* Rock is rough, so a solid may sink into its own kind of surface, and its foot into whatever does not face
 * it. */
static void try_triangle(void *context, const wg_vec3 corners[3], wg_vec3 normal)
{
    piercing *p = context;
    if (p->found)
        return;
    if (wg_vec3_dot(normal, p->away) < -0.5)
        p->found = wg_solid_intersects_triangle(p->whole, corners);
    else if (wg_surface_of(normal, p->rule->tolerance) != p->rule->surface ||
             wg_vec3_dot(normal, p->away) < 0)
        p->found = wg_solid_intersects_triangle(&p->tip, corners);
}

static wg_solid tip_of(const wg_solid *solid, wg_vec3 away)
{
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (fabs(wg_vec3_dot(solid->axes[i], away)) > fabs(wg_vec3_dot(solid->axes[axis], away)))
            axis = i;
    wg_solid tip = *solid;
    double shift = solid->half[axis] / (wg_vec3_dot(solid->axes[axis], away) > 0 ? 4 : -4);
    tip.center = wg_vec3_add(tip.center, wg_vec3_scale(solid->axes[axis], shift));
    tip.half[axis] *= 0.75;
    if (tip.is_round && axis != 1)
        tip.half[2 - axis] = tip.half[axis];
    return tip;
}

static bool pierces_mesh(const wg_scatter *s, const wg_candidate *c, const wg_body *body, const wg_mesh *mesh)
{
    wg_surface surface = s->rule->surface;
    piercing p = {.rule = s->rule,
                  .away =
                      surface == WG_ON_WALL ? c->normal : (wg_vec3){0, surface == WG_ON_FLOOR ? 1 : -1, 0}};
    for (const wg_body_part *part = body->parts; part < body->parts + body->part_count && !p.found; part++) {
        p.whole = &part->solid;
        p.tip = tip_of(p.whole, p.away);
        wg_mesh_each_triangle(mesh, &part->bounds, try_triangle, &p);
    }
    return p.found;
}

bool wg_body_meets_obstacle(const wg_scatter *scatter, const wg_candidate *candidate, const wg_body *body)
{
    const wg_mesh *mesh = wg_mesh_under(scatter, candidate);
    return body->part_count > 0 && (meets_structure(scatter, candidate, body) ||
                                    (mesh && pierces_mesh(scatter, candidate, body, mesh)));
}
