#include "tests/faults/inspect.h"

#include "server/stored/origin/stored_definition.h"
#include "server/stored/verify.h"
#include "storage/sqlite/registry.h"
#include "tests/faults/disk.h"
#include "tests/faults/stage.h"

#include <unistd.h>

static uint64_t hash_rows(uint64_t hash, wg_query query)
{
    while (wg_query_row(&query)) {
        for (int i = 0; i < sqlite3_column_count(query.statement); i++) {
            const void *bytes = sqlite3_column_blob(query.statement, i);
            hash = wg_hash_bytes(hash + 1, bytes, (size_t)sqlite3_column_bytes(query.statement, i));
        }
    }
    return hash;
}

static void verify(wg_workspace *reader, wg_error *error)
{
    wg_setup *setup = stage_setups;
    while (setup + 1 < stage_setups + STAGE_WORLD_COUNT &&
           wg_stored_definition_check(reader, &(wg_error){0}) != WG_OK)
        wg_workspace_set_setup(reader, ++setup);
    wg_verify_report report;
    /* The frozen database has the features of a rule that was deleted, and the raised world has kept chunks.
     */
    bool may_be_older = setup == &stage_setups[STAGE_RELEASE_1] || setup == &stage_setups[STAGE_RAISED];
    if (wg_verify(reader, &report, error) == WG_OK &&
        (report.differing > 0 || (report.older > 0 && !may_be_older)))
        wg_fail(error, WG_STORAGE, "a stored chunk is not what its definition generates");
    wg_arena_free(&report.difference.arena);
}

static holdings read_database(const char *path, wg_access access, wg_error *error)
{
    static const char *const records[] = {
        "SELECT rev FROM counters WHERE rev > 0",
        "SELECT name FROM sqlite_schema WHERE name = 'restored_from_backup'",
        "SELECT * FROM definition",
        "SELECT * FROM ground_settings",
        "SELECT * FROM rules",
        "SELECT * FROM meshes",
        "SELECT * FROM files ORDER BY name",
        ("SELECT cx, cz, kept, steps, yards FROM kept_ground, current_edition "
         "WHERE edition = ground ORDER BY 1, 2"),
        "SELECT * FROM edited ORDER BY id",
        "SELECT rev, actor, op, id, cancelled, before, after FROM history",
        "SELECT * FROM states",
        "SELECT * FROM undone",
        "SELECT * FROM offsets ORDER BY cx, cz",
        "SELECT * FROM strokes",
        "SELECT * FROM clearings",
        "SELECT * FROM cleared_chunks",
        "SELECT owner, key, digest, result FROM receipts",
        "SELECT * FROM chunks WHERE rev > 0 ORDER BY cx, cz",
    };
    wg_setup setup = stage_setups[STAGE_FIRST];
    setup.database = path;
    wg_workspace workspace;
    holdings found = {0};
    if (wg_workspace_open(&workspace, &setup, access, error) == WG_OK && workspace.registry) {
        for (size_t i = 0; i < WG_COUNT(records); i++)
            found.records =
                hash_rows(found.records, WG_QUERY_PLAIN(&workspace.registry->sql, error, records[i]));
        found.chunks = hash_rows(
            0, WG_QUERY_PLAIN(&workspace.registry->sql, error, "SELECT * FROM chunks ORDER BY 1, 2"));
        found.chunks = hash_rows(found.chunks, WG_QUERY_PLAIN(&workspace.registry->sql, error,
                                                              "SELECT * FROM features ORDER BY id"));
        if (access == WG_READ)
            verify(&workspace, error);
    }
    wg_workspace_close(&workspace);
    return found;
}

static holdings read_both(wg_access access_to_database, wg_error *error)
{
    disk_uninstall();
    holdings found = read_database(STAGE_DATABASE, access_to_database, error);
    holdings backup = read_database(STAGE_BACKUP, WG_READ, error);
    disk_install();
    if (backup.records == 0 && access(STAGE_BACKUP, F_OK) == 0)
        wg_fail(error, WG_STORAGE, "the backup is there, but empty");
    found.records += wg_mix(backup.records + backup.chunks);
    return found;
}

holdings inspect(wg_error *error)
{
    return read_both(WG_READ, error);
}

static uint64_t hash_files(void)
{
    stage_files files = {0};
    stage_save(&files);
    uint64_t hash = 1;
    for (const wg_buffer *file = files.contents; file < files.contents + STAGE_FILE_COUNT; file++)
        hash = wg_hash_bytes(hash + (file->data != NULL), file->data, file->size);
    stage_files_free(&files);
    return hash;
}

holdings inspect_closed(wg_error *error)
{
    /* Most runs leave the very same bytes as an earlier one. */
    static struct {
        uint64_t files;
        holdings found;
    } known[256];
    uint64_t files = hash_files();
    size_t slot = files % WG_COUNT(known);
    if (known[slot].files == files)
        return known[slot].found;
    holdings found = inspect(error);
    /* After a first start that was cut short, readers are told to wait for a writer. */
    bool needs_writer = error->status == WG_BUSY;
    if (needs_writer)
        *error = (wg_error){0};
    holdings recovered = read_both(WG_WRITE, error);
    if (needs_writer)
        found = inspect(error);
    if (found.records != recovered.records || found.chunks != recovered.chunks)
        wg_fail(error, WG_STORAGE, "a writer finds other things than a reader");
    known[slot].files = error->status == WG_OK ? files : 0;
    return known[slot].found = found;
}
