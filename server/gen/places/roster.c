#include "server/gen/places/roster.h"

#include "server/gen/base/xz.h"

/* What bounds the search. Drainage is the slow part, so spots are inspected in only so many districts. */
enum {
    TRIES = 4096,
    TRIES_PER_PLACE = 64,
    DISTRICT_SIDE = 2000,
    DISTRICTS = 96,
    DISTRICTS_PER_PLACE = 3,
    COMPARISONS = 1 << 24, /* in backtracking */
    FRESH_STARTS = 64,
};

typedef WG_LIST(wg_prospect) prospects;

typedef struct choosing {
    wg_scout scout;
    wg_roster *roster;
    size_t wanted;
    double apart;
    size_t tries, most_tries;
    WG_LIST(uint64_t) districts;
    prospects suitable; /* in the order of their hashes */
    prospects chosen;
} choosing;

static bool are_apart(const choosing *self, const wg_prospect *a, const wg_prospect *b)
{
    wg_xz between = {a->x - b->x, a->z - b->z};
    return wg_xz_dot(between, between) >= self->apart * self->apart;
}

/* From all that are chosen, but the one at `except`. */
static bool is_apart(const choosing *self, const wg_prospect *spot, size_t except)
{
    for (size_t i = 0; i < self->chosen.count; i++)
        if (i != except && !are_apart(self, spot, &self->chosen.items[i]))
            return false;
    return true;
}

static size_t most_districts(const choosing *self)
{
    return DISTRICTS + DISTRICTS_PER_PLACE * self->wanted;
}

static bool may_inspect(choosing *self, const wg_prospect *spot)
{
    if (!self->scout.generator->world->terrain.rivers)
        return true;
    uint64_t district = wg_pair(wg_floor(spot->x / DISTRICT_SIDE), wg_floor(spot->z / DISTRICT_SIDE));
    for (size_t i = 0; i < self->districts.count; i++)
        if (self->districts.items[i] == district)
            return true;
    if (self->districts.count == most_districts(self))
        return false;
    self->districts.items[self->districts.count++] = district;
    return true;
}

/* The suitable spot at an index, which is at most one past those found so far. NULL if there are no more. */
static const wg_prospect *suitable_at(choosing *self, size_t index)
{
    while (index == self->suitable.count && self->tries < self->most_tries &&
           !self->scout.generator->arena->failed) {
        wg_prospect *spot = &self->suitable.items[index];
        wg_objection objection = wg_scout_propose(&self->scout, self->scout.kind->seed, self->tries++, spot);
        if (!objection && !may_inspect(self, spot))
            continue;
        objection = objection ? objection : wg_scout_inspect(&self->scout, spot);
        self->roster->objections[objection]++;
        self->suitable.count += !objection;
    }
    return index < self->suitable.count ? &self->suitable.items[index] : NULL;
}

static void choose_greedily(choosing *self)
{
    const wg_prospect *spot;
    for (size_t i = 0; self->chosen.count < self->wanted && (spot = suitable_at(self, i)); i++)
        if (is_apart(self, spot, SIZE_MAX))
            self->chosen.items[self->chosen.count++] = *spot;
}

/* Looks, depth first, for enough spots that begin with the one at `first`. `path` has room for them. */
static bool backtrack_from(const choosing *self, size_t first, size_t *path)
{
    const wg_prospect *spots = self->suitable.items;
    size_t depth = 1, next = first + 1;
    path[0] = first;
    for (size_t work = 0; depth < self->wanted && work < COMPARISONS / FRESH_STARTS; next++) {
        if (next + (self->wanted - depth) > self->suitable.count) {
            if (--depth == 0)
                return false;
            next = path[depth];
            continue;
        }
        size_t apart = 0;
        while (apart < depth && are_apart(self, &spots[next], &spots[path[apart]]))
            apart++;
        work += apart + 1;
        if (apart == depth)
            path[depth++] = next;
    }
    return depth == self->wanted;
}

/* An early choice may have left no room for the last. One bad start must not use up all the work. */
static void choose_again(choosing *self)
{
    size_t path[WG_MAX_PLACE_COUNT];
    for (size_t first = 0; first < FRESH_STARTS && first < self->suitable.count; first++) {
        if (!backtrack_from(self, first, path))
            continue;
        for (self->chosen.count = 0; self->chosen.count < self->wanted; self->chosen.count++)
            self->chosen.items[self->chosen.count] = self->suitable.items[path[self->chosen.count]];
        return;
    }
}

