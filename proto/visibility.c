#include "proto/visibility.h"

#include <stddef.h>

const char *const wg_visibility_names[] = {"normal", "far", "near", "editors", NULL};
