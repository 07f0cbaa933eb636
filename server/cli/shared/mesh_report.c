#include "server/cli/shared/mesh_report.h"

#include "proto/base/text.h"

#include <stdio.h>

void wg_mesh_warn(const char *title, const wg_measures *measures, const char *flip, const char *scale)
{
    wg_vec3 size = wg_vec3_sub(measures->bounds.max, measures->bounds.min);
    double longest = wg_max(wg_max(size.x, size.y), size.z);
    if (measures->inside_out)
        fprintf(stderr,
                "worldgen: warning: %s: its normals seem to point into the rock. That is right for a "
                "boulder, seen "
                "from outside; for a cave, try %s\n",
                title, flip);
    if (longest < 0.2 || longest > 5000)
        fprintf(stderr, "worldgen: warning: %s: it is %.3g m long. If its unit is not the metre, set %s\n",
                title, longest, scale);
    if (measures->precision_m > 0.01 && measures->precision_m > 1e-5 * longest)
        fprintf(
            stderr,
            "worldgen: warning: %s: it lies so far from its file's origin that its vertices are rounded to "
            "about %.1g m. Move it to the origin in your modeller\n",
            title, measures->precision_m);
}

void wg_mesh_warn_of_contents(const char *title, const wg_mesh *mesh)
{
    const wg_triangles *triangles = &mesh->form->triangles;
    if (triangles->stand_ins)
        fprintf(stderr, "worldgen: warning: %s: " WG_PROXIES_WARNING "\n", title, triangles->stand_ins_size,
                triangles->stand_ins, "--skip-objects", "--objects");
    if (triangles->is_unposed)
        fprintf(stderr, "worldgen: warning: %s: " WG_UNPOSED_WARNING "\n", title);
}

void wg_mesh_print(const char *title, const wg_mesh *mesh, const wg_measures *measures)
{
    const wg_triangles *triangles = &mesh->form->triangles;
    const wg_volume *box = &measures->bounds;
    printf("%s: %zu triangle%s", title, triangles->count, wg_plural(triangles->count));
    if (triangles->dropped > 0)
        printf(", and %zu without area left out", triangles->dropped);
    printf("\n  bounds: x %.2f to %.2f, y %.2f to %.2f, z %.2f to %.2f m\n", box->min.x, box->max.x,
           box->min.y, box->max.y, box->min.z, box->max.z);
    printf("  areas: floor %.2f, wall %.2f, ceiling %.2f m²\n", measures->areas[WG_ON_FLOOR],
           measures->areas[WG_ON_WALL], measures->areas[WG_ON_CEILING]);
}

json_t *wg_mesh_json(const wg_mesh *mesh, const wg_measures *measures)
{
    const wg_triangles *triangles = &mesh->form->triangles;
    const wg_volume *box = &measures->bounds;
    return json_pack("{sI sI s{s[fff] s[fff]} s{sf sf sf} sb}", "triangles", (json_int_t)triangles->count,
                     "degenerate", (json_int_t)triangles->dropped, "bounds", "min", box->min.x, box->min.y,
                     box->min.z, "max", box->max.x, box->max.y, box->max.z, "areas", "floor",
                     measures->areas[WG_ON_FLOOR], "wall", measures->areas[WG_ON_WALL], "ceiling",
                     measures->areas[WG_ON_CEILING], "inside_out", measures->inside_out);
}
