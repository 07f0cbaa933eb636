#include "tests/unit/support/daemon.h"

#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 30000, PATH_SIZE = FOLDER_SIZE + 32 };

const char small_world[] = "format: 1\nseed: 1\nchunk_size: 16\ncell_size: 8\nsample_size: 4\n"
                           "terrain: {height: 0}\n"
                           "features:\n"
                           "  post: {asset: pole, chance: 100%, jitter: 0}\n"
                           "  grass: {asset: tuft, chance: 50%, on_occupied: alongside, persist: false}\n";

void folder_make(char path[FOLDER_SIZE])
{
    const char *parent = getenv("TMPDIR");
    snprintf(path, FOLDER_SIZE, "%s/worldgen-test-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(path));
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void folder_remove(const char *path)
{
    assert_int_equal(nftw(path, remove_one, 4, FTW_DEPTH | FTW_PHYS), 0);
}

int daemon_set_up(void **state)
{
    static test_daemon self;
    self = (test_daemon){.address = "127.0.0.1:0"};
    folder_make(self.folder);
    daemon_write(&self, "world.yaml", small_world);
    *state = &self;
    return 0;
}

int daemon_tear_down(void **state)
{
    test_daemon *self = *state;
    daemon_stop(self);
    folder_remove(self->folder);
    return 0;
}

void daemon_write(test_daemon *self, const char *name, const char *text)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", self->folder, name);
    FILE *file = fopen(path, "w");
    if (!file)
        abort();
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    self->has_tokens |= strcmp(name, "tokens") == 0;
    self->has_token_key |= strcmp(name, "token.key") == 0;
}

void daemon_start(test_daemon *self, const char *limit)
{
    daemon_stop(self);
    char tokens[PATH_SIZE], key[PATH_SIZE];
    snprintf(key, sizeof key, "%s/token.key", self->folder);
    snprintf(tokens, sizeof tokens, "%s/tokens", self->folder);
    const char *words[14] = {"worldgen", "serve", self->folder, "--listen", self->address, "--workers", "2"};
    size_t count = 7;
    if (limit) {
        words[count++] = "--limit";
        words[count++] = limit;
    }
    if (self->has_tokens) {
        words[count++] = "--tokens";
        words[count++] = tokens;
    }
    if (self->has_token_key) {
        words[count++] = "--token-key";
        words[count++] = key;
    }
    int output[2];
    assert_int_equal(pipe(output), 0);
    pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid == 0) {
        /* It must not outlive a test that crashes. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output[1], STDOUT_FILENO);
        execv(WG_BIN_DIR "/worldgen", (char *const *)words);
        _exit(127);
    }
    self->pid = pid;
    close(output[1]);
    char line[128] = "";
    assert_int_equal(poll(&(struct pollfd){.fd = output[0], .events = POLLIN}, 1, PATIENCE_MS), 1);
    assert_true(read(output[0], line, sizeof line - 1) > 0);
    close(output[0]);
    assert_int_equal(sscanf(line, "listening on %63s", self->address), 1);
}

void daemon_stop(test_daemon *self)
{
    pid_t pid = self->pid;
    self->pid = 0;
    if (pid == 0)
        return;
    int status = -1;
    kill(pid, SIGTERM);
    for (int waited_ms = 0; waitpid(pid, &status, WNOHANG) == 0; waited_ms += 2) {
        if (waited_ms == PATIENCE_MS)
            kill(pid, SIGKILL);
        poll(NULL, 0, 2);
    }
    assert_int_equal(status, 0);
}

wg_client_options daemon_options(const test_daemon *self)
{
    wg_client_options options = wg_client_options_default();
    options.address = self->address;
    options.timeout_ms = PATIENCE_MS;
    return options;
}

const wg_result *result_of(wg_call *call)
{
    static wg_call *last;
    if (wg_call_wait(call) != WG_OK)
        fail_msg("%s", wg_call_error(call));
    wg_call_free(last);
    last = call;
    return wg_call_result(call);
}

wg_status status_of(wg_call *call)
{
    wg_status status = wg_call_wait(call);
    wg_call_free(call);
    return status;
}
