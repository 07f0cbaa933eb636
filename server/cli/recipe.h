/* The options of `populate`, and the world file that says the same. It has one mesh, and a rule for each
 * surface that has an asset, so `populate` places exactly what a daemon would. */
#ifndef WG_RECIPE_H
#define WG_RECIPE_H

#include "server/world/definition/rule.h"

typedef struct wg_recipe {
    const char *assets[3]; /* by surface; NULL to leave it bare */
    const char *seed;
    const char *sampling;
    const char *chance; /* as it was typed, or NULL */
    double density;     /* or 0 */
    double tolerance, align, spacing;
    double size[2];
    wg_sphere sphere; /* with a radius of 0 for none */
    const char *up;
    double scale;
    bool flip_normals;
    double chunk_size, cell_size;
} wg_recipe;

/* Chooses the sizes, and the density or chance if there is none, to suit the mesh. Fails if it would place
 * more than anyone could want. */
wg_status wg_recipe_fit(wg_recipe *recipe, const wg_triangles *triangles, wg_error *error);

/* `file` is how the world file is to name the mesh. */
void wg_recipe_write(const wg_recipe *recipe, const char *file, wg_buffer *out);

#endif
