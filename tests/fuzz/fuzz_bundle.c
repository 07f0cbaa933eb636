/* A bundle as it comes, and again with its size and checksum put right, so that what lies behind them is
 * reached. One that loads is written out again, and that must load too. */
#include "tests/fuzz/fuzz.h"

#include "proto/base/hash.h"
#include "server/world/formats/bundle.h"
#include "server/world/load.h"

#include <string.h>

static wg_world *load(const void *bytes, size_t size)
{
    wg_problems problems = {0};
    wg_limits limits = wg_limits_default();
    wg_world *world = wg_world_parse("fuzzed.wgb", bytes, size, &limits, NULL, &problems);
    fuzz_require((world == NULL) == (problems.count > 0));
    fuzz_require(!world || world->files.count == 0);
    wg_problems_free(&problems);
    return world;
}

static void load_sealed(const uint8_t *data, size_t size)
{
    wg_bundle_header header;
    memcpy(&header, data, sizeof header);
    header.size = size;
    header.checksum = wg_hash_bytes(header.count, data + sizeof header, size - sizeof header);
    uint8_t *sealed = malloc(size);
    fuzz_require(sealed);
    memcpy(sealed, data, size);
    memcpy(sealed, &header, sizeof header);
    wg_world *world = load(sealed, size);
    free(sealed);
    if (!world)
        return;
    wg_buffer again = {0};
    fuzz_require(wg_bundle_write(world, &again, &(wg_error){0}) == WG_OK);
    wg_world *second = load(again.data, again.size);
    fuzz_require(second);
    wg_world_free(second);
    wg_buffer_free(&again);
    fuzz_generate(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!wg_is_bundle(data, size))
        return 0;
    wg_world_free(load(data, size));
    if (size >= sizeof(wg_bundle_header))
        load_sealed(data, size);
    return 0;
}
