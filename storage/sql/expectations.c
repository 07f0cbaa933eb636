/* What the next transaction is expected to read. */
#include "storage/sql/registry.h"

typedef struct wg_expectation {
    struct wg_expectation *next;
    enum { FEATURE, CHUNK, COUNT, RECEIPT } kind;
    const char *name, *owner;
    wg_chunk_coord at;
} expectation;

/* It is only a hint, so it is dropped if memory runs out. */
static void expect(wg_registry *writer, expectation wanted)
{
    wg_expectations *all = &writer->expectations;
    if (!wg_registry_is_shared(writer))
        return;
    wanted.next = all->first;
    wanted.name = wg_arena_string(&all->arena, wanted.name);
    wanted.owner = wg_arena_string(&all->arena, wanted.owner);
    expectation *kept = wg_arena_copy(&all->arena, &wanted, 1, sizeof wanted);
    if (!all->arena.failed)
        all->first = kept;
}

void wg_registry_expect_feature(wg_registry *writer, const char *id)
{
    expect(writer, (expectation){.kind = FEATURE, .name = id});
}

void wg_registry_expect_chunk(wg_registry *writer, wg_chunk_coord at)
{
    expect(writer, (expectation){.kind = CHUNK, .at = at});
}

void wg_registry_expect_count(wg_registry *writer, wg_chunk_coord at)
{
    expect(writer, (expectation){.kind = COUNT, .at = at});
}

void wg_registry_expect_receipt(wg_registry *writer, const char *owner, const char *key)
{
    expect(writer, (expectation){.kind = RECEIPT, .name = key, .owner = owner});
}

static void ask(wg_registry *writer, const expectation *wanted, wg_arena *arena, wg_error *error)
{
    if (wanted->kind == FEATURE) {
        wg_registry_get_edited(writer, wanted->name, arena, &(wg_edited_list){0}, error);
        wg_query_run(wg_query_last_entry(&writer->sql, wanted->name, error));
    } else if (wanted->kind == CHUNK) {
        wg_registry_get_chunk(writer, false, arena, &(wg_chunk){.at = wanted->at}, error);
        wg_registry_list_sculpted(writer, (wg_chunk_block){wanted->at, wanted->at}, arena,
                                  &(wg_chunk_coord *){0}, &(size_t){0}, error);
    } else if (wanted->kind == COUNT) {
        wg_registry_count_edited(writer, wanted->at, &(int64_t){0}, error);
    } else {
        wg_registry_get_receipt(writer, arena, &(wg_receipt){.owner = wanted->owner, .key = wanted->name},
                                error);
    }
}

void wg_registry_read_expected(wg_registry *writer, wg_error *error)
{
    wg_expectations *all = &writer->expectations;
    writer->sql.reads_ahead = true;
    for (const expectation *wanted = all->first; wanted; wanted = wanted->next)
        ask(writer, wanted, &all->arena, error);
    writer->sql.reads_ahead = false;
    wg_arena_free(&all->arena);
    *all = (wg_expectations){0};
}
