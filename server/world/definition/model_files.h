/* Which files may be served as a model. One from a stranger must not be able to have the database or the
 * tokens served, by naming them or by a link. */
#ifndef WG_MODEL_FILES_H
#define WG_MODEL_FILES_H

#include "server/world/definition/world.h"

#include <limits.h>

/* By the extension alone: glTF; and a buffer or a picture. */
bool wg_is_model_name(const char *path);
bool wg_is_part_name(const char *path);

/* Follows the links to one of a model's files, as they are now. False unless they end at a file of the same
 * kind, which for a part is in the model's folder or below it. */
bool wg_model_file_find(const wg_model *model, size_t index, char found[PATH_MAX]);

#endif
