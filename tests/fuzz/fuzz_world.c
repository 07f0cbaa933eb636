/* The world file, and the generator under whatever definition gets past the loader. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Without slashes of either kind, the files that it names lie in the target's own folder. */
    uint8_t *text = malloc(size + 1);
    fuzz_require(text);
    for (size_t i = 0; i < size; i++)
        text[i] = data[i] == '/' || data[i] == '\\' ? '_' : data[i];
    fuzz_generate(fuzz_world(text, size, NULL));
    free(text);
    return 0;
}
