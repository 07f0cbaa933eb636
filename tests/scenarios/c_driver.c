/* Plays the scenarios with the C client. README.md describes the commands. */
#include "client/c/worldgen_client.h"
#include "proto/encoding/json.h"
#include "proto/layer_names.h"
#include "tests/scenarios/c_report.h"
#include "worldgen_host.h"

#include <arpa/inet.h>
#include <assert.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_OPS = 16 };

typedef struct driver {
    wg_client *client;
    wg_host *host;
    report report;
} driver;

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key, double fallback)
{
    const json_t *number = json_object_get(object, key);
    return number ? json_number_value(number) : fallback;
}

/* Fills `numbers` and returns it, or NULL if the key is left out. */
static const double *numbers_at(const json_t *object, const char *key, double *numbers)
{
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        numbers[i] = json_number_value(json_array_get(array, i));
    return array ? numbers : NULL;
}

static wg_bytes packed_at(const json_t *object, const char *key, wg_buffer *out)
{
    if (json_object_get(object, key))
        wg_pack_json(out, json_object_get(object, key));
    return (wg_bytes){out->data, out->size};
}

static int index_in(const char *const *names, const char *name)
{
    int index = 0;
    while (names[index] && strcmp(names[index], name) != 0)
        index++;
    assert(names[index]);
    return index;
}

static json_t *success(json_t *result)
{
    return json_pack("{so?}", "result", result);
}

static json_t *failure(wg_status status, const char *message)
{
    return json_pack("{ssss}", "error", wg_status_name(status), "message", message);
}

static json_t *outcome(const driver *self, wg_status status)
{
    return status == WG_OK ? success(NULL) : failure(status, wg_client_error(self->client));
}

static json_t *edit_result(const wg_result *result)
{
    json_t *ids = json_array();
    for (size_t i = 0; i < result->id_count; i++)
        json_array_append_new(ids, json_string(result->ids[i]));
    return json_pack("{sIso}", "rev", (json_int_t)result->rev, "ids", ids);
}

static json_t *raw_result(const wg_result *result)
{
    return report_msgpack(result->raw);
}

static json_t *finish(wg_call *call, json_t *(*describe)(const wg_result *result))
{
    wg_status status = wg_call_wait(call);
    json_t *answer =
        status == WG_OK ? success(describe(wg_call_result(call))) : failure(status, wg_call_error(call));
    wg_call_free(call);
    return answer;
}

static json_t *do_open(driver *self, const json_t *command)
{
    wg_client_options options = wg_client_options_default();
    if (text_at(command, "host")) {
        char error[1024];
        self->host = wg_host_open(text_at(command, "host"), NULL, 0, error, sizeof error);
        if (!self->host)
            return failure(WG_INVALID, error);
        WG_CLIENT_USE_HOST(&options, self->host);
    } else {
        options.address = text_at(command, "address");
    }
    options.token = text_at(command, "token");
    options.name = text_at(command, "name");
    options.ca_file = text_at(command, "ca_file");
    options.compress = json_is_true(json_object_get(command, "compress"));
    options.ground_deltas = json_is_true(json_object_get(command, "ground_deltas"));
    options.reconnect = true;
    options.timeout_ms = 60000;
    report_start(&self->report, &options);
    self->client = wg_client_create(&options);
    assert(self->client);
    return outcome(self, wg_client_connect(self->client));
}

static json_t *do_view(driver *self, const json_t *command)
{
    const json_t *params = json_object_get(command, "params"), *layers = json_object_get(params, "layers");
    wg_client_view view = wg_client_view_default();
    numbers_at(params, "position", view.position);
    view.viewer = (int64_t)number_at(params, "viewer", 0);
    view.radius = number_at(params, "radius", 0);
    view.near_radius = number_at(params, "near_radius", 0);
    view.far_radius = number_at(params, "far_radius", 0);
    view.horizon = number_at(params, "horizon", 0);
    view.shadow_budget = (int)number_at(params, "shadow_budget", -1);
    view.layers = 0;
    for (size_t i = 0; i < json_array_size(layers); i++)
        view.layers |= 1U << index_in(wg_layer_names, json_string_value(json_array_get(layers, i)));
    wg_status status = wg_client_set_view(self->client, &view);
    return outcome(self, status == WG_OK ? wg_client_wait_ready(self->client, view.viewer) : status);
}

/* An unview has no call to wait for, but its drops come before the next reply. */
static json_t *do_unview(driver *self, const json_t *command)
{
    wg_status status = wg_client_unview(self->client, (int64_t)number_at(command, "viewer", 0));
    return status == WG_OK ? finish(wg_client_call(self->client, "ping", (wg_bytes){0}), raw_result)
                           : outcome(self, status);
}

