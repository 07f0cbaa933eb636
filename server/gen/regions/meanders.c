/* A valley is one smooth curve from node to node. Its river crosses that at an angle, to the left and the
 * right in turn, and the flatter the land, the greater the angle. */
#include "server/gen/regions/meanders.h"

#include "server/gen/regions/grid_window.h"

enum { MAX_BENDS = 6, POINTS_PER_BEND = 8, MIN_POINTS = 16 };

/* A point that a curve passes through. */
typedef struct knot {
    wg_xz at;
    wg_xz heading; /* a unit vector */
    double swing;  /* of the river from that heading, in turns */
} knot;

static const wg_rivers *rivers_of(const wg_node_reader *drains)
{
    return drains->generator->world->terrain.rivers;
}

static double spring_area(const wg_rivers *rivers)
{
    return 15 / rivers->density;
}

bool wg_river_leaves(wg_node_reader *drains, wg_lattice_node node)
{
    const wg_node_drainage *drain = wg_drain_at(drains, node);
    return drain->way != WG_NO_HEADING && drain->area >= spring_area(rivers_of(drains)) &&
           (drain->cover != WG_IN_LAKE ||
            wg_drain_at(drains, wg_node_beside(node, drain->way))->cover != WG_IN_LAKE);
}

static double narrowest(const wg_node_reader *drains)
{
    return WG_NARROWEST_RIVER * drains->generator->world->sample_size;
}

static double width_at(wg_node_reader *drains, wg_lattice_node node)
{
    const wg_rivers *rivers = rivers_of(drains);
    double first = sqrt(spring_area(rivers));
    double grown = wg_max(sqrt(wg_drain_at(drains, node)->area) - first, 0) / (sqrt(WG_MAX_DRAINED) - first);
    grown *= 1 - 0.25 * wg_node_random(rivers, node, WG_FOR_WIDTH);
    return wg_max(rivers->width.min + (rivers->width.max - rivers->width.min) * grown, narrowest(drains));
}

static wg_xz mix(wg_xz a, wg_xz b, double t)
{
    return (wg_xz){a.x + (b.x - a.x) * t, a.z + (b.z - a.z) * t};
}

static wg_xz heading_from(wg_xz a, wg_xz b)
{
    double length = wg_xz_distance(a, b);
    return length > 0 ? (wg_xz){(b.x - a.x) / length, (b.z - a.z) / length} : (wg_xz){1, 0};
}

static wg_xz turned(wg_xz heading, double turns)
{
    double sine, cosine;
    wg_sincos(turns, &sine, &cosine);
    return (wg_xz){heading.x * cosine - heading.z * sine, heading.x * sine + heading.z * cosine};
}

static knot swung(knot straight)
{
    return (knot){straight.at, turned(straight.heading, straight.swing), straight.swing};
}

static double swing_for(double gradient, double random)
{
    return (0.06 + 0.19 * (1 - wg_ease_between(0.002, 0.06, gradient))) * (0.35 + 0.65 * random);
}

static size_t rivers_into(wg_node_reader *drains, wg_lattice_node node)
{
    size_t count = 0;
    for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS; way++) {
        wg_lattice_node other = wg_node_beside(node, way);
        count += wg_drain_at(drains, other)->way == wg_heading_back(way) && wg_river_leaves(drains, other);
    }
    return count;
}

static bool is_ashore(wg_node_reader *drains, wg_lattice_node node)
{
    uint8_t cover = wg_drain_at(drains, node)->cover;
    return cover != WG_IN_LAKE && cover != WG_IN_SEA;
}

/* Whether the node's line goes on as that of the next, rather than joining it from the side or ending. */
static bool carries_on(wg_node_reader *drains, wg_lattice_node node)
{
    wg_lattice_heading way = wg_drain_at(drains, node)->way;
    const wg_node_drainage *next = wg_drain_at(drains, wg_node_beside(node, way));
    return way != WG_NO_HEADING && next->source == wg_heading_back(way) && next->cover != WG_IN_LAKE;
}

/* How far a point is from the rivers that pass beside a node, as straight lines; from 0 to 1, which is ample.
 */
static double room_at(wg_node_reader *drains, wg_lattice_node node, wg_xz at)
{
    const wg_rivers *rivers = rivers_of(drains);
    const wg_node_drainage *drain = wg_drain_at(drains, node);
    double room = 1;
    for (wg_lattice_heading way = 1; way <= WG_NEIGHBOURS; way++) {
        wg_lattice_node other = wg_node_beside(node, way);
        if (way == drain->source || way == drain->way || !wg_river_leaves(drains, other))
            continue;
        wg_lattice_node next = wg_node_beside(other, wg_drain_at(drains, other)->way);
        wg_xz from = wg_node_position(rivers, other);
        wg_xz to = wg_same_node(next, node) ? from : wg_node_position(rivers, next);
        wg_segment line = wg_segment_from(from.x, from.z, to.x, to.z);
        float along;
        room = wg_min(room, wg_segment_distance(&line, at.x, at.z, &along) / (0.85 * rivers->spacing));
    }
    return room;
}

