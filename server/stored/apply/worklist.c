#include "server/stored/apply/worklist.h"

#include <assert.h>

enum { MOST_ROUNDS = 8 };

typedef struct entry {
    wg_link link; /* listed while anything is outdated */
    wg_chunk_coord at;
    unsigned outdated;
} entry;

void wg_worklist_init(wg_worklist *worklist)
{
    *worklist = (wg_worklist){0};
    wg_list_init(&worklist->queue);
}

void wg_worklist_free(wg_worklist *worklist)
{
    wg_table_free(&worklist->chunks);
    wg_arena_free(&worklist->arena);
}

static void set_outdated(wg_worklist *worklist, entry *chunk, unsigned outdated)
{
    worklist->count -= chunk->outdated != 0;
    worklist->count += outdated != 0;
    chunk->outdated = outdated;
    if (outdated)
        wg_list_push_once(&worklist->queue, &chunk->link);
    else
        wg_link_remove(&chunk->link);
    assert((worklist->count == 0) == wg_list_empty(&worklist->queue));
}

static entry *enter(wg_worklist *worklist, wg_chunk_coord at)
{
    entry *chunk = wg_table_get(&worklist->chunks, wg_chunk_key(at));
    if (chunk)
        return chunk;
    chunk = wg_arena_copy(&worklist->arena, &(entry){.at = at}, 1, sizeof *chunk);
    return chunk && wg_table_put(&worklist->chunks, wg_chunk_key(at), chunk) ? chunk : NULL;
}

void wg_worklist_add(wg_worklist *worklist, wg_chunk_block block, unsigned outdated, wg_error *error)
{
    for (wg_chunk_coord at = block.first; at.z <= block.last.z; at.z++) {
        for (at.x = block.first.x; at.x <= block.last.x && error->status == WG_OK; at.x++) {
            entry *chunk = enter(worklist, at);
            if (chunk)
                set_outdated(worklist, chunk, chunk->outdated | outdated);
            else
                wg_fail_memory(error);
        }
    }
}

void wg_worklist_add_features_on(wg_worklist *worklist, wg_chunk_block block, wg_error *error)
{
    /* A chunk's first samples also shape the last quads of the one before it, so that side reaches further.
     */
    wg_chunk_block owners = {{block.first.x - 2, block.first.z - 2}, {block.last.x + 1, block.last.z + 1}};
    wg_worklist_add(worklist, owners, WG_OUTDATED_FEATURES, error);
}

bool wg_worklist_cross_off(wg_worklist *worklist, wg_chunk_coord at)
{
    entry *chunk = wg_table_get(&worklist->chunks, wg_chunk_key(at));
    if (chunk)
        set_outdated(worklist, chunk, chunk->outdated & ~(unsigned)WG_OUTDATED_FEATURES);
    return chunk != NULL;
}

bool wg_worklist_take(wg_worklist *worklist, wg_chunk_coord *at, unsigned *outdated)
{
    if (worklist->count == 0) {
        worklist->round_left = 0;
        worklist->rounds = 0;
        return false;
    }
    if (worklist->round_left == 0) {
        worklist->round_left = worklist->count;
        worklist->rounds++;
    }
    worklist->round_left--;
    entry *chunk = WG_OWNER(worklist->queue.next, entry, link);
    *at = chunk->at;
    *outdated = chunk->outdated;
    set_outdated(worklist, chunk, 0);
    return true;
}

bool wg_worklist_has_settled(const wg_worklist *worklist)
{
    return worklist->count == 0 || worklist->rounds > MOST_ROUNDS;
}
