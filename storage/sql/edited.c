/* Added and ever-edited features. */
#include "storage/earthworks.h"
#include "storage/sql/registry.h"

#define SELECT_EDITED                                                                                      \
    "SELECT id, rule, asset, kind, x, y, z, qx, qy, qz, qw, scale, state, private, rev, cx, cz, removed, " \
    "restore_at_ms, ground, follows_generator FROM edited "
#define STANDS_THERE "cx = ?1 AND cz = ?2 AND NOT removed"
#define IS_FROM_THERE "home_cx = ?1 AND home_cz = ?2"
#define IS_WITHIN "WHERE cx = ?1 AND cz = ?2 AND x BETWEEN ?3 AND ?4 AND z BETWEEN ?5 AND ?6 "

static wg_edited read_edited(const wg_query *query, wg_arena *arena)
{
    wg_edited edited = {
        .feature =
            {
                .id = wg_query_name(query, 0, arena),
                .rule = wg_query_text(query, 1, arena),
                .asset = wg_query_name(query, 2, arena),
                .kind = wg_query_kind(query, 3),
                .scale = wg_query_real(query, 11),
                .state = wg_query_text(query, 12, arena),
                .private_state = wg_query_text(query, 13, arena),
                .rev = wg_query_int(query, 14),
            },
        .chunk = {(int32_t)wg_query_int(query, 15), (int32_t)wg_query_int(query, 16)},
        .removed = wg_query_int(query, 17) != 0,
        .restore_at_ms = wg_query_int(query, 18),
        .ground = wg_query_real(query, 19),
        .follows_generator = wg_query_int(query, 20) != 0,
    };
    for (int i = 0; i < 3; i++)
        edited.feature.position[i] = wg_query_real(query, 4 + i);
    for (int i = 0; i < 4; i++)
        edited.feature.rotation[i] = wg_query_real(query, 7 + i);
    return edited;
}

static wg_status read_list(wg_query query, wg_arena *arena, wg_edited_list *list)
{
    *list = (wg_edited_list){0};
    while (wg_query_row(&query)) {
        list->items = wg_query_grow(&query, arena, list->items, list->count, sizeof *list->items);
        if (list->items)
            list->items[list->count++] = read_edited(&query, arena);
    }
    if (query.error->status != WG_OK)
        list->count = 0;
    return query.error->status;
}

wg_status wg_registry_get_edited(wg_registry *registry, const char *id, wg_arena *arena, wg_edited_list *list,
                                 wg_error *error)
{
    return read_list(
        WG_QUERY(wg_about_text(&registry->sql, id), error, SELECT_EDITED "WHERE id = ?", SQL_TEXT(id)), arena,
        list);
}

wg_status wg_registry_edited_around(wg_registry *registry, wg_chunk_coord at, wg_arena *arena,
                                    wg_edited_list *list, wg_error *error)
{
    /* The + keeps SQLite from walking the whole index of ids for the sake of the order. */
    const char *text = WG_EITHER(
        &registry->sql, SELECT_EDITED "WHERE (" STANDS_THERE ") OR (" IS_FROM_THERE ") ORDER BY +id",
        SELECT_EDITED "WHERE " STANDS_THERE " UNION ALL " SELECT_EDITED "WHERE " IS_FROM_THERE
                      " AND NOT (" STANDS_THERE ") ORDER BY id");
    return read_list(WG_QUERY(&registry->sql, error, text, SQL_INT(at.x), SQL_INT(at.z)), arena, list);
}

wg_status wg_registry_edited_within(wg_registry *registry, wg_chunk_coord at, const wg_outline *outline,
                                    wg_arena *arena, wg_edited_list *list, wg_error *error)
{
    return read_list(WG_QUERY(&registry->sql, error,
                              SELECT_EDITED IS_WITHIN
                              "AND NOT removed UNION ALL " SELECT_EDITED IS_WITHIN
                              "AND removed AND NOT follows_generator AND home_cx IS NOT NULL",
                              SQL_INT(at.x), SQL_INT(at.z), SQL_REAL(outline->min_x),
                              SQL_REAL(outline->max_x), SQL_REAL(outline->min_z), SQL_REAL(outline->max_z)),
                     arena, list);
}

wg_status wg_registry_forget_followers(wg_registry *registry, wg_error *error)
{
    return wg_query_run(
        WG_QUERY_PLAIN(&registry->sql, error, "DELETE FROM edited WHERE follows_generator AND NOT removed"));
}

wg_status wg_registry_count_edited(wg_registry *registry, wg_chunk_coord at, int64_t *count, wg_error *error)
{
    *count = wg_query_number(WG_QUERY(wg_about_chunk(&registry->sql, at), error,
                                      "SELECT count(*) FROM edited WHERE cx = ? AND cz = ? AND NOT removed "
                                      "AND NOT follows_generator",
                                      SQL_INT(at.x), SQL_INT(at.z)));
    return error->status;
}

