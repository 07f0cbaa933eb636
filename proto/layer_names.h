/* A set of layers on the wire: an array of their names. */
#ifndef WG_LAYER_NAMES_H
#define WG_LAYER_NAMES_H

#include "proto/base/buffer.h"
#include "proto/encoding/read.h"
#include "proto/layers.h"

enum { WG_LAYER_COUNT = 4, WG_KNOWN_LAYERS = (1 << WG_LAYER_COUNT) - 1 };

/* By bit number, and ending with NULL. */
extern const char *const wg_layer_names[];

void wg_pack_layers(wg_buffer *out, unsigned layers);

/* `fallback` if the value is left out. An empty set is refused. */
unsigned wg_read_layers(wg_value value, unsigned fallback);

#endif
