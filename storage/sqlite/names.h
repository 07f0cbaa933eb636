/* Batch types and rule sets, which rows refer to by number. After a failure each gives something empty. */
#ifndef WG_NAMES_H
#define WG_NAMES_H

#include "storage/sqlite/sql.h"

/* Their text is copied to `arena`. */
wg_batch_type wg_type_of_number(wg_registry *registry, int64_t number, wg_arena *arena, wg_error *error);
wg_rule_set wg_rule_set_of_number(wg_registry *registry, int64_t number, wg_arena *arena, wg_error *error);

/* Each adds a row if there is none yet. */
int64_t wg_number_of_type(wg_registry *registry, const wg_batch_type *type, wg_error *error);
int64_t wg_number_of_rule_set(wg_registry *registry, wg_rule_set rules, wg_error *error);

#endif
