#include "server/cli/shared/project.h"

#include "proto/address.h"
#include "server/host/watch.h"
#include "server/net/daemon.h"

#include <stdio.h>

static const wg_option listen_option = {"--listen", "HOST:PORT",
                                        .help = "default " WG_DEFAULT_ADDRESS "; port 0 picks one"};
static const wg_option http_option = {"--http", "HOST:PORT",
                                      .help = "also serve the viewer, WebSocket and metrics"};
static const wg_option origin_option = {"--allow-origin", "ORIGIN", .repeatable = true,
                                        .help =
                                            "let a site's pages connect, such as https://game.example.com"};
static const wg_option host_option = {"--allow-host", "NAME", .repeatable = true,
                                      .help = "a name by which browsers reach --http"};
static const wg_option cache_option = {"--cache-mb", "N",
                                       .help = "MiB of encoded chunks to keep (default 256)"};
static const wg_option keep_option = {"--history-days", "DAYS",
                                      .help = "prune edits that are older (default: keep all)"};
static const wg_option timers_option = {
    "--timers", "MODE", .help = "when restore_after counts: always (default), or only while running"};
static const wg_option tokens_option = {
    "--tokens", "FILE",
    .help = "lines of \"name role token\"; this or --token-key is needed beyond loopback"};
static const wg_option token_key_option = {
    "--token-key", "FILE", .help = "admit players whose JWT is signed with this key, by HS256"};
static const wg_option certificate_option = {"--tls-cert", "FILE",
                                             .help = "speak TLS on both listeners, with this PEM chain"};
static const wg_option key_option = {"--tls-key", "FILE", .help = "its private key, as PEM"};
static const wg_option watch_option = {
    "--watch", .help = "for authoring: apply the world's files whenever they are saved"};

static void on_listening(const char *address, const char *viewer_url)
{
    printf("listening on %s\n", address);
    if (viewer_url)
        printf("viewer on %s\n", viewer_url);
    fflush(stdout);
}

static void log_line(const char *message)
{
    fprintf(stderr, "worldgen: %s\n", message);
}

typedef struct serving {
    wg_daemon_options options;
    wg_address http;
    const char *hosts[WG_MAX_GIVEN + 2], *origins[WG_MAX_GIVEN + 1];
} serving;

static wg_status serve(const wg_project *project, void *context, wg_error *error)
{
    const serving *self = context;
    wg_daemon_options options = self->options;
    options.server.world.setup = &project->setup;
    options.server.world.origin = project->origin;
    return wg_serve(&options, error);
}

/* Fills `list`, which is long enough and zeroed, with the values of an option that is about --http. */
static void read_list(wg_arguments *arguments, const wg_option *option, const char **list,
                      wg_status (*check)(const char *text, wg_error *error))
{
    wg_error *error = &arguments->error;
    for (size_t i = 0; error->status == WG_OK && (list[i] = wg_argument_at(arguments, option, i)); i++) {
        if (!wg_argument(arguments, &http_option))
            wg_fail(error, WG_INVALID, "%s needs --http", option->name);
        else if (check(list[i], error) != WG_OK)
            wg_error_prefix(error, "%s: ", option->name);
    }
}

static void read_http(wg_arguments *arguments, serving *self)
{
    wg_error *error = &arguments->error;
    const char *http = self->options.http = wg_argument(arguments, &http_option);
    if (http && error->status == WG_OK && wg_address_parse(http, &self->http, error) != WG_OK)
        wg_error_prefix(error, "--http: ");
    self->hosts[0] = self->http.host;
    read_list(arguments, &host_option, self->hosts + 1, wg_host_name_check);
    read_list(arguments, &origin_option, self->origins, wg_origin_check);
    self->options.allowed = (wg_origins){self->hosts, self->origins};
    if (!wg_credentials_ask_for_tokens(&self->options.server.credentials) &&
        wg_text_index(self->origins, "*") >= 0)
        wg_fail(
            error, WG_INVALID,
            "--allow-origin '*' needs --tokens or --token-key, or every page on the web would be an admin");
}

static wg_timers_mode read_timers(wg_arguments *arguments)
{
    const char *name = wg_argument(arguments, &timers_option);
    int mode = name ? wg_text_index(wg_timers_mode_names, name) : WG_TIMERS_ALWAYS;
    if (mode < 0)
        wg_fail(&arguments->error, WG_INVALID, "--timers takes always or running, not \"%s\"", name);
    return (wg_timers_mode)mode;
}

static int run(wg_arguments *arguments)
{
    const char *listen = wg_argument(arguments, &listen_option);
    if (listen && wg_address_parse(listen, &(wg_address){0}, &arguments->error) != WG_OK)
        wg_error_prefix(&arguments->error, "--listen: ");
    wg_runner_options world = {
        .loaded_ns = wg_file_clock_ns(),
        .watch = wg_argument(arguments, &watch_option),
        .workers = wg_argument_workers(arguments),
        .cache_bytes = wg_argument_count(arguments, &cache_option, WG_DEFAULT_CACHE_MB, 0, WG_MAX_CACHE_MB)
                       << 20,
        .keep_history_ms = llround(
            wg_argument_number(arguments, &keep_option, 0, WG_MIN_KEEP_DAYS, WG_MAX_KEEP_DAYS) * 86400e3),
        .timers = read_timers(arguments),
        .log = log_line,
    };
    wg_credential_files credentials = {
        wg_argument(arguments, &tokens_option), wg_argument(arguments, &token_key_option),
        wg_argument(arguments, &certificate_option), wg_argument(arguments, &key_option)};
    if (!credentials.certificate != !credentials.key)
        wg_fail(&arguments->error, WG_INVALID, "--tls-cert and --tls-key go together");
    serving self = {.options = {.server = {.world = world,
                                           .listen = listen ? listen : WG_DEFAULT_ADDRESS,
                                           .credentials = credentials},
                                .on_listening = on_listening}};
    read_http(arguments, &self);
    return wg_project_run(arguments, serve, &self);
}

static void more_help(wg_buffer *out)
{
    wg_buffer_print(out, "\nlimits, with their defaults:\n");
    wg_limits_describe(out);
}

const wg_command wg_serve_command = {
    .name = "serve",
    .summary = "Run the daemon",
    .operands = "WORLD",
    .least_operands = 1,
    .most_operands = 1,
    .options = {&listen_option, &http_option, &origin_option, &host_option, &wg_workers_option, &cache_option,
                &keep_option, &timers_option, &tokens_option, &token_key_option, &certificate_option,
                &key_option, &watch_option, &wg_db_option, &wg_seed_option, &wg_limit_option},
    .run = run,
    .more_help = more_help,
};
