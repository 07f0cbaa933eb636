/* Files by name, the same on every system. Paths are UTF-8, and what fails leaves its cause in errno.
 *
 * This header and its siblings are each written twice, in posix/ and in windows/. A descriptor is the C
 * library's on both, so read, write and close take it. No descriptor is passed on to a child process. */
#ifndef WG_DISK_H
#define WG_DISK_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { WG_PATH_SIZE = 4096 };

typedef struct wg_file_info {
    bool is_file, is_folder;
    unsigned mode;          /* its permissions */
    uint64_t device, inode; /* together they tell one file from another */
    int64_t size;
    int64_t written_ns, changed_ns; /* its bytes, and anything about it; by wg_file_clock_ns */
} wg_file_info;

/* The clock that files are stamped by. */
int64_t wg_file_clock_ns(void);

bool wg_path_is_absolute(const char *path);

/* Its last part, which is empty if it ends with a separator. All before that is the folder. */
const char *wg_path_name(const char *path);

/* An absolute path to the same place, which need not exist. It keeps the links that led to the working
 * directory if `keep_links`, as far as the system can tell them. */
bool wg_path_absolute(const char *path, bool keep_links, char absolute[WG_PATH_SIZE]);

/* The one path of a file that exists: absolute, with its links followed, and with forward slashes. */
bool wg_path_real(const char *path, char real[WG_PATH_SIZE]);

/* All but wg_name_is_taken follow links. A failure leaves `info` zeroed. */
bool wg_file_stat(const char *path, wg_file_info *info);
bool wg_file_exists(const char *path);
bool wg_file_is_writable(const char *path);
bool wg_name_is_taken(const char *path);

/* wg_file_stat, but `info` may lack the times. Once those have been read, Linux stamps the file's next write
 * finely, and so its next sync has to write its inode too. */
bool wg_file_stat_untimed(const char *path, wg_file_info *info);

typedef enum wg_opening {
    WG_TO_READ,
    WG_TO_UPDATE,  /* to read and write one that exists */
    WG_TO_KEEP,    /* the same, but it is made if it is missing */
    WG_TO_CREATE,  /* to write one that must not exist */
    WG_TO_REPLACE, /* to write it from empty */
    WG_TO_APPEND,
} wg_opening;

/* Returns a descriptor, or -1. `mode` is for a new file, less the umask. Opening a pipe does not wait. */
int wg_file_open(const char *path, wg_opening purpose, unsigned mode);
bool wg_file_stat_open(int file, wg_file_info *info);

/* Of bytes, whose line ends are left alone. NULL on failure. */
FILE *wg_file_stream(const char *path, wg_opening purpose);

/* Each holds until that descriptor is closed, against this process too, and fails with EAGAIN if another has
 * it. Neither keeps anyone from reading, but for the one byte on Windows. */
bool wg_file_lock(int file);
bool wg_file_lock_byte(int file, int64_t offset);

bool wg_file_remove(const char *path);
bool wg_file_set_mode(const char *path, unsigned mode);

/* Gives `to` the owner and the group of `from`, as far as this process may. */
void wg_file_copy_owner(const char *from, const char *to);

/* Returns once all that was written to it is on disk. */
bool wg_file_sync_stream(FILE *stream);

/* Replaces any file at `to`, at one stroke. */
bool wg_file_rename(const char *from, const char *to);

/* Returns once a new name is on disk. */
bool wg_file_sync_name(const char *path);

/* True also if something has that name already. */
bool wg_folder_make(const char *path);

/* Calls `visit` with each name in a folder, if it can be read. */
void wg_folder_list(const char *path, void (*visit)(void *context, const char *name), void *context);

/* On the disk of that file, or INT64_MAX if the system does not say. */
int64_t wg_free_disk_bytes(const char *path);

#endif
