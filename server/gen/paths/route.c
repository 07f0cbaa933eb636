#include "server/gen/paths/route.h"

#include "server/gen/paths/survey.h"

/* In metres: how far from an end a route joins the grid. */
enum { JOINING_REACH = 72 };

enum { HEADINGS = 16, SMOOTHING_PASSES = 12 };

/* Smoothing shortens a route and bends need slack, so it plans for only this share of the grade. */
static const double planned_grade = 0.78;

/* As 1 less the cosine: 120 degrees, and the 80 that are seemly before a place's front. */
static const double sharpest_turn = 1.5;
static const double sharpest_turn_at_front = 0.83;

/* In metres: the deepest cut or fill that it plans, and how far it likes to keep from other ways. */
static const double planned_depth = 12;
static const double way_margin = 36;

/* No metre costs less than 1, and few so little. Expecting more finds nearly as good a route sooner; but from
 * about 1.2, long steps are preferred even where they lead astray. */
static const double expected_cost = 1.15;

static const int32_t headings[HEADINGS][2] = {{1, 0},  {2, 1},  {1, 1},  {1, 2},   {0, 1},   {-1, 2},
                                              {-1, 1}, {-2, 1}, {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2},
                                              {0, -1}, {1, -2}, {1, -1}, {2, -1}};

typedef enum node_state { UNSEEN, BARRED, OPEN, CLOSED } node_state;

typedef struct node {
    float ground, toll; /* the toll is added to the cost of each metre */
    float cost, y;      /* of the best route to here so far, and its height */
    int32_t parent;     /* or -1 next to the start */
    uint8_t state;
    bool is_by_pad;
    bool is_at_sea;    /* a strait may be bridged, but no route has two such nodes in a row */
    bool is_past_half; /* in the second end's territory, from which no route goes back */
} node;

typedef struct waiting {
    float estimate;
    int32_t node; /* or -1 for the goal */
} waiting;

typedef struct router {
    const wg_generator *generator;
    const wg_routing *routing;
    wg_xz start, goal;
    int32_t left, top, columns, rows; /* of the nodes: whole tiles of the survey */
    node *nodes;
    const wg_survey_node **tiles;
    waiting *heap;
    size_t heap_count, heap_room;
    int32_t last; /* the node before the goal, on the best route so far; or -1 */
    double cost;  /* of that route */
    wg_xz closest;
} router;

static bool is_sooner(waiting a, waiting b)
{
    return a.estimate < b.estimate || (a.estimate == b.estimate && a.node < b.node);
}

static void push(router *self, waiting item)
{
    if (self->heap_count == self->heap_room) {
        waiting *heap = wg_arena_grow(self->generator->arena, self->heap, self->heap_room, sizeof item);
        if (!heap)
            return;
        self->heap = heap;
        self->heap_room++;
    }
    size_t at = self->heap_count++;
    for (; at > 0 && is_sooner(item, self->heap[(at - 1) / 2]); at = (at - 1) / 2)
        self->heap[at] = self->heap[(at - 1) / 2];
    self->heap[at] = item;
}

static waiting pop(router *self)
{
    waiting first = self->heap[0], item = self->heap[--self->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < self->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < self->heap_count && is_sooner(self->heap[child + 1], self->heap[child]);
        if (!is_sooner(self->heap[child], item))
            break;
        self->heap[at] = self->heap[child];
    }
    self->heap[at] = item;
    return first;
}

static wg_xz position_of(const router *self, int32_t column, int32_t row)
{
    return (wg_xz){(double)(self->left + column) * WG_SURVEY_STEP,
                   (double)(self->top + row) * WG_SURVEY_STEP};
}

static wg_xz position_at(const router *self, int32_t index)
{
    return position_of(self, index % self->columns, index / self->columns);
}

bool wg_meets_pad(const wg_routing *routing, wg_xz from, wg_xz to)
{
    double along;
    for (size_t i = 0; i < routing->pads.count; i++)
        if (wg_distance_to_segment(routing->pads.items[i].middle, from, to, &along) <
            routing->pads.items[i].radius)
            return true;
    return false;
}

