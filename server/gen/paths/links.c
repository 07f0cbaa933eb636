#include "server/gen/paths/links.h"

#include "proto/base/hash.h"
#include "server/gen/places/chosen.h"
#include "server/gen/places/places.h"

#include <stdlib.h>

/* A corridor's span is so many times its link's length, and so many metres more. */
static const double detour = 1.25;
static const double slack = 160;

/* A window is tried in so many parts each way. */
enum { OCTANTS = 8, WINDOW_PARTS = 4 };

static double gap(const wg_place *a, const wg_place *b)
{
    return wg_xz_distance(wg_place_xz(a), wg_place_xz(b));
}

wg_road_corridor wg_corridor_of(const wg_place_link *link)
{
    const wg_place *a = &link->ends[0], *b = &link->ends[1];
    return (wg_road_corridor){{wg_place_xz(a), wg_place_xz(b)}, detour * gap(a, b) + slack};
}

wg_rect wg_corridor_bounds(const wg_road_corridor *corridor)
{
    wg_xz a = corridor->foci[0], b = corridor->foci[1], middle = {(a.x + b.x) / 2, (a.z + b.z) / 2};
    double square = corridor->span * corridor->span;
    double x = sqrt(square - (a.z - b.z) * (a.z - b.z)) / 2, z = sqrt(square - (a.x - b.x) * (a.x - b.x)) / 2;
    return (wg_rect){middle.x - x, middle.z - z, middle.x + x, middle.z + z};
}

static wg_rect square_about(const wg_place *place, double reach)
{
    return wg_rect_grown((wg_rect){place->x, place->z, place->x, place->z}, reach);
}

static bool is_for(const wg_path *path, const wg_place_kind *kind)
{
    return path->between >> kind->index & 1;
}

bool wg_path_places(const wg_generator *generator, const wg_path *path, wg_rect rect, wg_places *found)
{
    const wg_world *world = generator->world;
    *found = (wg_places){0};
    for (const wg_place_kind *kind = world->places.items; kind < world->places.items + world->places.count;
         kind++) {
        wg_places own = {0};
        if (is_for(path, kind) && !wg_places_in(generator, kind, rect, &own))
            return false;
        for (size_t i = 0; i < own.count; i++) {
            found->items = wg_arena_grow(generator->arena, found->items, found->count, sizeof *found->items);
            if (!found->items)
                return false;
            found->items[found->count++] = own.items[i];
        }
    }
    return true;
}

/* Where a place is or may be. Judging a square works out the drainage for kilometres around, so it is put off
 * until the square could matter. */
typedef struct site {
    wg_rect window;
    wg_square square;
    double remoteness;
    bool is_judged;
    const wg_place *place; /* NULL until then, and if there is none */
} site;

typedef struct search {
    const wg_generator *generator;
    const wg_path *path;
    wg_xz middle; /* corridors must come within `reach` of this */
    double reach;
    WG_LIST(site) sites; /* the nearest to the middle first */
    wg_links found;
} search;

static void add_site(search *self, site added)
{
    site *sites = wg_arena_grow(self->generator->arena, self->sites.items, self->sites.count, sizeof added);
    if (!sites)
        return;
    added.remoteness = wg_distance_to_rect(&added.window, self->middle.x, self->middle.z);
    sites[self->sites.count++] = added;
    self->sites.items = sites;
}

static void add_sites_of(search *self, const wg_place_kind *kind, wg_rect rect)
{
    wg_places places;
    if (kind->mode != WG_RECURRING_PLACE) {
        if (wg_places_in(self->generator, kind, rect, &places))
            for (const wg_place *place = places.items; place < places.items + places.count; place++)
                add_site(self, (site){square_about(place, 0), .square.kind = kind, .is_judged = true,
                                      .place = place});
        return;
    }
    wg_square square = {.kind = kind};
    double size = kind->site_size;
    for (square.z = wg_floor(rect.min_z / size); square.z <= wg_floor(rect.max_z / size); square.z++) {
        for (square.x = wg_floor(rect.min_x / size); square.x <= wg_floor(rect.max_x / size); square.x++) {
            const wg_rect *window = wg_search_area_of(self->generator, square);
            if (window)
                add_site(self, (site){*window, .square = square});
        }
    }
}

