#include "storage/sqlite/cap.h"

wg_status wg_cap_enforce(wg_cap *cap, wg_sql *sql, wg_error *error)
{
    if (cap->is_enforced || cap->bytes == 0)
        return error->status;
    int64_t page_size = wg_query_number(WG_QUERY_PLAIN(sql, error, "PRAGMA page_size"));
    long long pages = page_size ? cap->bytes / page_size : 0;
    cap->is_enforced = wg_sql_script_format(sql, error, "PRAGMA max_page_count = %lld", pages) == WG_OK;
    return error->status;
}

wg_status wg_cap_lift(wg_cap *cap, wg_sql *sql, wg_error *error)
{
    cap->is_enforced = false;
    /* The most that SQLite allows. */
    return wg_sql_script(sql, error, "PRAGMA max_page_count = 4294967294");
}
