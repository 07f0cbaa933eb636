/* A table of rules, in any encoding and with any separator. */
#include "tests/fuzz/fuzz.h"

static const char world[] = "chunk_size: 8\n"
                            "terrain: {height: 9}\n"
                            "rooms: {cottage: {pieces: {wall: w, door: d, floor: f, ceiling: c}}}\n"
                            "collections: {pines: {pick: [a, b]}}\n"
                            "features: {taken: {asset: a, chance: 1%}}\n"
                            "tables: rules.csv\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_write("rules.csv", data, size);
    fuzz_generate(fuzz_world(world, sizeof world - 1, NULL));
    return 0;
}