static double toll_at(const wg_routing *routing, wg_xz at, const wg_survey_node *land)
{
    double toll = 10 * wg_max(1 - (double)land->to_river / WG_RIVER_MARGIN, 0) + 40 * land->is_at_sea;
    for (size_t i = 0; i < routing->troubles.count; i++)
        toll +=
            40 * (wg_xz_distance(at, routing->troubles.items[i].middle) < routing->troubles.items[i].radius);
    const wg_ways *others = routing->laying->others;
    wg_foot foot = {.distance = way_margin};
    for (const wg_way *way = others->items; way < others->items + others->count; way++) {
        wg_rect near = wg_rect_grown(way->bounds, way_margin);
        if (!way->is_tube && wg_rect_holds(&near, at.x, at.z))
            wg_find_foot(way->points, way->count, at, &foot);
    }
    return toll + (foot.from ? 5 + 40 * foot.from->is_bridged : 0);
}

static void look_at(router *self, int32_t column, int32_t row, node *seen)
{
    const wg_routing *routing = self->routing;
    wg_xz at = position_of(self, column, row);
    seen->state = BARRED;
    double margin = 2 * wg_shelf_of(self->generator->world, routing->laying->path->width) + WG_LINE_STEP;
    if (!wg_corridor_nears(&routing->corridor, at, 0) || wg_is_trespassing(routing->territories, at, margin))
        return;
    int32_t x = column / WG_SURVEY_SIDE, z = row / WG_SURVEY_SIDE;
    const wg_survey_node **tile = &self->tiles[z * (self->columns / WG_SURVEY_SIDE) + x];
    if (!*tile)
        *tile =
            wg_survey_tile(self->generator, self->left / WG_SURVEY_SIDE + x, self->top / WG_SURVEY_SIDE + z);
    const wg_survey_node *land =
        *tile ? &(*tile)[row % WG_SURVEY_SIDE * WG_SURVEY_SIDE + column % WG_SURVEY_SIDE] : NULL;
    if (!land || land->is_by_lake)
        return;
    *seen = (node){land->height, (float)toll_at(routing, at, land), INFINITY, .state = OPEN,
                   .is_at_sea = land->is_at_sea};
    seen->is_past_half =
        wg_xz_distance(at, routing->corridor.foci[1]) < wg_xz_distance(at, routing->corridor.foci[0]);
    for (size_t i = 0; i < routing->pads.count; i++)
        seen->is_by_pad |=
            wg_xz_distance(at, routing->pads.items[i].middle) < routing->pads.items[i].radius + JOINING_REACH;
}

/* NULL where no road may go. */
static node *node_at(router *self, int32_t column, int32_t row)
{
    if (column < 0 || column >= self->columns || row < 0 || row >= self->rows)
        return NULL;
    node *found = &self->nodes[row * self->columns + column];
    if (found->state == UNSEEN)
        look_at(self, column, row, found);
    return found->state == BARRED ? NULL : found;
}

/* One step of a route, and the land under it. */
typedef struct step {
    double length, turn; /* the turn is 1 - its cosine */
    double middle, end;  /* the ground's heights */
    double toll;
} step;

/* The road follows the ground as far as its grade allows, from the height `y`, which becomes that of its end.
 */
static double cost_of(const router *self, step over, double *y)
{
    double rise = planned_grade * self->routing->laying->path->grade * over.length * (1 - 0.4 * over.turn);
    double from = *y;
    *y = wg_clamp(over.end, from - rise, from + rise);
    double depth = wg_max(fabs(over.end - *y), fabs(over.middle - (from + *y) / 2));
    if (depth > planned_depth)
        return INFINITY;
    double effort = (*y - from) / rise;
    return over.length * (1 + 1.5 * effort * effort + 0.4 * depth * depth + over.toll) + 60 * over.turn;
}

static void offer(router *self, node *to, int32_t parent, double cost, double y)
{
    int32_t index = (int32_t)(to - self->nodes);
    if ((float)cost >= to->cost)
        return;
    to->cost = (float)cost;
    to->y = (float)y;
    to->parent = parent;
    push(self, (waiting){(float)(cost + expected_cost * wg_xz_distance(position_at(self, index), self->goal)),
                         index});
}

/* `heading` may be zero, where there is none yet. */
static double turn_between(wg_xz heading, wg_xz next)
{
    return heading.x == 0 && heading.z == 0 ? 0 : 1 - (heading.x * next.x + heading.z * next.z);
}

