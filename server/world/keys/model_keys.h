/* The `models` key: the glTF files that a viewer draws for assets. Generation never looks at them. */
#ifndef WG_MODEL_KEYS_H
#define WG_MODEL_KEYS_H

#include "server/world/schema/schema.h"

extern const wg_key_type wg_models_type;

#endif
