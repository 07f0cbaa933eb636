/* A mesh's stored triangles, and every way of placing features on those that are let in. */
#include "tests/fuzz/fuzz.h"

static const char world[] =
    "chunk_size: 8\n"
    "meshes: {m: {file: m.glb, rotation: [0, 10, 0]}}\n"
    "features:\n"
    "  floor: {asset: a, target: m, chance: 50%, align: 1}\n"
    "  wall: {asset: a, target: m, surface: wall, chance: 50%, height: [0, 3]}\n"
    "  area: {asset: a, target: m, surface: ceiling, density: 0.2, spacing: 1}\n"
    "  vertices: {asset: a, target: m, surface: wall, sampling: vertices, chance: 50%, align: 1}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wg_triangles whole = {0};
    wg_buffer_append(&whole.bytes, data, size);
    wg_triangles_parse(&whole, &(wg_error){0});
    wg_buffer_free(&whole.bytes);

    wg_buffer stored = {0};
    if (fuzz_triangles(data, size, &stored))
        fuzz_generate(fuzz_world(world, sizeof world - 1, &stored));
    wg_buffer_free(&stored);
    return 0;
}