static double cost_of_hook(double turn)
{
    return turn > sharpest_turn_at_front ? 400 : 0;
}

static void leave_start(router *self)
{
    const wg_terminus *end = &self->routing->laying->ends[0];
    int32_t column = wg_round(self->start.x / WG_SURVEY_STEP) - self->left;
    int32_t row = wg_round(self->start.z / WG_SURVEY_STEP) - self->top;
    for (int32_t i = 0; i < 25; i++) {
        node *to = node_at(self, column + i % 5 - 2, row + i / 5 - 2);
        wg_xz at = position_of(self, column + i % 5 - 2, row + i / 5 - 2);
        double length = wg_xz_distance(self->start, at), y = end->y;
        double turn = turn_between(end->front, wg_direction(self->start, at));
        if (!to || length < 1 || length > JOINING_REACH || turn > sharpest_turn ||
            wg_meets_pad(self->routing, self->start, at))
            continue;
        double cost = cost_of(self, (step){length, turn, (y + to->ground) / 2, to->ground, to->toll}, &y);
        offer(self, to, -1, cost + cost_of_hook(turn), y);
    }
}

static void reach_goal(router *self, int32_t index, wg_xz heading)
{
    const wg_terminus *end = &self->routing->laying->ends[1];
    const node *from = &self->nodes[index];
    wg_xz at = position_at(self, index), ahead = wg_direction(at, self->goal);
    double length = wg_xz_distance(at, self->goal), y = from->y;
    if (length < wg_xz_distance(self->closest, self->goal))
        self->closest = at;
    double turn = turn_between(heading, ahead),
           last_turn = turn_between(end->front, wg_direction(self->goal, at));
    if (length < 1 || length > JOINING_REACH || turn > sharpest_turn || last_turn > sharpest_turn ||
        wg_meets_pad(self->routing, at, self->goal))
        return;
    step over = {length, wg_min(turn + last_turn, sharpest_turn), (from->ground + end->y) / 2, end->y,
                 from->toll};
    double cost = from->cost + cost_of(self, over, &y);
    /* What is left to climb must be made up further back. */
    cost += 60 * (y - end->y) * (y - end->y) + cost_of_hook(last_turn);
    if (cost < self->cost) {
        self->cost = cost;
        self->last = index;
        push(self, (waiting){(float)cost, -1});
    }
}

/* Over a strait a road goes on level, however far below the sea is. */
static double ground_ahead(const node *from, const node *ahead)
{
    return ahead->is_at_sea ? from->y : ahead->ground;
}

static void expand(router *self, int32_t index)
{
    node *from = &self->nodes[index];
    int32_t column = index % self->columns, row = index / self->columns;
    wg_xz at = position_of(self, column, row);
    wg_xz heading = wg_direction(from->parent < 0 ? self->start : position_at(self, from->parent), at);
    from->state = CLOSED;
    reach_goal(self, index, heading);
    for (size_t i = 0; i < HEADINGS; i++) {
        int32_t x = headings[i][0], z = headings[i][1];
        double nodes = sqrt(x * x + z * z), turn = turn_between(heading, (wg_xz){x / nodes, z / nodes});
        node *to = turn > sharpest_turn ? NULL : node_at(self, column + x, row + z);
        if (!to || to->state == CLOSED || to->is_past_half < from->is_past_half ||
            (from->is_by_pad && wg_meets_pad(self->routing, at, position_of(self, column + x, row + z))))
            continue;
        /* A knight's move passes between two other nodes. */
        const node *one = node_at(self, column + x / 2, row + z / 2);
        const node *other = node_at(self, column + x - x / 2, row + z - z / 2);
        if (!one || !other || (to->is_at_sea && from->is_at_sea) ||
            (nodes > 2 && (one->is_at_sea || other->is_at_sea)))
            continue;
        step over = {nodes * WG_SURVEY_STEP, turn, (ground_ahead(from, one) + ground_ahead(from, other)) / 2,
                     ground_ahead(from, to), (from->toll + one->toll + other->toll + to->toll) / 4};
        double y = from->y;
        double cost = from->cost + cost_of(self, over, &y);
        offer(self, to, index, cost, y);
    }
}