static int compare_remoteness(const void *left, const void *right)
{
    const site *a = left, *b = right;
    if (a->remoteness != b->remoteness)
        return a->remoteness < b->remoteness ? -1 : 1;
    if (a->square.kind != b->square.kind)
        return a->square.kind->index < b->square.kind->index ? -1 : 1;
    if (a->square.z != b->square.z)
        return a->square.z < b->square.z ? -1 : 1;
    if (a->square.x != b->square.x)
        return a->square.x < b->square.x ? -1 : 1;
    uint64_t first = a->place ? a->place->id : 0, second = b->place ? b->place->id : 0;
    return (first > second) - (first < second);
}

static void list_sites(search *self, double reach)
{
    const wg_world *world = self->generator->world;
    wg_rect rect =
        wg_rect_grown((wg_rect){self->middle.x, self->middle.z, self->middle.x, self->middle.z}, reach);
    for (size_t i = 0; i < world->places.count; i++)
        if (is_for(self->path, &world->places.items[i]))
            add_sites_of(self, &world->places.items[i], rect);
    if (self->sites.count > 1)
        qsort(self->sites.items, self->sites.count, sizeof(site), compare_remoteness);
}

static const wg_place *judge(const search *self, site *judged)
{
    if (!judged->is_judged)
        judged->place = wg_place_of(self->generator, judged->square);
    judged->is_judged = true;
    return judged->place;
}

static bool is_any_between(const search *self, const wg_place *a, const wg_place *b)
{
    double length = gap(a, b);
    /* Those that cost nothing come first. */
    for (int pass = 0; pass < 2; pass++) {
        for (site *other = self->sites.items; other < self->sites.items + self->sites.count; other++) {
            if (other->is_judged != (pass == 0) || wg_distance_to_rect(&other->window, a->x, a->z) > length ||
                wg_distance_to_rect(&other->window, b->x, b->z) > length)
                continue;
            const wg_place *third = judge(self, other);
            if (third && gap(third, a) < length && gap(third, b) < length)
                return true;
        }
    }
    return false;
}

static wg_place_link link_of(const wg_path *path, const wg_place *a, const wg_place *b)
{
    wg_place_link link = {path, .ends = {a->id < b->id ? *a : *b, a->id < b->id ? *b : *a}};
    link.id = wg_hash_number(wg_hash_number(path->seed, link.ends[0].id), link.ends[1].id);
    return link;
}

bool wg_link_between(const wg_generator *generator, const wg_path *path, const wg_place *a, const wg_place *b,
                     wg_place_link *link)
{
    if (!is_for(path, a->kind) || !is_for(path, b->kind) || gap(a, b) > path->max_length)
        return false;
    search self = {generator, path, .middle = {(a->x + b->x) / 2, (a->z + b->z) / 2}};
    list_sites(&self, gap(a, b));
    *link = link_of(path, a, b);
    return !is_any_between(&self, a, b) && !generator->arena->failed;
}

/* A place, and the nearest that is known in each eighth of the compass: between them they hide most others.
 */
typedef struct outlook {
    const wg_place *from;
    const wg_place *nearest[OCTANTS];
} outlook;

static void notice(outlook *view, const wg_place *other)
{
    if (!other || other->id == view->from->id)
        return;
    double x = other->x - view->from->x, z = other->z - view->from->z;
    const wg_place **nearest = &view->nearest[4 * (x < 0) + 2 * (z < 0) + (fabs(x) < fabs(z))];
    if (!*nearest || gap(view->from, other) < gap(view->from, *nearest))
        *nearest = other;
}

/* Whether a place within `doubt` of a point could have a link that is wanted. */
static bool may_link(const search *self, const outlook *view, wg_xz to, double doubt)
{
    wg_xz from = wg_place_xz(view->from);
    double length = wg_xz_distance(from, to);
    wg_road_corridor corridor = {{from, to}, detour * (length + doubt) + slack + doubt};
    if (length - doubt > self->path->max_length || !wg_corridor_nears(&corridor, self->middle, self->reach))
        return false;
    for (size_t i = 0; i < OCTANTS; i++)
        if (view->nearest[i] && gap(view->from, view->nearest[i]) < length - doubt &&
            wg_xz_distance(wg_place_xz(view->nearest[i]), to) + doubt < length - doubt)
            return false;
    return true;
}

static bool may_link_within(const search *self, const outlook *view, const wg_rect *window)
{
    wg_xz part = {(window->max_x - window->min_x) / WINDOW_PARTS,
                  (window->max_z - window->min_z) / WINDOW_PARTS};
    double doubt = wg_xz_length(part) / 2 + 1;
    if (!may_link(self, view, wg_xz_step((wg_xz){window->min_x, window->min_z}, part, WINDOW_PARTS / 2.0),
                  WINDOW_PARTS * doubt))
        return false;
    for (int row = 0; row < WINDOW_PARTS; row++)
        for (int column = 0; column < WINDOW_PARTS; column++)
            if (may_link(
                    self, view,
                    (wg_xz){window->min_x + (column + 0.5) * part.x, window->min_z + (row + 0.5) * part.z},
                    doubt))
                return true;
    return false;
}

