/* The real daemon, on a loopback port of its own, with a small world in a temporary folder. */
#ifndef WG_DAEMON_H
#define WG_DAEMON_H

#include "client/c/worldgen_client.h"
#include "tests/unit/support/scene.h"

#include <sys/types.h>

enum { FOLDER_SIZE = 256 };

/* Flat ground at y = 0 in chunks of 16 m. `post` stands in the middle of each 8 m cell; `grass` is
 * decoration. */
extern const char small_world[];

void folder_make(char path[FOLDER_SIZE]);
void folder_remove(const char *path);

typedef struct test_daemon {
    pid_t pid; /* 0 while it is stopped */
    char folder[FOLDER_SIZE];
    char address[64]; /* it stays the same across restarts */
    bool has_tokens, has_token_key;
} test_daemon;

/* A cmocka fixture, whose state is a test_daemon that has not been started. */
int daemon_set_up(void **state);
int daemon_tear_down(void **state);

/* Writes a file of its folder: world.yaml, tokens or token.key. */
void daemon_write(test_daemon *self, const char *name, const char *text);

/* Starts it, after stopping it if it runs. `limit` is NAME=VALUE, or NULL. */
void daemon_start(test_daemon *self, const char *limit);

/* Fails the test unless it exits with 0. */
void daemon_stop(test_daemon *self);

wg_client_options daemon_options(const test_daemon *self);

/* Waits for a call, which must succeed. The result lasts until the next use. */
const wg_result *result_of(wg_call *call);

/* Waits for a call, and frees it. */
wg_status status_of(wg_call *call);

#endif
