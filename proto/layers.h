/* The parts of a chunk that a client can ask for, as bits. */
#ifndef WG_LAYERS_H
#define WG_LAYERS_H

#include <stdint.h>

enum {
    WG_LAYER_TERRAIN = 1,
    WG_LAYER_BIOMES = 2,
    WG_LAYER_FEATURES = 4,
    WG_ALL_LAYERS = 7, /* the default: all that make up a chunk itself */
    WG_LAYER_APRON = 8 /* the neighbours' nearest heights */
};

/* The layers whose count, of the first `size`, is above 0. */
static inline unsigned wg_layers_counted(const uint16_t *counts, unsigned size)
{
    unsigned layers = 0;
    for (unsigned i = 0; i < size; i++)
        layers |= (unsigned)(counts[i] > 0) << i;
    return layers;
}

#endif