/* Where the valley passes a node. Cutting corners and stepping aside hide the lattice's axes, but must not
 * lead into other water. */
static wg_xz place_of(wg_node_reader *drains, wg_lattice_node node)
{
    const wg_rivers *rivers = rivers_of(drains);
    const wg_node_drainage *drain = wg_drain_at(drains, node);
    wg_lattice_node before = wg_node_beside(node, drain->source);
    wg_lattice_node after = wg_node_beside(node, drain->way);
    wg_xz own = wg_node_position(rivers, node);
    if (!is_ashore(drains, node) || !is_ashore(drains, before) || !is_ashore(drains, after) ||
        drain->way == WG_NO_HEADING)
        return own;
    wg_xz from = wg_node_position(rivers, before);
    wg_xz to = wg_node_position(rivers, after);
    wg_xz heading = heading_from(from, to);
    wg_xz cut = mix(own, mix(from, to, 0.5), 0.62);
    double aside = 0.2 * rivers->spacing * (2 * wg_node_random(rivers, node, WG_FOR_ASIDE) - 1);
    wg_xz moved = {cut.x - heading.z * aside, cut.z + heading.x * aside};
    double room = room_at(drains, node, own);
    bool is_free = room_at(drains, node, moved) >= room && carries_on(drains, node);
    return is_free ? moved : mix(own, moved, 0.2 * room);
}

static wg_xz known_place_of(wg_tracer *tracer, wg_lattice_node node)
{
    struct wg_known_pass *known = &tracer->passes[wg_node_slot(node, WG_KNOWN_PASSES_SIDE)];
    if (known->id != wg_node_id(node))
        *known = (struct wg_known_pass){wg_node_id(node), place_of(tracer->drains, node)};
    return known->at;
}

static knot knot_at(wg_tracer *tracer, wg_lattice_node node)
{
    wg_node_reader *drains = tracer->drains;
    const wg_rivers *rivers = rivers_of(drains);
    const wg_node_drainage *drain = wg_drain_at(drains, node);
    wg_lattice_node before = wg_node_beside(node, drain->source);
    wg_lattice_node after = wg_node_beside(node, drain->way);
    wg_xz from = known_place_of(tracer, before), at = known_place_of(tracer, node),
          to = known_place_of(tracer, after);
    wg_xz leaving = heading_from(at, to);
    wg_xz mean = drain->source == WG_NO_HEADING ? leaving : mix(heading_from(from, at), leaving, 0.5);
    /* There is less room to swing in a sharp corner, on a short piece, and near other rivers. */
    double room = room_at(drains, node, at);
    double width = width_at(drains, node);
    double shorter =
        wg_min(drain->source == WG_NO_HEADING ? INFINITY : wg_xz_distance(from, at), wg_xz_distance(at, to));
    double freedom = (mean.x * mean.x + mean.z * mean.z) *
                     wg_min(1, shorter / (3.3 * width + 0.15 * rivers->spacing)) *
                     (rivers_into(drains, node) > 1 ? 0.4 : room * room);
    double fall = wg_drain_at(drains, before)->level - wg_drain_at(drains, after)->level;
    double swing = swing_for(fall / (2 * rivers->spacing), sqrt(wg_node_random(rivers, node, WG_FOR_SWING)));
    /* A brook makes several bends from node to node, so its valley winds as well. */
    double winding = 0.13 * (1 - 0.6 * wg_ease_between(0.03, 0.12, width / rivers->spacing)) *
                     (2 * wg_node_random(rivers, node, WG_FOR_WINDING) - 1);
    return (knot){at, turned(heading_from((wg_xz){0, 0}, mean), winding * freedom),
                  (drain->swings_left ? -swing : swing) * freedom};
}

static void find_ends(wg_tracer *tracer, wg_lattice_node node, knot *first, knot *last)
{
    wg_node_reader *drains = tracer->drains;
    const wg_node_drainage *drain = wg_drain_at(drains, node);
    *first = knot_at(tracer, node);
    *last = knot_at(tracer, wg_node_beside(node, drain->way));
    wg_xz straight = heading_from(first->at, last->at);
    if (drain->cover == WG_IN_LAKE)
        *first = (knot){first->at, straight, 0};
    if (!carries_on(drains, node))
        *last = (knot){last->at, straight, 0};
}

