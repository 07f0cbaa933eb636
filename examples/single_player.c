/* A single-player game in miniature: it opens a world in its own process, looks around, leaves a cairn and
 * quits. The next run finds it. Usage: single_player '{"world": "my-world", "db": "save.db"}' */
#include <worldgen_client.h>
#include <worldgen_host.h>

#include <stdio.h>
#include <string.h>

typedef struct game {
    long features, cairns;
} game;

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    game *self = user;
    int change = (event == WG_FEATURE_APPEARED) - (event == WG_FEATURE_LEFT);
    self->features += change;
    if (strcmp(feature->asset, "cairn") == 0)
        self->cairns += change;
}

/* Nothing here knows whether the world is in this process or on a server. */
static wg_status play(wg_client *client, const game *self)
{
    wg_client_view view = wg_client_view_default();
    view.radius = 64;
    wg_client_set_view(client, &view);
    wg_status status = wg_client_wait_ready(client, view.viewer);
    if (status != WG_OK) {
        fprintf(stderr, "%s\n", wg_client_error(client));
        return status;
    }
    printf("holding %ld features, of which cairns: %ld\n", self->features, self->cairns);

    wg_client_op op = wg_client_op_default(WG_ADD, NULL);
    op.asset = "cairn";
    op.position = (double[]){(double)(self->cairns % 32), 0, 0};
    wg_call *call = wg_client_edit(client, &op, 1, "player", NULL);
    status = wg_call_wait(call);
    if (status != WG_OK)
        fprintf(stderr, "%s\n", wg_call_error(call));
    wg_call_free(call);
    return status;
}

int main(int argc, char **argv)
{
    char error[1024];
    wg_host *host = wg_host_open(argc > 1 ? argv[1] : "{\"world\": \".\"}", NULL, 0, error, sizeof error);
    if (!host) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    game self = {0};
    wg_client_options options = wg_client_options_default();
    WG_CLIENT_USE_HOST(&options, host);
    options.on_feature = on_feature;
    options.user = &self;
    wg_client *client = wg_client_create(&options);
    wg_status status = client ? play(client, &self) : WG_NO_MEMORY;
    wg_client_destroy(client);
    wg_host_close(host);
    return status != WG_OK;
}
