/* Pipes, through the shared library, and the C client over them. */
#include "client/c/worldgen_client.h"
#include "proto/base/clock.h"
#include "proto/encoding/pack.h"
#include "server/library/worldgen_host.h"
#include "server/net/pipes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_MS = 60000, THREADS = 4, VISITS = 8 };

static char folder[] = "/tmp/worldgen-host-XXXXXX";

static wg_host *open_host(void)
{
    char options[1024], error[256] = "unset";
    snprintf(options, sizeof options,
             "{\"world\": \"%s/examples/minimal\", \"db\": \"%s/save.db\", \"workers\": 2}", WG_SOURCE_DIR,
             folder);
    wg_host *host = wg_host_open(options, NULL, 0, error, sizeof error);
    assert_string_equal(error, "");
    assert_non_null(host);
    return host;
}

/* Returns the size of the reply to each. */
static size_t pack_pings(wg_buffer *out, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        wg_pack_request(out, 1, "ping");
        wg_pack_map(out, 0);
    }
    return 5;
}

static wg_client *client_of(wg_host *host)
{
    wg_client_options options = wg_client_options_default();
    WG_CLIENT_USE_HOST(&options, host);
    options.reconnect = true;
    options.timeout_ms = PATIENCE_MS;
    return wg_client_create(&options);
}

static size_t count_entries(const char *path)
{
    size_t count = 0;
    DIR *entries = opendir(path);
    while (entries && readdir(entries))
        count++;
    if (entries)
        closedir(entries);
    return count;
}

static void a_full_pipe_pushes_back_and_loses_nothing(void **state)
{
    (void)state;
    enum { MOST_BYTES = 64 << 20 };
    static char sink[1 << 16];
    wg_host *host = open_host();
    wg_pipe *pipe = wg_host_connect(host);
    wg_buffer pings = {0};
    size_t reply_size = pack_pings(&pings, 1000), ping_size = pings.size / 1000, written = 0;
    /* Until the world, whose replies nobody reads, has taken nothing for a while. */
    for (int refusals = 0; refusals < 100 && written < MOST_BYTES;) {
        int64_t taken =
            wg_pipe_write(pipe, pings.data + written % pings.size, pings.size - written % pings.size);
        assert_true(taken >= 0);
        written += (size_t)taken;
        refusals = taken > 0 ? 0 : refusals + 1;
        if (taken == 0)
            usleep(2000);
    }
    assert_in_range(written, WG_PIPE_BYTES, MOST_BYTES - 1);
    for (size_t left = written / ping_size * reply_size; left > 0;) {
        int64_t size = wg_pipe_read(pipe, sink, sizeof sink, PATIENCE_MS);
        assert_in_range(size, 1, left);
        left -= (size_t)size;
    }
    assert_int_equal(wg_pipe_read(pipe, sink, sizeof sink, 20), 0);
    wg_buffer_free(&pings);
    wg_pipe_close(pipe);
    wg_host_close(host);
}

static void *read_to_the_end(void *pipe)
{
    char byte;
    while (wg_pipe_read(pipe, &byte, 1, -1) > 0)
        continue;
    return NULL;
}

static void closing_either_end_wakes_readers_and_fails_cleanly(void **state)
{
    (void)state;
    char bytes[64];
    wg_host *host = open_host();
    wg_pipe *ours = wg_host_connect(host), *theirs = wg_host_connect(host), *unread = wg_host_connect(host);
    pthread_t readers[2];
    pthread_create(&readers[0], NULL, read_to_the_end, ours);
    pthread_create(&readers[1], NULL, read_to_the_end, theirs);
    wg_buffer ping = {0};
    size_t reply_size = pack_pings(&ping, 1);
    assert_int_equal(wg_pipe_write(unread, ping.data, ping.size), ping.size);
    assert_int_equal(wg_pipe_read(unread, bytes, 1, PATIENCE_MS), 1);

    wg_pipe_close(ours);
    pthread_join(readers[0], NULL);
    assert_int_equal(wg_pipe_write(ours, ping.data, ping.size), -1);
    assert_int_equal(wg_pipe_read(ours, bytes, sizeof bytes, 0), -1);
    wg_pipe_close(ours);

    wg_host_close(host);
    pthread_join(readers[1], NULL);
    assert_null(wg_host_connect(host));
    assert_int_equal(wg_pipe_write(unread, ping.data, ping.size), -1);
    assert_int_equal(wg_pipe_read(unread, bytes, sizeof bytes, 0), reply_size - 1);
    assert_int_equal(wg_pipe_read(unread, bytes, sizeof bytes, -1), -1);
    wg_pipe_close(theirs);
    wg_pipe_close(unread);
    wg_buffer_free(&ping);
}

static void bytes_that_are_not_the_protocol_end_only_their_pipe(void **state)
{
    (void)state;
    char bytes[512] = "";
    wg_host *host = open_host();
    wg_pipe *pipe = wg_host_connect(host);
    assert_int_equal(wg_pipe_write(pipe, "hello", 5), 5);
    int64_t size = wg_pipe_read(pipe, bytes, sizeof bytes, PATIENCE_MS);
    assert_non_null(memmem(bytes, (size_t)size, "MessagePack-RPC", 15));
    assert_int_equal(wg_pipe_read(pipe, bytes, sizeof bytes, PATIENCE_MS), -1);
    wg_client *client = client_of(host);
    assert_int_equal(wg_client_connect(client), WG_OK);
    wg_client_destroy(client);
    wg_pipe_close(pipe);
    wg_host_close(host);
}

