/* Regions: results that many chunks share, such as a tile of drainage. Each is a pure function of the world
 * and its coordinates, so the world's cache, which keeps them, changes only how long generation takes. */
#ifndef WG_REGION_CACHE_H
#define WG_REGION_CACHE_H

#include "server/gen/base/generator.h"

typedef struct wg_region_at {
    int32_t x, z;     /* in whatever units the kind likes */
    uint32_t variant; /* for a kind that has several at one place, such as one for each rule */
} wg_region_at;

/* What a builder works with. */
typedef struct wg_region_work {
    wg_region_at at;
    const wg_generator *generator; /* its arena is for scratch, and is freed when the builder returns */
    struct wg_memo_entry *entry;
    const void *subject; /* see wg_region_of */
} wg_region_work;

/* Each kind is one static constant, known by its address. Kinds come in an order, and a builder may ask only
 * for regions of earlier kinds, so threads cannot wait for each other in a circle. */
typedef struct wg_region_kind {
    /* Returns the region, which must point only into the world and into memory from WG_REGION_ARRAY: not into
     * other regions. It is thrown away if it is NULL or the generator's arena has failed. */
    const void *(*build)(const wg_region_work *work);
    bool is_step;  /* it is needed only on the way to other regions, so a full cache drops it first */
    bool is_cheap; /* it is quick to build again, so a full cache drops it after the steps */
    /* Its builder reads the land for kilometres around, where no chunk may ever be made. Whatever it asks for
     * counts as a step, until something else asks for that too. */
    bool looks_far;
} wg_region_kind;

/* The region, built first if need be. Like all else, it lasts until the generator's arena is reset or freed,
 * and it stays in the cache until then: work through a large area with an arena of your own. If memory runs
 * out it returns NULL and fails the arena. */
const void *wg_region(const wg_generator *generator, const wg_region_kind *kind, wg_region_at at);

/* The same for a region that belongs to a thing, such as a road, rather than to coordinates. The builder gets
 * `subject`, all of which must follow from the world and `id`. */
const void *wg_region_of(const wg_generator *generator, const wg_region_kind *kind, uint64_t id,
                         const void *subject);

/* Zeroed memory for the region being built. Each call is an allocation, so make few. If memory runs out it
 * returns NULL and fails the generator's arena. */
void *wg_region_alloc(const wg_region_work *work, size_t count, size_t item_size);
void *wg_region_copy(const wg_region_work *work, const void *items, size_t count, size_t item_size);

#define WG_REGION_ARRAY(work, type, count) ((type *)wg_region_alloc(work, count, sizeof(type)))

#endif
