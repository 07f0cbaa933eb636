#include "proto/roles.h"

#include <stddef.h>

const char *const wg_role_names[] = {"none", "viewer", "editor", "admin", NULL};
