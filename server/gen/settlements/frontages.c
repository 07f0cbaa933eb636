#include "server/gen/settlements/frontages.h"

#include <stdlib.h>

/* In metres. They give the corner of a street and a lane to a house that faces the street. */
static const double lane_handicap = 16, lane_mouth = 10;

static void add_frontage(wg_draft *draft, wg_frontages *list, wg_frontage frontage)
{
    frontage.from_middle = wg_xz_distance(frontage.at, draft->middle);
    bool is_on_lane = frontage.on.street != WG_NO_STREET && draft->streets.items[frontage.on.street].rank > 0;
    frontage.remoteness = frontage.from_middle + (is_on_lane ? lane_handicap : 0);
    if (frontage.from_middle < draft->place->radius - WG_SETTLEMENT_RIM)
        WG_APPEND(draft->arena, *list, frontage);
}

static void list_square(wg_draft *draft, wg_frontages *list)
{
    double half = draft->square.half_width;
    int count = wg_floor(half / 2 - 0.5);
    wg_xz outward = draft->square.front;
    for (int side = 0; side < 4; side++, outward = wg_xz_quarter(outward)) {
        for (int i = -count; i <= count; i++) {
            wg_xz at = wg_xz_step(wg_xz_step(draft->middle, outward, half), wg_xz_quarter(outward), 2 * i);
            add_frontage(draft, list,
                         (wg_frontage){at, outward, draft->place->y, .on = {WG_NO_STREET, 0}, .side = side});
        }
    }
}

static void list_street(wg_draft *draft, size_t index, wg_frontages *list)
{
    const wg_street *street = &draft->streets.items[index];
    const wg_way_point *last = street->points + street->count - 1;
    for (const wg_way_point *from = street->points, *to = from + 1; from < last; from = to++) {
        /* A house follows the street's direction over its whole width. */
        const wg_way_point *before = from > street->points ? from - 1 : from,
                           *after = to < last ? to + 1 : to;
        if (before->is_bridged || from->is_bridged || to->is_bridged ||
            (street->rank > 0 && from->distance < lane_mouth))
            continue;
        wg_xz run = wg_xz_sub(wg_way_xz(to), wg_way_xz(from));
        wg_xz across = wg_xz_quarter(wg_xz_unit(wg_xz_sub(wg_way_xz(after), wg_way_xz(before))));
        for (int i = 0; i < 4; i++) {
            double t = i < 2 ? 0.25 : 0.75;
            wg_xz outward = wg_xz_step((wg_xz){0, 0}, across, i % 2 ? 1 : -1);
            wg_xz at = wg_xz_step(wg_xz_step(wg_way_xz(from), run, t), outward, street->width / 2);
            wg_street_point on = {index, from->distance + (to->distance - from->distance) * t};
            add_frontage(
                draft, list,
                (wg_frontage){at, outward, from->y + (to->y - from->y) * t, .on = on, .side = i % 2});
        }
    }
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

/* No two are equal, so any qsort gives the same order. */
static int compare_frontages(const void *left, const void *right)
{
    const wg_frontage *a = left, *b = right;
    const double keys[][2] = {{a->remoteness, b->remoteness},
                              {(double)a->on.street, (double)b->on.street},
                              {a->on.distance, b->on.distance},
                              {a->side, b->side},
                              {a->at.x, b->at.x},
                              {a->at.z, b->at.z}};
    int order = 0;
    for (size_t i = 0; i < WG_COUNT(keys) && order == 0; i++)
        order = compare_numbers(keys[i][0], keys[i][1]);
    return order;
}

wg_frontages wg_list_frontages(wg_draft *draft)
{
    wg_frontages list = {0};
    list_square(draft, &list);
    for (size_t i = 0; i < draft->streets.count; i++)
        list_street(draft, i, &list);
    if (list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_frontages);
    return list;
}
