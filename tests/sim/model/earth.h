/* The ground as edits have left it, worked out from docs/protocol.md over one small field of samples. */
#ifndef SIM_EARTH_H
#define SIM_EARTH_H

#include "server/live/edit/brush.h"
#include "tests/sim/model/worlds.h"

enum { FIELD_REACH = 12, MOST_CLEARINGS = 48 };

/* Steps for each sample around the origin, by z and then x. Beyond it there are none. */
typedef struct field {
    int32_t steps[2 * FIELD_REACH][2 * FIELD_REACH];
} field;

typedef struct clearing {
    const char *id; /* a name */
    wg_outline outline;
    int64_t rev;
    bool lifted;
} clearing;

typedef struct earth {
    field offsets;
    clearing clearings[MOST_CLEARINGS];
    size_t clearing_count;
} earth;

/* What a brush adds to the offsets. */
field field_of_brush(const wg_brush *brush, const field *offsets, definition *under);

void field_add(field *self, const field *more, int sign);

/* Whether there is a sample that both move. */
bool fields_overlap(const field *a, const field *b);

/* In metres, between the samples. */
double field_lift(const field *self, const double position[3]);

/* Of one sample. */
float field_height(const field *self, definition *under, int32_t x, int32_t z);

/* Whether they differ in the chunk or its apron. */
bool fields_differ_in(const field *a, const field *b, const definition *under, wg_chunk_coord at);

bool outline_holds(const wg_outline *outline, const double position[3]);
bool earth_is_cleared(const earth *self, const double position[3]);

#endif
