/* A kind's regions ask only for those of kinds of lower rank, so none waits for itself. */
#include "server/gen/places/chosen.h"

#include "server/gen/base/xz.h"
#include "server/gen/regions/region_cache.h"

#include <stdlib.h>

bool wg_find_places(const wg_generator *generator, const wg_place_kind *kind, wg_rect rect, wg_places *found)
{
    *found = (wg_places){0};
    return wg_gather_places(generator, kind, rect, found);
}

static wg_square square_of(const wg_region_work *work)
{
    return (wg_square){&work->generator->world->places.items[work->at.variant], work->at.x, work->at.z};
}

static const void *build_roster(const wg_region_work *work)
{
    const wg_place_kind *kind = square_of(work).kind;
    wg_roster *roster = wg_region_alloc(work, 1, sizeof *roster + (size_t)kind->count * sizeof(wg_place));
    if (roster)
        wg_fill_roster(work->generator, kind, wg_find_places, roster);
    return roster;
}

typedef struct window {
    bool exists;
    wg_rect rect;
} window;

static const void *build_window(const wg_region_work *work)
{
    window *made = WG_REGION_ARRAY(work, window, 1);
    if (made)
        made->exists = wg_square_window(work->generator, square_of(work), &made->rect,
                                        (uint32_t[WG_OBJECTION_COUNT]){0});
    return made;
}

/* An empty square's place has no kind. */
static const void *build_place(const wg_region_work *work)
{
    const wg_rect *rect = wg_search_area_of(work->generator, square_of(work));
    wg_place *place = WG_REGION_ARRAY(work, wg_place, 1);
    if (rect && place)
        wg_square_choose(work->generator, square_of(work), *rect, wg_find_places, place,
                         (uint32_t[WG_OBJECTION_COUNT]){0});
    return place;
}

static const wg_region_kind rosters = {.build = build_roster, .looks_far = true};
static const wg_region_kind windows = {.build = build_window};
static const wg_region_kind places = {.build = build_place, .looks_far = true};

const wg_roster *wg_roster_of(const wg_generator *generator, const wg_place_kind *kind)
{
    return wg_region(generator, &rosters, (wg_region_at){0, 0, kind->index});
}

const wg_rect *wg_search_area_of(const wg_generator *generator, wg_square square)
{
    const window *found =
        wg_region(generator, &windows, (wg_region_at){square.x, square.z, square.kind->index});
    return found && found->exists ? &found->rect : NULL;
}

const wg_place *wg_place_of(const wg_generator *generator, wg_square square)
{
    const wg_place *place =
        wg_region(generator, &places, (wg_region_at){square.x, square.z, square.kind->index});
    return place && place->kind ? place : NULL;
}

double wg_distance_to_rect(const wg_rect *rect, double x, double z)
{
    return wg_xz_length(
        (wg_xz){x - wg_clamp(x, rect->min_x, rect->max_x), z - wg_clamp(z, rect->min_z, rect->max_z)});
}

void wg_add_place(wg_arena *arena, wg_places *list, const wg_place *place)
{
    wg_place *items = wg_arena_grow(arena, list->items, list->count, sizeof *items);
    if (!items)
        return;
    items[list->count++] = *place;
    list->items = items;
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = ((const wg_place *)a)->id, second = ((const wg_place *)b)->id;
    return (first > second) - (first < second);
}

void wg_sort_places(wg_places *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_ids);
}

static void add_if_met(wg_arena *arena, const wg_rect *rect, const wg_place *place, wg_places *found)
{
    if (place && wg_distance_to_rect(rect, place->x, place->z) <= wg_place_reach(place))
        wg_add_place(arena, found, place);
}

bool wg_gather_places(const wg_generator *generator, const wg_place_kind *kind, wg_rect rect,
                      wg_places *found)
{
    wg_arena *arena = generator->arena;
    double reach = wg_place_kind_reach(kind);
    if (kind->mode != WG_RECURRING_PLACE) {
        bool may_meet =
            wg_distance_to_rect(&rect, kind->at[0], kind->at[1]) <= kind->distance.max + reach + 1;
        const wg_roster *roster = may_meet ? wg_roster_of(generator, kind) : NULL;
        for (size_t i = 0; roster && i < roster->count; i++)
            add_if_met(arena, &rect, &roster->places[i], found);
        return !arena->failed;
    }
    wg_rect centres = wg_rect_grown(rect, reach);
    wg_square first = wg_square_at(kind, rect.min_x, rect.min_z),
              last = wg_square_at(kind, rect.max_x, rect.max_z);
    for (int32_t z = first.z; z <= last.z && !arena->failed; z++) {
        for (int32_t x = first.x; x <= last.x; x++) {
            const wg_rect *possible = wg_search_area_of(generator, (wg_square){kind, x, z});
            if (possible && wg_rects_meet(possible, &centres))
                add_if_met(arena, &rect, wg_place_of(generator, (wg_square){kind, x, z}), found);
        }
    }
    return !arena->failed;
}
