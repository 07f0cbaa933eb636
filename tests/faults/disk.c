#include "tests/faults/disk.h"

#include "tests/faults/platter.h"

#include <sqlite3.h>
#include <string.h>

fault disk_fault;

typedef struct disk_file {
    sqlite3_file base;
    platter_file *platter; /* NULL if it is temporary, or only read */
    bool syncs_folder;     /* at its next sync, as SQLite's own VFS does for a new journal or log */
    sqlite3_file real[];
} disk_file;

static sqlite3_vfs *real_vfs;

#define SELF ((disk_file *)file)
#define REAL(method, ...) SELF->real->pMethods->method(SELF->real, ##__VA_ARGS__)
#define UNLESS_STRUCK(failure, call) (fault_strikes(&disk_fault) ? (failure) : (call))

static int file_close(sqlite3_file *file)
{
    return REAL(xClose);
}

static int file_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    return UNLESS_STRUCK(SQLITE_IOERR_READ, REAL(xRead, bytes, size, offset));
}

static int file_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    int result = UNLESS_STRUCK(SQLITE_IOERR_WRITE, REAL(xWrite, bytes, size, offset));
    if (result == SQLITE_OK && SELF->platter)
        platter_write(SELF->platter, bytes, (size_t)size, (size_t)offset);
    return result;
}

static int file_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    int result = UNLESS_STRUCK(SQLITE_IOERR_TRUNCATE, REAL(xTruncate, size));
    if (result == SQLITE_OK && SELF->platter)
        platter_truncate(SELF->platter, (size_t)size);
    return result;
}

static int file_sync(sqlite3_file *file, int flags)
{
    (void)flags;
    if (fault_strikes(&disk_fault))
        return SQLITE_IOERR_FSYNC;
    if (SELF->platter)
        platter_sync(SELF->platter);
    if (SELF->syncs_folder)
        platter_sync_folder();
    SELF->syncs_folder = false;
    return SQLITE_OK;
}

static int file_size(sqlite3_file *file, sqlite3_int64 *size)
{
    return UNLESS_STRUCK(SQLITE_IOERR_FSTAT, REAL(xFileSize, size));
}

static int file_lock(sqlite3_file *file, int level)
{
    return UNLESS_STRUCK(SQLITE_IOERR_LOCK, REAL(xLock, level));
}

static int file_unlock(sqlite3_file *file, int level)
{
    return REAL(xUnlock, level);
}

static int file_is_reserved(sqlite3_file *file, int *reserved)
{
    return UNLESS_STRUCK(SQLITE_IOERR_CHECKRESERVEDLOCK, REAL(xCheckReservedLock, reserved));
}

static int file_control(sqlite3_file *file, int op, void *argument)
{
    return REAL(xFileControl, op, argument);
}

static int file_sector_size(sqlite3_file *file)
{
    return REAL(xSectorSize);
}

static int file_traits(sqlite3_file *file)
{
    return REAL(xDeviceCharacteristics);
}

static int shared_map(sqlite3_file *file, int region, int size, int extend, void volatile **memory)
{
    return UNLESS_STRUCK(SQLITE_IOERR_SHMMAP, REAL(xShmMap, region, size, extend, memory));
}

static int shared_lock(sqlite3_file *file, int offset, int count, int flags)
{
    return REAL(xShmLock, offset, count, flags);
}

static void shared_barrier(sqlite3_file *file)
{
    REAL(xShmBarrier);
}

static int shared_unmap(sqlite3_file *file, int remove)
{
    return REAL(xShmUnmap, remove);
}

static const sqlite3_io_methods methods = {
    .iVersion = 2,
    .xClose = file_close,
    .xRead = file_read,
    .xWrite = file_write,
    .xTruncate = file_truncate,
    .xSync = file_sync,
    .xFileSize = file_size,
    .xLock = file_lock,
    .xUnlock = file_unlock,
    .xCheckReservedLock = file_is_reserved,
    .xFileControl = file_control,
    .xSectorSize = file_sector_size,
    .xDeviceCharacteristics = file_traits,
    .xShmMap = shared_map,
    .xShmLock = shared_lock,
    .xShmBarrier = shared_barrier,
    .xShmUnmap = shared_unmap,
};

static int vfs_open(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *granted)
{
    (void)vfs;
    *SELF = (disk_file){0};
    if (fault_strikes(&disk_fault))
        return SQLITE_CANTOPEN;
    if (path && flags & SQLITE_OPEN_READWRITE)
        SELF->platter = platter_open(path);
    SELF->syncs_folder = flags & SQLITE_OPEN_CREATE && flags & (SQLITE_OPEN_MAIN_JOURNAL | SQLITE_OPEN_WAL);
    int result = real_vfs->xOpen(real_vfs, path, SELF->real, flags, granted);
    file->pMethods = SELF->real->pMethods ? &methods : NULL;
    return result;
}

static int vfs_delete(sqlite3_vfs *vfs, const char *path, int sync_folder)
{
    (void)vfs;
    if (fault_strikes(&disk_fault))
        return SQLITE_IOERR_DELETE;
    platter_remove(path);
    if (sync_folder)
        platter_sync_folder();
    return real_vfs->xDelete(real_vfs, path, false);
}

static int vfs_access(sqlite3_vfs *vfs, const char *path, int flags, int *answer)
{
    (void)vfs;
    return UNLESS_STRUCK(SQLITE_IOERR_ACCESS, real_vfs->xAccess(real_vfs, path, flags, answer));
}

static int vfs_randomness(sqlite3_vfs *vfs, int size, char *bytes)
{
    (void)vfs;
    memset(bytes, 1, (size_t)size);
    return size;
}

void disk_install(void)
{
    static sqlite3_vfs vfs;
    if (!real_vfs) {
        real_vfs = sqlite3_vfs_find(NULL);
        vfs = *real_vfs;
        vfs.zName = "faulty";
        vfs.szOsFile += (int)sizeof(disk_file);
        vfs.xOpen = vfs_open;
        vfs.xDelete = vfs_delete;
        vfs.xAccess = vfs_access;
        vfs.xRandomness = vfs_randomness;
    }
    sqlite3_vfs_register(&vfs, true);
    sqlite3_randomness(0, NULL);
}

void disk_uninstall(void)
{
    sqlite3_vfs_register(real_vfs, true);
}
