/* The contest for one viewer's shadow budget, among the lights that are near enough to be high. Those of the
 * lowest rank win, and ties go by key. One light enters or leaves in logarithmic time. */
#ifndef WG_SHADOWS_H
#define WG_SHADOWS_H

#include "server/live/lights/sight.h"

typedef struct wg_rival {
    double rank;
    wg_mark_ref ref;
} wg_rival;

typedef struct wg_rival_heap {
    wg_rival *items;
    uint32_t count, capacity;
} wg_rival_heap;

/* Starts zeroed. */
typedef struct wg_shadows {
    wg_rival_heap high;    /* with the weakest on top */
    wg_rival_heap waiting; /* which are low, with the strongest on top */
    bool failed;           /* memory ran out */
} wg_shadows;

void wg_shadows_free(wg_shadows *shadows);

/* Enters a light in the contest. Its mark must have its key, and a tier of high or low. Until the mark
 * leaves, only wg_shadows_settle may change that tier. */
void wg_shadows_enter(wg_shadows *shadows, wg_mark_ref ref, double rank);

/* The mark need not have entered. */
void wg_shadows_leave(wg_shadows *shadows, wg_light_mark *mark);
void wg_shadows_leave_all(wg_shadows *shadows);

/* Makes the winners high and the others low. Appends a wg_mark_ref to `changed` for each tier that it sets.
 */
void wg_shadows_settle(wg_shadows *shadows, size_t budget, wg_buffer *changed);

#endif
