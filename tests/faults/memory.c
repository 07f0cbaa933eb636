#include "tests/faults/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

fault memory_fault;
static atomic_size_t blocks;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */

/* The real allocator is a sanitizer's, if there is one, and otherwise glibc's. */
#define DECLARE(type, name, ...)     \
    type __libc_##name(__VA_ARGS__); \
    __attribute__((weak)) type __interceptor_##name(__VA_ARGS__)
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)
#define REPLACES __attribute__((visibility("default")))

DECLARE(void *, malloc, size_t size);
DECLARE(void *, calloc, size_t count, size_t size);
DECLARE(void *, realloc, void *block, size_t size);
DECLARE(void *, memalign, size_t alignment, size_t size);
DECLARE(void, free, void *block);

static bool runs_out(void)
{
    bool strikes = fault_strikes(&memory_fault);
    if (strikes)
        errno = ENOMEM;
    return strikes;
}

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

REPLACES void *malloc(size_t size)
{
    return runs_out() ? NULL : counted(REAL(malloc)(size));
}

REPLACES void *calloc(size_t count, size_t size)
{
    return runs_out() ? NULL : counted(REAL(calloc)(count, size));
}

REPLACES void *aligned_alloc(size_t alignment, size_t size)
{
    return runs_out() ? NULL : counted(REAL(memalign)(alignment, size));
}

REPLACES void *realloc(void *block, size_t size)
{
    if (!block)
        return malloc(size);
    return runs_out() ? NULL : REAL(realloc)(block, size);
}

REPLACES void free(void *block)
{
    blocks -= block != NULL;
    REAL(free)(block);
}

/* A sanitizer's own would not go through malloc. */
REPLACES char *strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */

size_t memory_blocks(void)
{
    return blocks;
}
