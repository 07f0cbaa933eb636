/* The parts of a chunk that a client can ask for, as bits. */
#ifndef WG_LAYERS_H
#define WG_LAYERS_H

enum {
    WG_LAYER_TERRAIN = 1,
    WG_LAYER_BIOMES = 2,
    WG_LAYER_FEATURES = 4,
    WG_ALL_LAYERS = 7, /* the default: all that make up a chunk itself */
    WG_LAYER_APRON = 8 /* the neighbours' nearest heights */
};

#endif
