#include "server/library/host_options.h"

#include "proto/base/file.h"
#include "proto/base/text.h"
#include "proto/encoding/json.h"
#include "server/gen/base/simd.h"
#include "server/world/formats/bundle.h"
#include "storage/location.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct option_reading {
    json_t *value;
    void *field;
    wg_arena *arena;
    wg_error *error; /* its message does not name the option */
} option_reading;

typedef struct host_option {
    const char *name;
    void (*read)(const option_reading *reading);
    size_t offset;
} host_option;

static const char *text_of(const option_reading *reading)
{
    const char *text = json_string_value(reading->value);
    if (!text || text[0] == '\0')
        wg_fail(reading->error, WG_INVALID, "expected text that is not empty");
    return text ? text : "";
}

static double number_of(const option_reading *reading, double least, double most, bool whole)
{
    double number = json_number_value(reading->value);
    if (json_is_number(reading->value) && number >= least && number <= most &&
        (!whole || number == floor(number)))
        return number;
    wg_fail(reading->error, WG_INVALID, "expected a %s from %.15g to %.15g",
            whole ? "whole number" : "number", least, most);
    return least;
}

static void read_text(const option_reading *reading)
{
    *(const char **)reading->field = wg_arena_string(reading->arena, text_of(reading));
}

static void read_path(const option_reading *reading)
{
    *(const char **)reading->field = wg_full_path(text_of(reading), reading->arena, reading->error);
}

static void read_database(const option_reading *reading)
{
    const char *name = json_string_value(reading->value);
    if (name && wg_database_is_url(name))
        wg_fail(reading->error, WG_INVALID, "it takes a file's path; only the daemon can use PostgreSQL");
    else
        read_path(reading);
}

/* A number beyond these has lost digits in JSON, or may have in its writer. */
static void read_seed(const option_reading *reading)
{
    const char *seed = json_is_number(reading->value)
                           ? wg_arena_format(reading->arena, "%.0f", number_of(reading, -1e14, 1e14, true))
                           : wg_arena_string(reading->arena, text_of(reading));
    if (seed)
        wg_seed_check(seed, reading->error);
    *(const char **)reading->field = seed;
}

static void read_flag(const option_reading *reading)
{
    if (!json_is_boolean(reading->value))
        wg_fail(reading->error, WG_INVALID, "expected true or false");
    *(bool *)reading->field = json_is_true(reading->value);
}

static void read_workers(const option_reading *reading)
{
    *(size_t *)reading->field = (size_t)number_of(reading, 1, WG_MAX_WORKERS, true);
}

static void read_cache(const option_reading *reading)
{
    *(size_t *)reading->field = (size_t)number_of(reading, 0, WG_MAX_CACHE_MB, true) << 20;
}

static void read_days(const option_reading *reading)
{
    *(int64_t *)reading->field =
        llround(number_of(reading, WG_MIN_KEEP_DAYS, WG_MAX_KEEP_DAYS, false) * 86400e3);
}

static void read_timers(const option_reading *reading)
{
    int mode = wg_text_index(wg_timers_mode_names, text_of(reading));
    if (mode < 0)
        wg_fail(reading->error, WG_INVALID, "expected \"always\" or \"running\"");
    *(wg_timers_mode *)reading->field = (wg_timers_mode)mode;
}

static void read_apply(const option_reading *reading)
{
    int mode = wg_text_index((const char *[]){"never", "all", "keep_edited", NULL}, text_of(reading));
    if (mode < 0)
        wg_fail(reading->error, WG_INVALID, "expected \"never\", \"all\" or \"keep_edited\"");
    *(wg_host_apply *)reading->field = (wg_host_apply)mode;
}

static void read_limits(const option_reading *reading)
{
    const char *name;
    json_t *value;
    if (!json_is_object(reading->value))
        wg_fail(reading->error, WG_INVALID, "expected an object of names and numbers");
    json_object_foreach (reading->value, name, value) {
        char assignment[128];
        snprintf(assignment, sizeof assignment, "%.80s=%.17g", name, json_number_value(value));
        if (!json_is_number(value))
            wg_fail(reading->error, WG_INVALID, "%.80s takes a number", name);
        wg_limits_set(reading->field, assignment, reading->error);
    }
}

static void refuse_http(const option_reading *reading)
{
    wg_fail(reading->error, WG_INVALID, "only the daemon serves HTTP; `listen` admits other players");
}

#define FIELD(member) offsetof(wg_host_options, member)

