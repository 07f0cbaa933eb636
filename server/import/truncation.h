/* Detects a mesh file that is cut short. Given half an OBJ, PLY or STL, assimp may return half a mesh and
 * no error. Each function takes the whole file, with a NUL after it. */
#ifndef WG_TRUNCATION_H
#define WG_TRUNCATION_H

#include <stdbool.h>
#include <stddef.h>

/* An OBJ has no end mark, so one that stops exactly at the end of a line passes. */
bool wg_obj_is_cut(const char *text, size_t size);
bool wg_ply_is_cut(const char *text, size_t size);
bool wg_stl_is_cut(const char *text, size_t size);

/* Judges by the size alone, since the title at the start of a binary STL may be any bytes at all. */
bool wg_is_binary_stl(const char *bytes, size_t size);

#endif
