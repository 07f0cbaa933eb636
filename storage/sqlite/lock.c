#include "storage/sqlite/lock.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The first byte after those that SQLite locks. */
enum { LOCKED_BYTE = 0x40000200, NAME_SIZE = PATH_MAX + sizeof ".lock" };

static void fail_in_use(int file, wg_error *error)
{
    char holder[24] = "";
    if (file >= 0 && read(file, holder, sizeof holder - 1) > 0)
        wg_fail(error, WG_BUSY, "already in use by another worldgen (process %.*s); stop that one first",
                (int)strcspn(holder, "\n"), holder);
    wg_fail(error, WG_BUSY, "already in use by another worldgen; stop that one first");
}

/* Returns the descriptor, or -1. */
static int lock_file(const char *name, wg_error *error)
{
    int file = open(name, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (file < 0) {
        wg_fail(error, WG_STORAGE, "cannot create %s: %s", name, strerror(errno));
        return -1;
    }
    if (flock(file, LOCK_EX | LOCK_NB) == 0)
        return file;
    if (errno == EWOULDBLOCK)
        fail_in_use(file, error);
    else
        wg_fail(error, WG_STORAGE, "cannot lock %s: %s", name, strerror(errno));
    close(file);
    return -1;
}

static void name_holder(int file)
{
    if (ftruncate(file, 0) == 0)
        dprintf(file, "%ld\n", (long)getpid());
}

wg_status wg_lock_take(wg_lock *lock, const char *database, wg_error *error)
{
    assert(lock->file < 0 && lock->database < 0);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s.lock", database);
    lock->file = lock_file(name, error);
    if (lock->file < 0)
        return error->status;
    lock->database = open(database, O_RDWR | O_CLOEXEC);
    struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = LOCKED_BYTE, .l_len = 1};
    /* EINVAL is a system without such locks, where the file must do. */
    if (lock->database >= 0 && (fcntl(lock->database, F_OFD_SETLK, &byte) == 0 || errno == EINVAL))
        name_holder(lock->file);
    else if (lock->database >= 0 && (errno == EAGAIN || errno == EACCES))
        fail_in_use(-1, error);
    else
        wg_fail(error, WG_STORAGE, "cannot lock it: %s", strerror(errno));
    return error->status;
}

void wg_lock_renew(wg_lock *lock, const char *database)
{
    assert(lock->file >= 0);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s.lock", database);
    struct stat held, found;
    if (fstat(lock->file, &held) != 0 ||
        (stat(name, &found) == 0 && found.st_dev == held.st_dev && found.st_ino == held.st_ino))
        return;
    int file = lock_file(name, &(wg_error){0});
    if (file < 0)
        return;
    close(lock->file);
    lock->file = file;
    name_holder(file);
}

void wg_lock_release(wg_lock *lock)
{
    if (lock->database >= 0)
        close(lock->database);
    if (lock->file >= 0)
        close(lock->file);
    *lock = WG_NO_LOCK;
}