static bool search(router *self)
{
    wg_arena *arena = self->generator->arena;
    wg_rect bounds = wg_corridor_bounds(&self->routing->corridor);
    double side = WG_SURVEY_SIDE * WG_SURVEY_STEP;
    self->left = wg_floor(bounds.min_x / side) * WG_SURVEY_SIDE;
    self->top = wg_floor(bounds.min_z / side) * WG_SURVEY_SIDE;
    self->columns = (wg_floor(bounds.max_x / side) + 1) * WG_SURVEY_SIDE - self->left;
    self->rows = (wg_floor(bounds.max_z / side) + 1) * WG_SURVEY_SIDE - self->top;
    size_t count = (size_t)self->columns * (size_t)self->rows;
    self->nodes = WG_ZEROED(arena, node, count);
    self->tiles = WG_ZEROED(arena, const wg_survey_node *, count / WG_SURVEY_SIDE / WG_SURVEY_SIDE);
    if (arena->failed)
        return false;
    leave_start(self);
    while (self->heap_count > 0 && !arena->failed) {
        int32_t index = pop(self).node;
        if (index < 0)
            return true;
        if (self->nodes[index].state == OPEN)
            expand(self, index);
    }
    return false;
}

static bool add_corner(wg_arena *arena, wg_way_line *line, wg_xz at)
{
    return wg_line_add(arena, line, (wg_way_point){.x = at.x, .z = at.z});
}

static wg_xz before(const wg_terminus *end, double run)
{
    return wg_xz_step(end->middle, end->front, end->stop + run);
}

/* From the second end to the first. */
static bool trace(const router *self, wg_way_line *line)
{
    wg_arena *arena = self->generator->arena;
    const wg_terminus *ends = self->routing->laying->ends;
    bool done = add_corner(arena, line, before(&ends[1], 0)) && add_corner(arena, line, self->goal);
    for (int32_t index = self->last; done && index >= 0; index = self->nodes[index].parent)
        done = add_corner(arena, line, position_at(self, index));
    return done && add_corner(arena, line, self->start) && add_corner(arena, line, before(&ends[0], 0));
}

/* Draws each point toward its neighbours, but not into a pad. */
static void relax(const wg_routing *routing, const wg_way_line *line)
{
    wg_xz behind = wg_way_xz(&line->points[0]);
    for (wg_way_point *point = line->points + 1; point + 1 < line->points + line->count; point++) {
        wg_xz at = {(behind.x + 2 * point->x + point[1].x) / 4, (behind.z + 2 * point->z + point[1].z) / 4};
        behind = wg_way_xz(point);
        for (const wg_disc_to_avoid *pad = routing->pads.items;
             pad < routing->pads.items + routing->pads.count; pad++)
            if (wg_xz_distance(at, pad->middle) < pad->radius)
                at = wg_xz_step(pad->middle, wg_direction(pad->middle, at), pad->radius);
        *point = (wg_way_point){.x = at.x, .z = at.z};
    }
}

static bool smooth(wg_arena *arena, const wg_routing *routing, wg_way_line *line)
{
    for (int halvings = 0; halvings < 2; halvings++) {
        if (!wg_line_respace(arena, line, halvings ? WG_LINE_STEP : 2 * WG_LINE_STEP))
            return false;
        for (int pass = 0; pass < (halvings ? 2 : SMOOTHING_PASSES); pass++)
            relax(routing, line);
    }
    return true;
}

wg_outcome wg_route(const wg_generator *generator, const wg_routing *routing, wg_way_line *line)
{
    const wg_terminus *ends = routing->laying->ends;
    router self = {
        generator,  routing,         before(&ends[0], WG_FRONT_RUN), before(&ends[1], WG_FRONT_RUN),
        .last = -1, .cost = INFINITY};
    self.closest = self.start;
    *line = (wg_way_line){0};
    bool is_next_door = wg_xz_distance(self.start, self.goal) < JOINING_REACH &&
                        !wg_meets_pad(routing, self.start, self.goal);
    if ((!is_next_door && !search(&self)) || !trace(&self, line) || !smooth(generator->arena, routing, line))
        return (wg_outcome){WG_NO_ROUTE, self.closest};
    bool is_left = wg_stop_short(line, &ends[0]);
    wg_line_reverse(line);
    is_left = is_left && wg_stop_short(line, &ends[1]) && line->count > 2;
    return (wg_outcome){is_left ? WG_NO_HINDRANCE : WG_TOO_CLOSE, self.start};
}