static void add_links_of(search *self, const wg_place *from)
{
    site *end = self->sites.items + self->sites.count;
    outlook view = {.from = from};
    for (const site *other = self->sites.items; other < end; other++)
        notice(&view, other->place);
    for (site *other = self->sites.items; other < end; other++)
        if (!other->is_judged && may_link_within(self, &view, &other->window))
            notice(&view, judge(self, other));
    for (const site *other = self->sites.items; other < end; other++) {
        const wg_place *to = other->place;
        if (!to || to->id == from->id || !may_link(self, &view, wg_place_xz(to), 0) ||
            is_any_between(self, from, to))
            continue;
        wg_place_link *links =
            wg_arena_grow(self->generator->arena, self->found.items, self->found.count, sizeof *links);
        if (!links)
            return;
        links[self->found.count++] = link_of(self->path, from, to);
        self->found.items = links;
    }
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const wg_place_link *)a)->id, second = ((const wg_place_link *)b)->id;
    return (first > second) - (first < second);
}

/* A link may have been found from both its ends. */
static bool finish(search *self, wg_links *found)
{
    if (self->found.count > 1)
        qsort(self->found.items, self->found.count, sizeof *self->found.items, compare_ids);
    *found = (wg_links){self->found.items, 0};
    for (size_t i = 0; i < self->found.count; i++)
        if (i == 0 || self->found.items[i].id != found->items[found->count - 1].id)
            found->items[found->count++] = self->found.items[i];
    return !self->generator->arena->failed;
}

bool wg_links_in(const wg_generator *generator, const wg_path *path, wg_rect rect, wg_links *found)
{
    search self = {generator, path, .middle = {(rect.min_x + rect.max_x) / 2, (rect.min_z + rect.max_z) / 2}};
    self.reach = wg_xz_distance(self.middle, (wg_xz){rect.min_x, rect.min_z});
    double nearer_end = (detour * path->max_length + slack) / 2 + self.reach;
    list_sites(&self, nearer_end + path->max_length);
    size_t near = 0;
    while (near < self.sites.count && self.sites.items[near].remoteness <= nearer_end)
        judge(&self, &self.sites.items[near++]);
    for (const site *from = self.sites.items; from < self.sites.items + near; from++)
        if (from->place && wg_xz_distance(wg_place_xz(from->place), self.middle) <= nearer_end)
            add_links_of(&self, from->place);
    return finish(&self, found);
}

bool wg_links_of(const wg_generator *generator, const wg_path *path, const wg_place *place, wg_links *found)
{
    search self = {generator, path, .middle = wg_place_xz(place)};
    list_sites(&self, path->max_length);
    add_links_of(&self, place);
    return finish(&self, found);
}

struct wg_territories {
    const wg_place_link *link;
    search near;
};

wg_territories *wg_territories_of(const wg_generator *generator, const wg_place_link *link)
{
    wg_territories *made = WG_ARRAY(generator->arena, wg_territories, 1);
    if (!made)
        return NULL;
    wg_road_corridor corridor = wg_corridor_of(link);
    wg_xz a = corridor.foci[0], b = corridor.foci[1];
    *made = (wg_territories){link, {generator, link->path, .middle = {(a.x + b.x) / 2, (a.z + b.z) / 2}}};
    list_sites(&made->near, corridor.span + slack);
    return generator->arena->failed ? NULL : made;
}

bool wg_is_trespassing(wg_territories *territories, wg_xz at, double margin)
{
    const wg_place *ends = territories->link->ends;
    const wg_place *own =
        &ends[wg_xz_distance(at, wg_place_xz(&ends[1])) < wg_xz_distance(at, wg_place_xz(&ends[0]))];
    double reach = wg_xz_distance(at, wg_place_xz(own));
    search *near = &territories->near;
    for (site *other = near->sites.items; other < near->sites.items + near->sites.count; other++) {
        const wg_place *third =
            wg_distance_to_rect(&other->window, at.x, at.z) <= reach + 2 * margin ? judge(near, other) : NULL;
        if (!third || third->id == ends[0].id || third->id == ends[1].id)
            continue;
        double distance = wg_xz_distance(at, wg_place_xz(third));
        if (distance * distance - reach * reach < 2 * margin * gap(third, own))
            return true;
    }
    return false;
}
