/* The surface of rivers and lakes, between the samples that give their level. The daemon and the C client
 * share it, and docs/protocol.md specifies it for the others. */
#ifndef WG_WATER_H
#define WG_WATER_H

#include <stdbool.h>
#include <stddef.h>

/* The level of a sample that has no inland water on it or beside it. It is below any ground. */
#define WG_NO_WATER (-2e6F)

/* The steps of `flow` in a metre a second. */
enum { WG_FLOW_STEPS = 32 };

/* A point among samples that lie in rows along x. */
typedef struct wg_water_spot {
    const float *heights;
    const float *water; /* or NULL */
    size_t columns;
    size_t sample; /* at the low corner of the point's quad */
    double u, v;   /* within the quad, from 0 to 1 */
} wg_water_spot;

/* Sets `level` to that of the river, lake or sea above the ground there; false if it is dry. Without a sea,
 * `sea_level` is minus infinity. */
bool wg_water_over(const wg_water_spot *spot, double sea_level, double *level);

#endif
