#include "tests/faults/client.h"

#include "tests/faults/trial.h"
#include "tests/unit/support/daemon.h"

#include <stdio.h>

static void *daemon_state;

/* What the callbacks have told a game, as sums that do not depend on the order. */
typedef struct game {
    wg_client *client;
    uint64_t features, lights, changes, tiles;
} game;

static void on_feature(void *user, wg_client_event event, const wg_client_feature *feature)
{
    game *self = user;
    uint64_t id = wg_hash_text(0, feature->id);
    if (event == WG_FEATURE_CHANGED)
        self->changes += wg_hash_bytes(id, feature->position, sizeof feature->position);
    else
        self->features += event == WG_FEATURE_APPEARED ? id : -id;
}

/* Every light in view is high or off. */
static void on_light(void *user, int64_t viewer, const char *id, wg_client_tier tier)
{
    (void)viewer;
    ((game *)user)->lights += tier == WG_LIGHT_OFF ? -wg_hash_text(0, id) : wg_hash_text(0, id);
}

static void on_tile(void *user, const wg_client_tile *tile)
{
    for (size_t i = 0; i < tile->batch_count; i++)
        ((game *)user)->tiles += wg_hash_text(tile->batches[i]->count, tile->batches[i]->prefix);
}

static bool ended(uint64_t result, wg_status status, const char *message)
{
    wg_error error = {0};
    if (status != WG_OK)
        wg_fail(&error, status, "%s", message);
    return step_ended(result, &error);
}

static bool becomes_ready(game *self, wg_status status)
{
    if (status == WG_OK)
        status = wg_client_wait_ready(self->client, 0);
    bool knows_lights = status == WG_OK && wg_client_light_of(self->client, "lamp", "lamp");
    return ended(self->features + wg_mix(self->lights) + self->tiles + knows_lights, status,
                 wg_client_error(self->client));
}

static bool look(game *self, double x, double far_radius)
{
    wg_client_view view = wg_client_view_default();
    view.position[0] = x;
    view.position[2] = 8;
    view.radius = 1;
    view.far_radius = far_radius;
    wg_status status = wg_client_set_view(self->client, &view);
    /* A view that could not be sent is not waited for. */
    if (status != WG_OK)
        assert_int_not_equal(wg_client_wait_ready(self->client, 0), WG_TIMEOUT);
    return becomes_ready(self, status);
}

static bool looks_away(game *self)
{
    wg_status status = wg_client_unview(self->client, 0);
    return ended(0, status, wg_client_error(self->client));
}

static uint64_t hash_result(const wg_result *result)
{
    uint64_t hash = result->hit ? wg_hash_text(0, result->hit->target) : 0;
    for (size_t i = 0; i < result->id_count; i++)
        hash = wg_hash_text(hash, result->ids[i]);
    for (size_t i = 0; i < result->feature_count; i++)
        hash = wg_hash_bytes(wg_hash_text(hash, result->features[i]->id), result->features[i]->state.data,
                             result->features[i]->state.size);
    for (size_t i = 0; i < result->sample_count; i++)
        hash = wg_hash_text(hash, result->samples[i]->biomes[0]);
    for (size_t i = 0; result->chunk && i < result->chunk->batch_count; i++)
        hash = wg_hash_bytes(hash, result->chunk->batches[i]->positions,
                             result->chunk->batches[i]->count * 3 * sizeof(float));
    if (result->ground)
        hash = wg_hash_bytes(hash, result->ground->biome_weights,
                             result->ground->rows * result->ground->columns * 4);
    return hash;
}

static bool succeeds(const game *self, wg_call *call)
{
    wg_status status = wg_call_wait(call);
    bool done = ended(status == WG_OK ? hash_result(wg_call_result(call)) + self->changes : 0, status,
                      wg_call_done(call) ? wg_call_error(call) : wg_client_error(self->client));
    wg_call_free(call);
    return done;
}

/* It leaves the world as it was after the first time, but for its rev. */
static wg_call *move_lamp(wg_client *client)
{
    static const double position[3] = {5, 1, 5};
    static const char state[] = "\x81\xa3lit\xc3";
    wg_client_op op = wg_client_op_default(WG_UPDATE, "lamp:0:0:0");
    op.position = position;
    op.state = (wg_bytes){state, sizeof state - 1};
    return wg_client_edit(client, &op, 1, "ann", NULL);
}

void client_prepare(void)
{
    char text[1024];
    snprintf(text, sizeof text,
             "%s  lamp: {asset: lamp, chance: 100%%, on_occupied: alongside, visibility: far,"
             " light: {high_distance: 50}}\n",
             small_world);
    daemon_set_up(&daemon_state);
    daemon_write(daemon_state, "world.yaml", text);
    daemon_start(daemon_state, NULL);
    wg_client_options options = daemon_options(daemon_state);
    wg_client *client = wg_client_create(&options);
    assert_int_equal(status_of(move_lamp(client)), WG_OK);
    wg_client_destroy(client);
}

void client_play(void)
{
    game self = {0};
    wg_client_options options = daemon_options(daemon_state);
    options.compress = true;
    options.user = &self;
    options.on_feature = on_feature;
    options.on_light = on_light;
    options.on_tile = on_tile;
    wg_client *client = self.client = wg_client_create(&options);
    wg_client_search search = wg_client_search_default();
    search.radius = 10;
    (void)(ended(0, client ? wg_client_connect(client) : WG_NO_MEMORY, wg_client_error(client)) &&
           look(&self, 8, 0) && succeeds(&self, move_lamp(client)) &&
           succeeds(&self, wg_client_find(client, &search)) &&
           succeeds(&self, wg_client_get_chunk(client, 1, 1, WG_ALL_LAYERS)) &&
           succeeds(&self, wg_client_sample_points(client, (double[]){1, 2}, 1)) &&
           succeeds(&self, wg_client_biome_map(client, 0, 0, 2, 2, 1, true)) &&
           succeeds(&self, wg_client_raycast(client, (double[]){0, 5, 0}, (double[]){0, -1, 0}, 10)) &&
           look(&self, 104, 2) && looks_away(&self));
    wg_client_destroy(client);
}

void client_clean_up(void)
{
    daemon_tear_down(&daemon_state);
}