/* A cubic Bezier curve whose handles are `handle` times as long as its chord. */
static knot knot_between(const knot *a, const knot *b, double handle, double t)
{
    double length = handle * wg_xz_distance(a->at, b->at);
    wg_xz leaving = {a->at.x + a->heading.x * length, a->at.z + a->heading.z * length};
    wg_xz arriving = {b->at.x - b->heading.x * length, b->at.z - b->heading.z * length};
    wg_xz middle = mix(leaving, arriving, t);
    wg_xz before = mix(mix(a->at, leaving, t), middle, t);
    wg_xz after = mix(middle, mix(arriving, b->at, t), t);
    return (knot){mix(before, after, t), heading_from(before, after), 0};
}

/* A bend is about five widths long. An odd number of them turns the swing to the other side. */
static size_t count_bends(const knot *first, const knot *last, double width, double random)
{
    double length = (14 + 4.5 * width) * (0.8 + 1.1 * random);
    double fitting = wg_clamp(wg_xz_distance(first->at, last->at) / length, 1, MAX_BENDS - 1);
    size_t bends = (size_t)fitting;
    bool changes_side = (first->swing < 0) != (last->swing < 0);
    return bends + (fitting > 1.3 && (bends % 2 == 1) != changes_side);
}

/* Between its ends a river has narrows and broads. */
static void vary_width(const wg_node_reader *drains, wg_lattice_node node, wg_water_line *line)
{
    enum { POINTS_PER_CHANGE = 4 };
    size_t changes = (line->count - 1) / POINTS_PER_CHANGE;
    double from = 1;
    for (size_t change = 0; change < changes; change++) {
        double random = wg_node_random(rivers_of(drains), node, WG_FOR_NARROWS + (unsigned)change);
        double to = change + 1 < changes ? 0.8 + 0.4 * random : 1;
        for (size_t i = 0; i < POINTS_PER_CHANGE; i++) {
            wg_river_point *point = &line->points[change * POINTS_PER_CHANGE + i];
            double factor = from + (to - from) * wg_ease_between(0, POINTS_PER_CHANGE, (double)i);
            point->width =
                (float)wg_max(wg_min(point->width * factor, rivers_of(drains)->width.max), narrowest(drains));
        }
        from = to;
    }
}

void wg_trace_river(wg_tracer *tracer, wg_lattice_node node, wg_water_line *line)
{
    wg_node_reader *drains = tracer->drains;
    const wg_rivers *rivers = rivers_of(drains);
    const wg_node_drainage *drain = wg_drain_at(drains, node);
    wg_lattice_node next = wg_node_beside(node, drain->way);
    knot first, last;
    find_ends(tracer, node, &first, &last);
    double width = width_at(drains, node);
    double last_width = carries_on(drains, node) ? width_at(drains, next) : width;
    if (drain->cover != WG_IN_LAKE && rivers_into(drains, node) == 0)
        width = wg_max(narrowest(drains), width / 2);
    double gradient = (drain->level - wg_drain_at(drains, next)->level) / rivers->spacing;
    size_t bends = count_bends(&first, &last, last_width, wg_node_random(rivers, node, WG_FOR_BENDS));
    double room =
        wg_min(room_at(drains, node, first.at), room_at(drains, next, mix(first.at, last.at, 0.5)) + 0.4);
    size_t steps = bends == 1 ? MIN_POINTS : POINTS_PER_BEND;
    line->count = 0;
    knot from = swung(first);
    for (size_t bend = 1; bend <= bends; bend++) {
        knot to = last;
        if (bend < bends) {
            unsigned purpose = WG_FOR_BENDS + 2 * (unsigned)bend;
            double along = ((double)bend + 0.6 * wg_node_random(rivers, node, purpose) - 0.3) / (double)bends;
            to = knot_between(&first, &last, 1.0 / 3, along);
            to.swing = swing_for(gradient, wg_node_random(rivers, node, purpose + 1)) *
                       (from.swing < 0 ? room : -room);
        }
        to = swung(to);
        /* The more that a bend turns, the fuller it is. */
        double turning = fabs(from.swing) + fabs(to.swing);
        double handle = 1.0 / 3 + 2 * turning * turning;
        for (size_t step = 0; step < steps; step++) {
            wg_xz at = knot_between(&from, &to, handle, (double)step / (double)steps).at;
            double grown = wg_ease_between(0, (double)(bends * steps), (double)line->count);
            line->points[line->count++] =
                (wg_river_point){at.x, at.z, 0, (float)(width + (last_width - width) * grown)};
        }
        from = to;
    }
    line->points[line->count++] = (wg_river_point){last.at.x, last.at.z, 0, (float)last_width};
    vary_width(drains, node, line);
}

void wg_trace_dry_valley(wg_tracer *tracer, wg_lattice_node node, wg_water_line *line)
{
    knot first, last;
    find_ends(tracer, node, &first, &last);
    const wg_xz points[] = {first.at, knot_between(&first, &last, 1.0 / 3, 0.5).at, last.at};
    for (line->count = 0; line->count < WG_COUNT(points); line->count++)
        line->points[line->count] = (wg_river_point){points[line->count].x, points[line->count].z, 0, 0};
}