static const host_option host_options[] = {
    {"world", read_path, FIELD(server.world.origin.file)},
    {"db", read_database, FIELD(setup.database)},
    {"seed", read_seed, FIELD(server.world.origin.seed)},
    {"apply", read_apply, FIELD(apply)},
    {"timers", read_timers, FIELD(server.world.timers)},
    {"workers", read_workers, FIELD(server.world.workers)},
    {"cache_mb", read_cache, FIELD(server.world.cache_bytes)},
    {"history_days", read_days, FIELD(server.world.keep_history_ms)},
    {"watch", read_flag, FIELD(server.world.watch)},
    {"limits", read_limits, FIELD(setup.limits)},
    {"listen", read_text, FIELD(server.listen)},
    {"tokens", read_path, FIELD(server.credentials.tokens)},
    {"token_key", read_path, FIELD(server.credentials.token_key)},
    {"tls_cert", read_path, FIELD(server.credentials.certificate)},
    {"tls_key", read_path, FIELD(server.credentials.key)},
    {"log", read_path, FIELD(log)},
    {"http", refuse_http, 0},
};

static void read_option(wg_host_options *options, const char *name, json_t *value, wg_error *error)
{
    wg_suggestion suggestion = {.word = name};
    for (const host_option *option = host_options; option < host_options + WG_COUNT(host_options); option++) {
        wg_suggestion_offer(&suggestion, option->name);
        if (strcmp(option->name, name) != 0)
            continue;
        if (!json_is_null(value))
            option->read(&(option_reading){value, (char *)options + option->offset, &options->arena, error});
        if (error->status != WG_OK)
            wg_error_prefix(error, "%s: ", name);
        return;
    }
    if (suggestion.best)
        wg_fail(error, WG_INVALID, "no option is named \"%.80s\"; did you mean \"%s\"?", name,
                suggestion.best);
    wg_fail(error, WG_INVALID, "no option is named \"%.80s\"", name);
}

static void read_object(wg_host_options *options, const char *text, wg_error *error)
{
    wg_arena scratch = {0};
    json_error_t cause = {0};
    json_t *object =
        wg_json_parse(text, strlen(text), JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &scratch, &cause);
    if (scratch.failed)
        wg_fail_memory(error);
    else if (!object)
        wg_fail(error, WG_INVALID, "the options are not JSON: line %d, column %d: %s", cause.line,
                cause.column, cause.text);
    else if (!json_is_object(object))
        wg_fail(error, WG_INVALID, "the options must be a JSON object");
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        if (error->status == WG_OK)
            read_option(options, name, value, error);
    }
    wg_json_release(object);
    wg_arena_free(&scratch);
}

static void find_world(wg_host_options *options, wg_error *error)
{
    wg_world_origin *origin = &options->server.world.origin;
    if (!origin->file) {
        wg_fail(error, WG_INVALID, "there is no world: give the option `world`, or a bundle");
        return;
    }
    origin->file = wg_world_file_at(origin->file, &options->arena);
    if (!options->setup.database)
        options->setup.database = wg_database_beside(origin->file, &options->arena);
}

/* A reload reads it again, so it is kept. */
static void take_bundle(wg_host_options *options, const void *bundle, size_t size, wg_error *error)
{
    wg_world_origin *origin = &options->server.world.origin;
    if (origin->file)
        wg_fail(error, WG_INVALID, "give the option `world` or a bundle, not both");
    else if (!options->setup.database)
        wg_fail(error, WG_INVALID, "a bundle in memory needs the option `db`, which says where to save");
    else if (options->server.world.watch)
        wg_fail(error, WG_INVALID, "watch: a bundle in memory has no file to watch");
    else if (!wg_is_bundle(bundle, size))
        wg_fail(error, WG_INVALID, "these bytes are not a bundle; `worldgen bundle` makes one");
    else if (wg_check_limit("the bundle's size", (double)size, WG_BUNDLE_MAX_BYTES, error) == WG_OK)
        origin->bundle = wg_arena_copy(&options->arena, bundle, size, 1);
    origin->bundle_size = size;
    origin->file = "bundle";
}

wg_status wg_host_options_read(wg_host_options *options, const char *json, const void *bundle,
                               size_t bundle_size, wg_error *error)
{
    wg_server_options *server = &options->server;
    server->world = (wg_runner_options){.setup = &options->setup,
                                        .workers = wg_default_workers(),
                                        .cache_bytes = (size_t)WG_DEFAULT_CACHE_MB << 20};
    options->setup.limits = wg_limits_default();
    if (!(options->setup.kernels = wg_kernels_named(getenv("WORLDGEN_SIMD"), error)))
        wg_error_prefix(error, "WORLDGEN_SIMD: ");
    read_object(options, json ? json : "{}", error);
    if (options->arena.failed)
        wg_fail_memory(error);
    if (!server->credentials.certificate != !server->credentials.key)
        wg_fail(error, WG_INVALID, "tls_cert and tls_key go together");
    if (error->status != WG_OK)
        return error->status;
    if (bundle)
        take_bundle(options, bundle, bundle_size, error);
    else
        find_world(options, error);
    return options->arena.failed ? wg_fail_memory(error) : error->status;
}
