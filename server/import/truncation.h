/* Whether a file stops short. Given half an OBJ, PLY or STL, assimp may return half a mesh without a word.
 * Each takes the whole file, with a NUL after it. */
#ifndef WG_TRUNCATION_H
#define WG_TRUNCATION_H

#include <stdbool.h>
#include <stddef.h>

/* An OBJ has no end mark, so one that stops exactly at the end of a line passes. */
bool wg_obj_is_cut(const char *text, size_t size);
bool wg_ply_is_cut(const char *text, size_t size);
bool wg_stl_is_cut(const char *text, size_t size);

/* By its size alone, since its title may be any bytes at all. */
bool wg_is_binary_stl(const char *bytes, size_t size);

#endif
