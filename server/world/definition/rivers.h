/* The definition of rivers and lakes. Metres. */
#ifndef WG_RIVERS_DEFINITION_H
#define WG_RIVERS_DEFINITION_H

#include "server/world/definition/ranges.h"

typedef struct wg_rivers {
    double spacing;    /* between the points at which the land's drainage is worked out */
    double density;    /* 2 starts a river from half as much land as 1 */
    wg_range width;    /* of a brook, and of the largest river */
    double cut;        /* the most that a river sinks beneath the land */
    double lakes;      /* the share of hollows that hold a lake, rather than silt */
    const char *biome; /* of the banks, or NULL */
    double bank_width; /* how far that reaches from the water */

    uint8_t biome_id;
    uint64_t seed;
} wg_rivers;

#endif