/* Moves one that is blocked a short way, or else to any spot that is free. The others stay. */
static bool make_way(choosing *self, size_t index)
{
    wg_prospect *own = &self->chosen.items[index], aside;
    uint64_t seed = wg_hash_number(self->scout.kind->seed, index);
    for (int step = 0; step < WG_STEPS_ASIDE; step++) {
        if (wg_scout_step_aside(&self->scout, own, seed, step, &aside) && is_apart(self, &aside, index)) {
            *own = aside;
            return true;
        }
    }
    const wg_prospect *spot;
    uint32_t blocked = 0;
    for (size_t i = 0; (spot = suitable_at(self, i)); i++) {
        if (!is_apart(self, spot, index))
            continue;
        if (!wg_scout_is_blocked(&self->scout, spot)) {
            *own = *spot;
            return true;
        }
        blocked++;
    }
    self->roster->objections[WG_OBJECTS_OTHER_PLACE] = blocked;
    return false;
}

static void fill_counted(const wg_generator *generator, const wg_place_kind *kind, wg_place_finder *find,
                         wg_roster *roster)
{
    choosing self = {
        .scout = {generator, kind, find, .bounds = wg_rect_grown((wg_rect){0}, kind->distance.max + 1)},
        .roster = roster,
        .wanted = (size_t)kind->count,
        .apart = wg_max(kind->apart, 2 * wg_place_kind_reach(kind)),
        .most_tries = TRIES + TRIES_PER_PLACE * (size_t)kind->count,
    };
    self.districts.items = WG_ARRAY(generator->arena, uint64_t, most_districts(&self));
    self.suitable.items = WG_ARRAY(generator->arena, wg_prospect, self.most_tries);
    self.chosen.items = WG_ARRAY(generator->arena, wg_prospect, self.wanted);
    if (generator->arena->failed)
        return;
    choose_greedily(&self);
    if (self.chosen.count < self.wanted)
        choose_again(&self);
    for (size_t i = 0; i < self.chosen.count; i++)
        if (!wg_scout_is_blocked(&self.scout, &self.chosen.items[i]) || make_way(&self, i))
            roster->places[roster->count++] = wg_place_on(kind, i, &self.chosen.items[i]);
    wg_scout_close(&self.scout);

    size_t blocked = kind->near.count > 0 ? 0 : roster->objections[WG_OBJECTS_OTHER_PLACE];
    if (self.suitable.count > roster->count + blocked)
        roster->objections[WG_OBJECTS_APART] = (uint32_t)(self.suitable.count - roster->count - blocked);
    roster->objections[WG_NO_OBJECTION] = (uint32_t)roster->count;
}

/* Fixed pads that meet share one height, so that each stays level. */
static void share_height(const wg_generator *generator, wg_place_finder *find, wg_place *place)
{
    const wg_world *world = generator->world;
    const wg_place_kind *kind = place->kind;
    for (const wg_place_kind *other = world->places.items; other < world->places.items + world->places.count;
         other++) {
        double distance = wg_xz_distance((wg_xz){place->x, place->z}, (wg_xz){other->at[0], other->at[1]});
        wg_places found = {0};
        if (other->rank < kind->rank && other->flatten > 0 &&
            distance < kind->flatten + other->flatten + wg_max(kind->ease, other->ease))
            find(generator, other, (wg_rect){other->at[0], other->at[1], other->at[0], other->at[1]}, &found);
        if (found.count > 0)
            place->y = found.items[0].y;
    }
}

void wg_fill_roster(const wg_generator *generator, const wg_place_kind *kind, wg_place_finder *find,
                    wg_roster *roster)
{
    if (kind->mode == WG_COUNTED_PLACE) {
        fill_counted(generator, kind, find, roster);
        return;
    }
    wg_prospect spot = {.x = kind->at[0], .z = kind->at[1]};
    roster->objections[wg_judge_fixed(generator, kind, &spot)]++;
    roster->places[roster->count++] = wg_place_on(kind, 0, &spot);
    share_height(generator, find, roster->places);
}