/* What an op points to. */
typedef struct op_storage {
    double position[3], rotation[4], center[2];
    wg_buffer state;
} op_storage;

static wg_client_op op_of(const json_t *json, op_storage *storage)
{
    static const char *const types[] = {"add", "update", "remove", "restore", "sculpt", "clear", NULL};
    wg_client_op op =
        wg_client_op_default((wg_client_op_type)index_in(types, text_at(json, "op")), text_at(json, "id"));
    op.rule = text_at(json, "rule");
    op.asset = text_at(json, "asset");
    op.mode = text_at(json, "mode");
    op.position = numbers_at(json, "position", storage->position);
    op.rotation = numbers_at(json, "rotation", storage->rotation);
    op.center = numbers_at(json, "center", storage->center);
    op.state = packed_at(json, "state", &storage->state);
    op.if_rev = (int64_t)number_at(json, "if_rev", -1);
    op.scale = number_at(json, "scale", -1);
    op.radius = number_at(json, "radius", -1);
    op.falloff = number_at(json, "falloff", -1);
    op.amount = number_at(json, "amount", 0);
    op.height = number_at(json, "height", 0);
    return op;
}

static json_t *do_edit(driver *self, const json_t *command)
{
    const json_t *list = json_object_get(command, "ops");
    size_t count = json_array_size(list);
    assert(count <= MOST_OPS);
    wg_client_op ops[MOST_OPS];
    op_storage storage[MOST_OPS] = {0};
    for (size_t i = 0; i < count; i++)
        ops[i] = op_of(json_array_get(list, i), &storage[i]);
    wg_call *call =
        wg_client_edit(self->client, ops, count, text_at(command, "actor"), text_at(command, "key"));
    for (size_t i = 0; i < count; i++)
        wg_buffer_free(&storage[i].state);
    return finish(call, edit_result);
}

static json_t *do_call(driver *self, const json_t *command)
{
    wg_buffer params = {0};
    wg_call *call =
        wg_client_call(self->client, text_at(command, "method"), packed_at(command, "params", &params));
    wg_buffer_free(&params);
    return finish(call, raw_result);
}

static json_t *do_held(driver *self, const json_t *command)
{
    (void)command;
    return success(report_held(&self->report, self->client));
}

static json_t *do_close(driver *self, const json_t *command)
{
    (void)command;
    wg_client_destroy(self->client);
    wg_host_close(self->host);
    report_free(&self->report);
    *self = (driver){0};
    return success(NULL);
}

static json_t *obey(driver *self, const json_t *command)
{
    static const char *const names[] = {"open", "view", "unview", "edit", "call", "held", "close", NULL};
    static json_t *(*const functions[])(driver *, const json_t *) = {do_open, do_view, do_unview, do_edit,
                                                                     do_call, do_held, do_close};
    return functions[index_in(names, text_at(command, "do"))](self, command);
}

static void say(int suite, json_t *message)
{
    char *line = json_dumps(message, JSON_COMPACT);
    assert(line);
    dprintf(suite, "%s\n", line);
    free(line);
    json_decref(message);
}

static int connect_to_suite(void)
{
    const char *port = getenv("WORLDGEN_SUITE_PORT");
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtol(port ? port : "0", NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int suite = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    if (!port || suite < 0 || connect(suite, (struct sockaddr *)&address, sizeof address) != 0) {
        fputs("c_driver: tests/scenarios/suite.py must start this program\n", stderr);
        exit(2);
    }
    setsockopt(suite, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return suite;
}

int main(void)
{
    int suite = connect_to_suite();
    FILE *commands = fdopen(suite, "r");
    assert(commands);
    say(suite, json_loads("{\"transports\": [\"tcp\", \"tls\", \"host\"],"
                          " \"options\": [\"compress\", \"ground_deltas\"]}",
                          0, NULL));
    driver self = {0};
    char *line = NULL;
    size_t capacity = 0;
    for (;;) {
        while (self.client && poll(&(struct pollfd){.fd = suite, .events = POLLIN}, 1, 2) == 0)
            wg_client_poll(self.client, 0);
        if (getline(&line, &capacity, commands) < 0)
            break;
        json_t *command = json_loads(line, 0, NULL);
        say(suite, obey(&self, command));
        json_decref(command);
    }
    json_decref(do_close(&self, NULL));
    free(line);
    fclose(commands);
    return 0;
}