static wg_call *add_crate(wg_client *client)
{
    wg_client_op op = wg_client_op_default(WG_ADD, NULL);
    op.asset = "crate";
    op.position = (double[]){1, 0, 1};
    return wg_client_edit(client, &op, 1, NULL, NULL);
}

/* Returns NULL if anything fails. Each client goes while chunks are still on their way to it. */
static int64_t add_one_crate(void)
{
    wg_host *host = open_host();
    wg_client *client = client_of(host);
    assert_int_equal(wg_client_connect(client), WG_OK);
    wg_call *call = add_crate(client);
    assert_int_equal(wg_call_wait(call), WG_OK);
    int64_t rev = wg_call_result(call)->rev;
    wg_call_free(call);
    wg_client_destroy(client);
    wg_host_close(host);
    return rev;
}

static void edits_that_are_written_just_before_closing_are_kept(void **state)
{
    (void)state;
    enum { EDITS = 300 };
    wg_buffer edits = {0};
    for (size_t i = 0; i < EDITS; i++) {
        wg_pack_request(&edits, 1, "edit");
        wg_pack_map(&edits, 1);
        wg_pack_array(wg_pack_key(&edits, "ops"), 1);
        wg_pack_map(&edits, 3);
        wg_pack_text(wg_pack_key(&edits, "op"), "add");
        wg_pack_text(wg_pack_key(&edits, "asset"), "crate");
        wg_pack_doubles(wg_pack_key(&edits, "position"), (double[]){1, 0, 1}, 3);
    }
    for (int pipe_first = 0; pipe_first < 2; pipe_first++) {
        int64_t before = add_one_crate();
        wg_host *host = open_host();
        wg_pipe *pipe = wg_host_connect(host);
        assert_int_equal(wg_pipe_write(pipe, edits.data, edits.size), edits.size);
        wg_pipe_close(pipe_first ? pipe : NULL);
        wg_host_close(host);
        wg_pipe_close(pipe_first ? NULL : pipe);
        assert_int_equal(add_one_crate(), before + EDITS + 1);
    }
    wg_buffer_free(&edits);
}

static void *come_and_go(void *host)
{
    bool sound = true;
    for (int i = 0; i < VISITS; i++) {
        wg_client *client = client_of(host);
        wg_client_view view = wg_client_view_default();
        view.radius = 200;
        view.position[0] = 100 * i;
        wg_client_set_view(client, &view);
        wg_call *call = add_crate(client);
        sound &= wg_call_wait(call) == WG_OK;
        wg_call_free(call);
        wg_client_destroy(client);
        wg_pipe_close(wg_host_connect(host));
    }
    return sound ? host : NULL;
}

static void many_threads_share_a_host_and_it_leaves_nothing_behind(void **state)
{
    (void)state;
    wg_host_close(open_host());
    size_t descriptors = count_entries("/proc/self/fd");
    wg_host *host = open_host();
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, come_and_go, host);
    for (size_t i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    wg_client *client = client_of(host);
    wg_call *last = add_crate(client);
    assert_int_equal(wg_call_wait(last), WG_OK);
    assert_int_equal(wg_call_result(last)->rev, THREADS * VISITS + 1);
    wg_call_free(last);
    wg_client_destroy(client);
    wg_pipe *unopened = wg_host_connect(host);
    wg_host_close(host);
    wg_pipe_close(unopened);
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
}

static void a_client_outlives_its_host(void **state)
{
    (void)state;
    wg_host *host = open_host();
    wg_client *client = client_of(host);
    assert_int_equal(wg_client_connect(client), WG_OK);
    wg_host_close(host);
    for (int64_t end_ms = wg_steady_ms() + PATIENCE_MS;
         !strstr(wg_client_error(client), "cannot connect") && wg_steady_ms() < end_ms;)
        assert_int_equal(wg_client_poll(client, 10), WG_OK);
    assert_string_equal(wg_client_error(client), "the host: cannot connect: it is closed, or out of memory");
    wg_client_destroy(client);
}

static void a_reason_is_cut_to_fit_and_nothing_needs_to_be_given(void **state)
{
    (void)state;
    char error[6];
    assert_null(wg_host_open(NULL, NULL, 0, error, sizeof error));
    assert_string_equal(error, "there");
    assert_null(wg_host_open("{}", NULL, 0, NULL, 0));
    assert_null(wg_host_connect(NULL));
    assert_int_equal(wg_pipe_read(NULL, error, 1, 0), -1);
    assert_int_equal(wg_pipe_write(NULL, error, 1), -1);
    wg_pipe_close(NULL);
    wg_host_close(NULL);
}

static void remove_file(const char *name)
{
    char path[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_pipe_pushes_back_and_loses_nothing),
        cmocka_unit_test(closing_either_end_wakes_readers_and_fails_cleanly),
        cmocka_unit_test(bytes_that_are_not_the_protocol_end_only_their_pipe),
        cmocka_unit_test(many_threads_share_a_host_and_it_leaves_nothing_behind),
        cmocka_unit_test(edits_that_are_written_just_before_closing_are_kept),
        cmocka_unit_test(a_client_outlives_its_host),
        cmocka_unit_test(a_reason_is_cut_to_fit_and_nothing_needs_to_be_given),
    };
    int failed = mkdtemp(folder) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    remove_file("save.db");
    remove_file("save.db.lock");
    rmdir(folder);
    return failed;
}
