/* The worlds that the scenarios use, and their files, in a temporary folder that is the current one. */
#ifndef STAGE_H
#define STAGE_H

#include "server/stored/reading/workspace.h"
#include "server/world/schema/load_options.h"

#define STAGE_DATABASE "world.db"
#define STAGE_BACKUP "backup.db"
#define STAGE_WORLD_FILE WG_SOURCE_DIR "/tests/faults/world/world.yaml"
#define STAGE_FORMAT_1 WG_SOURCE_DIR "/tests/fixtures/format-1"

/* Ends the program if the test's own work has failed. */
#define REQUIRE(condition) ((condition) ? (void)0 : stage_abort(#condition, __FILE__, __LINE__))
_Noreturn void stage_abort(const char *condition, const char *file, int line);

typedef enum stage_world {
    STAGE_FIRST,
    STAGE_RESHAPED,  /* the mesh has moved */
    STAGE_RAISED,    /* the terrain is higher */
    STAGE_REGRIDDED, /* another chunk size */
    STAGE_RELEASE_1, /* that of the frozen database of format 1 */
    STAGE_WORLD_COUNT,
} stage_world;

extern wg_setup stage_setups[STAGE_WORLD_COUNT];

/* Has the mesh's triangles, with no need of a database or the importer. */
extern const wg_load_options stage_recall;

void stage_open(void);
void stage_close(void);

/* Frees what the worlds have taken from a database. */
void stage_forget_database(void);

/* The contents of the files that matter. Starts zeroed, which is an empty folder. */
enum { STAGE_FILE_COUNT = 5 };
typedef struct stage_files {
    wg_buffer contents[STAGE_FILE_COUNT];
} stage_files;

/* Empties the folder, and puts a copy of `path` there as the database. */
void stage_start_from(const char *path);

void stage_save(stage_files *files);
void stage_restore(const stage_files *files);
void stage_files_free(stage_files *files);

/* The name of a file that nothing should have left in the folder, or NULL. */
const char *stage_stray_file(void);

#endif
