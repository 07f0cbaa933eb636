/* A look at a database before it is used, which changes nothing and leaves no file beside it. */
#ifndef WG_FILE_CHECK_H
#define WG_FILE_CHECK_H

#include "proto/base/error.h"

#include <stdbool.h>

/* Fails if the file at `path` is damaged, foreign or newer, or if a permission is missing that reading or
 * writing it needs. One that does not exist passes. */
wg_status wg_check_database_file(const char *path, bool to_write, wg_error *error);

#endif
