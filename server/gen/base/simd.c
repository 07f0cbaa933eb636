#include "server/gen/base/simd.h"

#include <string.h>

extern const wg_kernels wg_kernels_scalar, wg_kernels_sse2, wg_kernels_avx2, wg_kernels_neon;

const wg_kernels *wg_kernels_at(size_t index)
{
#if defined(__x86_64__)
    static const wg_kernels *const built[] = {&wg_kernels_avx2, &wg_kernels_sse2, &wg_kernels_scalar};
    index += !__builtin_cpu_supports("avx2");
#elif defined(__aarch64__)
    static const wg_kernels *const built[] = {&wg_kernels_neon, &wg_kernels_scalar};
#else
    static const wg_kernels *const built[] = {&wg_kernels_scalar};
#endif
    return index < WG_COUNT(built) ? built[index] : NULL;
}

const wg_kernels *wg_kernels_named(const char *name, wg_error *error)
{
    for (size_t i = 0; wg_kernels_at(i); i++)
        if (!name || name[0] == '\0' || strcmp(name, wg_kernels_at(i)->name) == 0)
            return wg_kernels_at(i);
    wg_buffer choices = {0};
    for (size_t i = 0; wg_kernels_at(i); i++)
        wg_buffer_print(&choices, "%s%s", i ? ", " : "", wg_kernels_at(i)->name);
    wg_fail(error, WG_INVALID, "this processor has no \"%s\"; it has %s", name, wg_buffer_text(&choices));
    wg_buffer_free(&choices);
    return NULL;
}
