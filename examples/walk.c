/* Walks 200 m east through a world, as a game's frame loop would, and counts what it holds.
 * Usage: walk [HOST:PORT] */
#include <worldgen_client.h>

#include <stdio.h>

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    long *count = user;
    /* A game would create, move or destroy an instance of feature->asset here, keyed by feature->id. */
    if (event == WG_FEATURE_APPEARED && ++*count == 1)
        printf("first: %s, a %s\n", feature->id, feature->asset);
    if (event == WG_FEATURE_LEFT)
        --*count;
}

int main(int argc, char **argv)
{
    long count = 0;
    wg_client_options options = wg_client_options_default();
    if (argc > 1)
        options.address = argv[1];
    options.reconnect = true;
    options.on_feature = on_feature;
    options.user = &count;
    wg_client *client = wg_client_create(&options);
    wg_status status = client ? wg_client_connect(client) : WG_NO_MEMORY;

    wg_client_view view = wg_client_view_default();
    view.radius = 64;
    for (int frame = 0; status == WG_OK && frame <= 200; frame++) {
        view.position[0] = frame;
        wg_client_set_view(client, &view);
        status = wg_client_poll(client, 0);
    }
    if (status == WG_OK)
        status = wg_client_wait_ready(client, view.viewer);

    if (status == WG_OK)
        printf("holding %ld features\n", count);
    else
        fprintf(stderr, "%s\n", wg_client_error(client));
    wg_client_destroy(client);
    return status != WG_OK;
}
