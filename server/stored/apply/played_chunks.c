#include "server/stored/apply/played_chunks.h"

enum { READ_AT_ONCE = 64 };

static size_t read_sculpted(wg_played_chunks *self, wg_registry *registry, wg_error *error)
{
    wg_sculpted_chunk chunks[READ_AT_ONCE];
    size_t count = wg_registry_sculpted_after(registry, &self->sculpted_cursor, chunks, READ_AT_ONCE, error);
    for (const wg_sculpted_chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        if (self->is_served)
            wg_worklist_add_features_on(self->worklist, (wg_chunk_block){chunk->at, chunk->at}, error);
        if (!chunk->is_undone)
            self->found.items[self->found.count++] = chunk->at;
    }
    return count;
}

static size_t read_edited(wg_played_chunks *self, wg_registry *registry, wg_error *error)
{
    wg_edited_list page;
    wg_registry_edited_after(registry, &self->edited_cursor, READ_AT_ONCE, &self->page, &page, error);
    for (const wg_edited *edited = page.items; edited < page.items + page.count; edited++)
        if (!edited->removed && !edited->follows_generator)
            self->found.items[self->found.count++] = edited->chunk;
    return page.count;
}

bool wg_played_chunks_step(wg_played_chunks *played, wg_workspace *workspace, wg_error *error)
{
    bool keeps_edited = played->keeping->keeps_edited;
    if ((!keeps_edited && !played->is_served) || error->status != WG_OK)
        return true;
    if (wg_keeping_inherit(played->keeping, error))
        return false;
    while (played->found.count > 0)
        if (wg_keeping_add(played->keeping, played->found.items[--played->found.count], error))
            return false;
    wg_arena_reset(&played->page);
    if (!(played->found.items = WG_ARRAY(&played->page, wg_chunk_coord, (size_t)2 * READ_AT_ONCE)))
        return wg_fail_memory(error) != WG_OK;
    size_t read = read_sculpted(played, workspace->registry, error);
    read += keeps_edited ? read_edited(played, workspace->registry, error) : 0;
    return read == 0;
}

void wg_played_chunks_free(wg_played_chunks *played)
{
    wg_arena_free(&played->page);
}
