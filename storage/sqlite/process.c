/* A file of its own, so that libworldgen, which may change nothing global, does not link it. */
#include "storage/upkeep.h"

#include <sqlite3.h>

void wg_storage_tune_process(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}
