#include "server/gen/places/squares.h"

/* A window is the ground round the first spot that the land allows. It bounds the drainage that one square
 * needs, however large that is. */
enum { WINDOW_TRIES = 32, WINDOW_REACH = 800, TRIES = 96 };

wg_square wg_square_at(const wg_place_kind *kind, double x, double z)
{
    const double far = 2 * WG_WORLD_EXTENT;
    return (wg_square){kind, wg_floor(wg_clamp(x, -far, far) / kind->site_size),
                       wg_floor(wg_clamp(z, -far, far) / kind->site_size)};
}

static uint64_t seed_of(wg_square square)
{
    return wg_hash_number(square.kind->seed, wg_pair(square.x, square.z));
}

bool wg_square_is_lucky(wg_square square)
{
    return wg_hash_unit(wg_hash_text(seed_of(square), "chance")) < square.kind->chance;
}

/* Keeping in from its edges keeps a place apart from those of other squares, with no need to know them. */
static wg_rect inside_of(wg_square square)
{
    double size = square.kind->site_size;
    return wg_rect_grown(
        (wg_rect){square.x * size, square.z * size, (square.x + 1) * size, (square.z + 1) * size},
        -wg_max(wg_place_kind_reach(square.kind), square.kind->apart / 2));
}

bool wg_square_window(const wg_generator *generator, wg_square square, wg_rect *window,
                      uint32_t objections[WG_OBJECTION_COUNT])
{
    *window = inside_of(square);
    if (!wg_square_is_lucky(square))
        return false;
    if (square.kind->near.count > 0)
        return true;
    wg_scout scout = {generator, square.kind, NULL, .bounds = *window};
    uint64_t seed = wg_hash_text(seed_of(square), "window");
    wg_prospect spot;
    bool found = false;
    for (uint64_t i = 0; !found && i < WINDOW_TRIES; i++) {
        wg_objection objection = wg_scout_propose(&scout, seed, i, &spot);
        found = !objection;
        objections[objection] += !found;
    }
    wg_scout_close(&scout);
    *window =
        (wg_rect){wg_max(window->min_x, spot.x - WINDOW_REACH), wg_max(window->min_z, spot.z - WINDOW_REACH),
                  wg_min(window->max_x, spot.x + WINDOW_REACH), wg_min(window->max_z, spot.z + WINDOW_REACH)};
    return found;
}

/* A place that is blocked moves a short way, or is left out. */
static bool make_way(wg_scout *scout, uint64_t seed, wg_prospect *spot)
{
    const wg_prospect first = *spot;
    if (!wg_scout_is_blocked(scout, spot))
        return true;
    for (int step = 0; step < WG_STEPS_ASIDE; step++)
        if (wg_scout_step_aside(scout, &first, seed, step, spot))
            return true;
    return false;
}

bool wg_square_choose(const wg_generator *generator, wg_square square, wg_rect window, wg_place_finder *find,
                      wg_place *place, uint32_t objections[WG_OBJECTION_COUNT])
{
    wg_scout scout = {generator, square.kind, find, .bounds = window};
    uint64_t seed = seed_of(square);
    wg_prospect spot;
    bool found = false;
    for (uint64_t i = 0; i < TRIES; i++) {
        wg_objection objection = wg_scout_propose(&scout, seed, i, &spot);
        objection = objection ? objection : wg_scout_inspect(&scout, &spot);
        if (objection) {
            objections[objection]++;
            continue;
        }
        found = make_way(&scout, seed, &spot);
        objections[found ? WG_NO_OBJECTION : WG_OBJECTS_OTHER_PLACE]++;
        break;
    }
    wg_scout_close(&scout);
    if (found)
        *place = wg_place_on(square.kind, wg_pair(square.x, square.z), &spot);
    return found;
}
