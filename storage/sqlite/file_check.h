/* A look at a database before it is used, which changes nothing and leaves no file beside it. */
#ifndef WG_FILE_CHECK_H
#define WG_FILE_CHECK_H

#include "storage/sqlite/sql.h"

/* Fails if the file at `path` is damaged, foreign or newer, or if `access` would need a permission that is
 * missing. One that does not exist passes. */
wg_status wg_check_database_file(const char *path, wg_access access, wg_error *error);

/* Whether the database has its tables. It fails unless it has, or is empty. */
bool wg_identify(wg_registry *registry, wg_error *error);

#endif
