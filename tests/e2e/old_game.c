/* A game as it was written for release 1, for test_old_clients.py to build against that release's library.
 * It holds one view of the daemon at argv[1]. For each line of its input it catches up, and prints a line of
 * JSON with what it holds. */
#include "client/c/worldgen_client.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum { RADIUS = 40, REACH = 3 };

static int connections;

static void count_connection(void *user, bool connected)
{
    (void)user;
    connections += connected;
}

static void require(const wg_client *client, wg_status status)
{
    if (status == WG_OK)
        return;
    fprintf(stderr, "old_game: %s\n", wg_client_error(client));
    exit(1);
}

/* A reply comes after all that the edits before it have caused. That may be a drop, if this client is slow,
 * and then only the `ready` of a new view says that the chunk is back. */
static void catch_up(wg_client *client, wg_client_view *view)
{
    wg_call *call = wg_client_sample_points(client, (double[]){0, 0}, 1);
    require(client, wg_call_wait(call));
    wg_call_free(call);
    view->position[1]++;
    require(client, wg_client_set_view(client, view));
    require(client, wg_client_wait_ready(client, 0));
}

/* Its rev, its heights, and each feature's y by its id. */
static void print_chunk(const wg_client_chunk *chunk)
{
    printf(", \"%d %d\": {\"rev\": %" PRId64 ", \"heights\": [", chunk->cx, chunk->cz, chunk->rev);
    for (size_t i = 0; i < chunk->ground->columns * chunk->ground->rows; i++)
        printf("%s%.17g", i ? ", " : "", chunk->ground->heights[i]);
    printf("]");
    for (size_t i = 0; i < chunk->batch_count; i++) {
        const wg_client_batch *batch = chunk->batches[i];
        for (size_t row = 0; row < batch->count; row++)
            printf(", \"%s%" PRIu32 "\": %.17g", batch->prefix, batch->keys[row],
                   batch->positions[3 * row + 1]);
    }
    for (size_t i = 0; i < chunk->feature_count; i++)
        printf(", \"%s\": %.17g", chunk->features[i]->id, chunk->features[i]->position[1]);
    printf("}");
}

static void print_held(const wg_client *client)
{
    printf("{\"connections\": %d", connections);
    for (int32_t cx = -REACH; cx < REACH; cx++)
        for (int32_t cz = -REACH; cz < REACH; cz++)
            if (wg_client_chunk_at(client, cx, cz))
                print_chunk(wg_client_chunk_at(client, cx, cz));
    printf("}\n");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    wg_client_options options = wg_client_options_default();
    options.address = argv[argc - 1];
    options.timeout_ms = 60000;
    options.reconnect = options.mirror = options.compress = true;
    options.on_connection = count_connection;
    wg_client *client = wg_client_create(&options);
    if (!client)
        return 1;
    wg_client_view view = wg_client_view_default();
    view.radius = RADIUS;
    require(client, wg_client_set_view(client, &view));
    for (char line[16];;) {
        while (poll(&(struct pollfd){.events = POLLIN}, 1, 2) == 0)
            require(client, wg_client_poll(client, 0));
        if (!fgets(line, sizeof line, stdin))
            break;
        catch_up(client, &view);
        print_held(client);
    }
    wg_client_destroy(client);
    return 0;
}
