#include "server/gen/paths/roads.h"

#include "server/gen/places/places.h"
#include "server/gen/regions/region_cache.h"

/* A route that cannot be laid is found again, shunning so many metres round the trouble. */
enum { ATTEMPTS = 6, TROUBLE_RADIUS = 40 };

/* In metres: the deepest cut and the highest fill, and the room left for a bank beside a pad. */
static const double deepest = 14;
static const double pad_margin = 6;

typedef struct order {
    const wg_place_link *link;
    wg_earlier_ways *earlier;
} order;

bool wg_is_made_before(const wg_path *a, const wg_path *b)
{
    if (!a->between != !b->between)
        return !a->between;
    return a->width != b->width ? a->width > b->width : a < b;
}

bool wg_find_pads(const wg_generator *generator, const wg_place_link *link, wg_rect rect, wg_routing *routing)
{
    double margin = wg_shelf_of(generator->world, link->path->width) + pad_margin;
    wg_places places;
    if (!wg_places_in(generator, NULL, wg_rect_grown(rect, margin), &places))
        return false;
    routing->pads.items = WG_ARRAY(generator->arena, wg_disc_to_avoid, places.count);
    routing->pads.count = 0;
    const wg_terminus ends[] = {wg_terminus_of(generator->world, link->path, &link->ends[0]),
                                wg_terminus_of(generator->world, link->path, &link->ends[1])};
    for (const wg_place *place = places.items; routing->pads.items && place < places.items + places.count;
         place++) {
        wg_disc_to_avoid pad = {wg_place_xz(place), place->radius > 0 ? place->radius + margin : 0};
        for (size_t i = 0; i < 2; i++) {
            wg_xz end = wg_xz_step(ends[i].middle, ends[i].front, ends[i].stop);
            if (place->id == link->ends[i].id)
                pad.radius = wg_has_front(&ends[i]) ? ends[i].stop : 0;
            else /* a place may stand within another */
                pad.radius = wg_min(pad.radius, wg_xz_distance(pad.middle, end) - 1);
        }
        if (pad.radius > 0)
            routing->pads.items[routing->pads.count++] = pad;
    }
    return routing->pads.items != NULL;
}

static bool is_already_linked(const wg_generator *generator, const order *asked)
{
    const wg_world *world = generator->world;
    const wg_place_link *link = asked->link;
    for (const wg_path *path = world->paths.items; path < world->paths.items + world->paths.count; path++) {
        wg_place_link same;
        if (!wg_is_made_before(path, link->path) ||
            !wg_link_between(generator, path, &link->ends[0], &link->ends[1], &same))
            continue;
        const wg_road *road = wg_road_of(generator, &same, asked->earlier);
        if (road && road->line.count > 0)
            return true;
    }
    return false;
}

static wg_outcome make(const wg_generator *generator, const order *asked, wg_way_line *line)
{
    const wg_place_link *link = asked->link;
    wg_ways others;
    wg_laying laying = {link->path,
                        {wg_terminus_of(generator->world, link->path, &link->ends[0]),
                         wg_terminus_of(generator->world, link->path, &link->ends[1])},
                        &others,
                        deepest};
    /* Places that are close leave each other some room to climb. */
    double apart = wg_xz_distance(laying.ends[0].middle, laying.ends[1].middle);
    for (wg_terminus *end = laying.ends; end < laying.ends + 2; end++)
        end->level = wg_min(end->level, wg_max(apart / 3, end->stop + 0.5));
    wg_disc_to_avoid troubles[ATTEMPTS];
    wg_routing routing = {&laying, wg_corridor_of(link), wg_territories_of(generator, link),
                          .troubles = {troubles, 0}};
    wg_rect bounds = wg_corridor_bounds(&routing.corridor);
    wg_outcome outcome = {WG_ALREADY_LINKED, wg_place_xz(&link->ends[0])};
    if (!routing.territories || is_already_linked(generator, asked) ||
        !asked->earlier(generator, link->path, bounds, &others) ||
        !wg_find_pads(generator, link, bounds, &routing))
        return outcome;
    wg_way_line uneven = {0};
    while (routing.troubles.count < ATTEMPTS && !generator->arena->failed) {
        outcome = wg_route(generator, &routing, line);
        if (outcome.hindrance != WG_NO_HINDRANCE)
            break;
        outcome = wg_lay(generator, &laying, line);
        if (outcome.hindrance == WG_NO_HINDRANCE)
            break;
        if (outcome.hindrance == WG_UNEVEN && uneven.count == 0)
            uneven = *line;
        troubles[routing.troubles.count++] = (wg_disc_to_avoid){outcome.at, TROUBLE_RADIUS};
    }
    if (outcome.hindrance == WG_NO_HINDRANCE || uneven.count == 0)
        return outcome;
    /* Its halves are inspected again, and may turn off before they come to the trouble. */
    *line = uneven;
    return (wg_outcome){WG_NO_HINDRANCE, {0, 0}};
}

/* The first point that is nearer to the second end. */
static size_t middle_of(const wg_place_link *link, const wg_way_line *line)
{
    size_t middle = 1;
    while (middle + 2 < line->count &&
           wg_xz_distance(wg_way_xz(&line->points[middle]), wg_place_xz(&link->ends[0])) <
               wg_xz_distance(wg_way_xz(&line->points[middle]), wg_place_xz(&link->ends[1])))
        middle++;
    return middle;
}

static const void *build_road(const wg_region_work *work)
{
    const order *asked = work->subject;
    wg_way_line line;
    wg_road road = {.outcome = make(work->generator, asked, &line)};
    if (road.outcome.hindrance == WG_NO_HINDRANCE && line.count < 3)
        road.outcome = (wg_outcome){WG_TOO_CLOSE, wg_way_xz(line.points)};
    if (road.outcome.hindrance == WG_NO_HINDRANCE) {
        road.line =
            (wg_way_line){wg_region_copy(work, line.points, line.count, sizeof *line.points), line.count};
        road.middle = middle_of(asked->link, &line);
    }
    return wg_region_copy(work, &road, 1, sizeof road);
}

const wg_road *wg_road_of(const wg_generator *generator, const wg_place_link *link, wg_earlier_ways *earlier)
{
    static const wg_region_kind roads = {.build = build_road, .looks_far = true};
    return wg_region_of(generator, &roads, link->id, &(order){link, earlier});
}
