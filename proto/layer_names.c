#include "proto/layer_names.h"

#include "proto/encoding/pack.h"

const char *const wg_layer_names[] = {"terrain", "biomes", "features", "apron", NULL};

void wg_pack_layers(wg_buffer *out, unsigned layers)
{
    wg_pack_array(out, (size_t)__builtin_popcount(layers & WG_KNOWN_LAYERS));
    for (unsigned i = 0; i < WG_LAYER_COUNT; i++)
        if (layers >> i & 1)
            wg_pack_text(out, wg_layer_names[i]);
}

unsigned wg_read_layers(wg_value value, unsigned fallback)
{
    if (!wg_given(value))
        return fallback;
    unsigned layers = 0;
    size_t count = wg_read_array(value);
    for (size_t i = 0; i < count; i++)
        layers |= 1U << wg_read_choice(wg_item(value, i), wg_layer_names);
    if (layers == 0)
        wg_read_refuse(value, "at least one of terrain, biomes, features, apron");
    return layers;
}
