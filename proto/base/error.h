/* A status with its cause in words. An error keeps its first failure, so a run of steps is checked once. */
#ifndef WG_ERROR_H
#define WG_ERROR_H

#include "proto/base/status.h"

/* Has the compiler check a format. To MinGW plain `printf` means Microsoft's dialect, though the build has
 * it supply a standard one. */
#if defined(__MINGW32__) && !defined(__clang__)
#define WG_PRINTF(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#else
#define WG_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#endif
#define WG_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* With 1, arenas and buffers take no more than they are asked for, so a test can make each request fail. */
#ifndef WG_EXACT_ALLOCATION
#define WG_EXACT_ALLOCATION 0
#endif

/* Starts zeroed. The message is always valid UTF-8. */
typedef struct wg_error {
    wg_status status;
    char message[768];
} wg_error;

/* Records a failure unless `error` already holds one. Returns the status that it holds afterwards. */
wg_status wg_fail(wg_error *error, wg_status status, const char *format, ...) WG_PRINTF(3);
wg_status wg_fail_memory(wg_error *error);

/* Puts context in front of a recorded message. */
void wg_error_prefix(wg_error *error, const char *format, ...) WG_PRINTF(2);

const char *wg_status_code(wg_status status);

/* WG_PROTOCOL for a code that this release does not know. */
wg_status wg_status_from_code(const char *code);

#endif
