/* What of the files would outlast a loss of power. A write is safe once its file has been synced, and a name
 * that was made, moved or removed once the folder has; all files count as being in one folder. Any thread may
 * call these. */
#ifndef PLATTER_H
#define PLATTER_H

#include <stddef.h>
#include <stdint.h>

typedef struct platter_file platter_file;

/* Call it before a path is opened for writing. What was there before it was first seen is safe. */
platter_file *platter_open(const char *path);

void platter_write(platter_file *file, const void *bytes, size_t size, size_t offset);
void platter_truncate(platter_file *file, size_t size);
void platter_sync(platter_file *file);

/* Call these before the real change. */
void platter_remove(const char *path);
void platter_rename(const char *from, const char *to);
void platter_sync_folder(void);

typedef enum platter_loss {
    PLATTER_LOSES_ALL,  /* of what is not safe */
    PLATTER_LOSES_SOME, /* each write, and each name, by the toss of a coin */
    PLATTER_TEARS,      /* a file's writes arrive in order, up to one of which only a part does */
    PLATTER_LOSES_NONE, /* as when only the process dies */
    PLATTER_LOSS_COUNT,
} platter_loss;

/* Rewrites the real files as they might be found when the power is back. No file is open. It may be called
 * again, for another outcome of the same moment. Returns how many writes were lost or torn. */
size_t platter_lose_power(platter_loss loss, uint64_t seed);

/* Takes the real files as safe. No file is open. Call it after changing them by other means. */
void platter_forget(void);

#endif