/* Replacing a row gives it a rowid above all others. */
wg_status wg_registry_edited_after(wg_registry *registry, int64_t *cursor, size_t most, wg_arena *arena,
                                   wg_edited_list *list, wg_error *error)
{
    /* A reader of format 1 has a view in the table's place, and that has no rowid. */
    wg_sql *sql = &registry->sql;
    int64_t last = wg_query_number(
        WG_QUERY(sql, error,
                 WG_EITHER(sql, "SELECT rowid FROM main.edited WHERE rowid > ? ORDER BY rowid LIMIT ?",
                           "SELECT rowid FROM edited WHERE rowid > ? ORDER BY rowid LIMIT ?"),
                 SQL_INT(*cursor), SQL_INT(most)));
    const char *text = WG_EITHER(
        sql, SELECT_EDITED "WHERE id IN (SELECT id FROM main.edited WHERE rowid > ? AND rowid <= ?)",
        SELECT_EDITED "WHERE rowid > ? AND rowid <= ? ORDER BY id");
    read_list(WG_QUERY(sql, error, text, SQL_INT(*cursor), SQL_INT(last)), arena, list);
    *cursor = last > *cursor ? last : *cursor;
    return error->status;
}

wg_status wg_registry_count_all_edited(wg_registry *registry, int64_t *count, wg_error *error)
{
    *count = wg_query_number(WG_QUERY_PLAIN(
        &registry->sql, error, "SELECT count(*) FROM edited WHERE removed OR NOT follows_generator"));
    return error->status;
}

wg_status wg_registry_set_edited_ground(wg_registry *registry, const char *id, int64_t rev, double ground,
                                        wg_error *error)
{
    return wg_query_run(WG_QUERY(&registry->sql, error,
                                 "UPDATE edited SET ground = ? WHERE id = ? AND rev = ?", SQL_REAL(ground),
                                 SQL_TEXT(id), SQL_INT(rev)));
}

wg_status wg_registry_edited_due(wg_registry *registry, int64_t now_ms, size_t most, wg_arena *arena,
                                 wg_edited_list *list, wg_error *error)
{
    return read_list(WG_QUERY(&registry->sql, error,
                              SELECT_EDITED "WHERE restore_at_ms <= ? ORDER BY restore_at_ms LIMIT ?",
                              SQL_INT(now_ms), SQL_INT(most)),
                     arena, list);
}

wg_status wg_registry_next_restore(wg_registry *registry, int64_t *at_ms, wg_error *error)
{
    *at_ms = wg_query_number(WG_QUERY(&registry->sql, error,
                                      "SELECT min(restore_at_ms) FROM edited WHERE restore_at_ms < ?",
                                      SQL_INT(WG_TIMER_HELD)));
    return error->status;
}

#define EDITED_VALUES "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? "
#define OR_REPLACE                                                                                   \
    "ON CONFLICT (id) DO UPDATE SET (id, rule, asset, kind, x, y, z, qx, qy, qz, qw, scale, state, " \
    "private, "                                                                                      \
    "rev, cx, cz, removed, restore_at_ms, ground, home_cx, home_cz, follows_generator, rowid) = "    \
    "ROW(excluded.*)"

wg_status wg_registry_put_edited(wg_registry *registry, const wg_edited *edited, wg_error *error)
{
    const wg_feature *f = &edited->feature;
    wg_slot_id slot = {0};
    bool generated = wg_id_parse(f->id, &slot);
    return wg_query_run(
        WG_QUERY(wg_gathered(wg_about_text(&registry->sql, f->id)), error,
                 WG_EITHER(&registry->sql, "REPLACE INTO edited VALUES (" EDITED_VALUES ")",
                           "INSERT INTO edited SELECT " EDITED_VALUES OR_REPLACE),
                 SQL_TEXT(f->id), SQL_TEXT(f->rule), SQL_TEXT(f->asset), SQL_TEXT(wg_kind_names[f->kind]),
                 SQL_REAL(f->position[0]), SQL_REAL(f->position[1]), SQL_REAL(f->position[2]),
                 SQL_REAL(f->rotation[0]), SQL_REAL(f->rotation[1]), SQL_REAL(f->rotation[2]),
                 SQL_REAL(f->rotation[3]), SQL_REAL(f->scale), SQL_TEXT(f->state), SQL_TEXT(f->private_state),
                 SQL_INT(f->rev), SQL_INT(edited->chunk.x), SQL_INT(edited->chunk.z),
                 SQL_BOOL(edited->removed), SQL_INT_IF(edited->restore_at_ms != 0, edited->restore_at_ms),
                 SQL_REAL(edited->ground), SQL_INT_IF(generated, slot.home.x),
                 SQL_INT_IF(generated, slot.home.z), SQL_BOOL(edited->follows_generator)));
}
