#include "server/gen/regions/region_cache.h"

#include "server/world/definition/memo.h"

#include <string.h>

/* The scratch arena of the outermost builder that this thread is in, or NULL. It holds all that the builders
 * within it use. If each let go of its own, a small cache would drop what the next needs, and the work would
 * multiply with every level of kinds. */
static _Thread_local wg_arena *outermost;

/* How many of the builders that this thread is in look far. */
static _Thread_local unsigned looking_far;

typedef struct request {
    const wg_generator *generator;
    const void *subject;
} request;

static const void *build(const void *context, wg_memo_key key, wg_memo_entry *entry)
{
    const wg_region_kind *kind = key.kind;
    const request *asked = context;
    wg_arena scratch = {0};
    wg_generator own = wg_generator_over(asked->generator, &scratch);
    if (!outermost)
        outermost = &scratch;
    looking_far += kind->looks_far;
    const void *region =
        kind->build(&(wg_region_work){{key.x, key.z, key.variant}, &own, entry, asked->subject});
    looking_far -= kind->looks_far;
    if (outermost == &scratch)
        outermost = NULL;
    bool failed = scratch.failed;
    wg_arena_free(&scratch);
    return failed ? NULL : region;
}

static void release(void *entry)
{
    wg_memo_release(entry);
}

static const void *acquire(const wg_generator *generator, const wg_region_kind *kind, wg_region_at at,
                           const void *subject)
{
    wg_memo_key key = {kind, at.x, at.z, at.variant};
    wg_memo_use use = kind->is_step || looking_far ? WG_MEMO_STEP
                      : kind->is_cheap             ? WG_MEMO_CHEAP
                                                   : WG_MEMO_RESULT;
    wg_memo_entry *entry =
        wg_memo_acquire(generator->world->regions, key, use, build, &(request){generator, subject});
    if (entry && wg_arena_defer(outermost ? outermost : generator->arena, release, entry))
        return wg_memo_value(entry);
    if (entry)
        wg_memo_release(entry);
    generator->arena->failed = true;
    return NULL;
}

const void *wg_region(const wg_generator *generator, const wg_region_kind *kind, wg_region_at at)
{
    return acquire(generator, kind, at, NULL);
}

const void *wg_region_of(const wg_generator *generator, const wg_region_kind *kind, uint64_t id,
                         const void *subject)
{
    return acquire(generator, kind,
                   (wg_region_at){(int32_t)(id >> 33), (int32_t)(id >> 32 & 1), (uint32_t)id}, subject);
}

void *wg_region_alloc(const wg_region_work *work, size_t count, size_t item_size)
{
    void *memory = wg_memo_alloc(work->entry, count, item_size);
    work->generator->arena->failed |= !memory;
    return memory;
}

void *wg_region_copy(const wg_region_work *work, const void *items, size_t count, size_t item_size)
{
    void *memory = wg_region_alloc(work, count, item_size);
    return memory && count ? memcpy(memory, items, count * item_size) : memory;
}
