/* The table of all kernels, and one that is too small for a file. */
#include "server/gen/base/kernels.h"

#include "proto/base/wide.h"

static void pack(const uint8_t *ids, const uint8_t *weights, size_t count, float *packed)
{
    typedef uint8_t wb __attribute__((vector_size(WG_LANES)));
    for (size_t at = 0; at < count; at += WG_LANES) {
        size_t lanes = count - at < WG_LANES ? count - at : WG_LANES;
        wb id = {0}, weight = {0};
        memcpy(&id, ids + at, lanes);
        memcpy(&weight, weights + at, lanes);
        wf share = wf_min(wf_from(__builtin_convertvector(weight, wi)) / 255, wf_all(255.0F / 256));
        wf value = wf_pick(share > 0, wf_from(__builtin_convertvector(id, wi)) + share, wf_all(0));
        memcpy(packed + at, &value, lanes * sizeof(float));
    }
}

#define WG_QUOTE(name) #name
#define WG_DEFINE_KERNELS_NAMED(name)                                 \
    const wg_kernels wg_kernels_##name = {WG_QUOTE(name),             \
                                          WG_KERNEL(noise),           \
                                          WG_KERNEL(noise_at_points), \
                                          WG_KERNEL(cells),           \
                                          WG_KERNEL(calculate),       \
                                          WG_KERNEL(spline),          \
                                          WG_KERNEL(widen),           \
                                          WG_KERNEL(narrow),          \
                                          WG_KERNEL(blend),           \
                                          pack,                       \
                                          WG_KERNEL(gullies),         \
                                          WG_KERNEL(weave),           \
                                          WG_KERNEL(roll),            \
                                          WG_KERNEL(land),            \
                                          WG_KERNEL(pose),            \
                                          &WG_KERNEL(swaths)}
#define WG_DEFINE_KERNELS(name) WG_DEFINE_KERNELS_NAMED(name)
WG_DEFINE_KERNELS(WG_KERNELS);
