#include "server/cli/cli.h"

#include "proto/address.h"
#include "server/net/server.h"

#include <stdio.h>

static const wg_option listen_option = {"--listen", "HOST:PORT",
                                        .help = "default " WG_DEFAULT_ADDRESS "; port 0 picks one"};
static const wg_option cache_option = {"--cache-mb", "N",
                                       .help = "MiB of encoded chunks to keep (default 256)"};
static const wg_option tokens_option = {
    "--tokens", "FILE", .help = "lines of \"name role token\"; needed to listen beyond loopback"};

static void on_listening(const char *address)
{
    printf("listening on %s\n", address);
    fflush(stdout);
}

static void log_line(const char *message)
{
    fprintf(stderr, "worldgen: %s\n", message);
}

typedef struct serving {
    wg_server_options options;
    const char *tokens_file;
} serving;

static wg_status serve(const wg_project *project, void *context, wg_error *error)
{
    const serving *self = context;
    wg_tokens tokens = {0};
    wg_server_options options = self->options;
    options.setup = &project->setup;
    options.tokens = self->tokens_file ? &tokens : NULL;
    if (!self->tokens_file || wg_tokens_load(&tokens, self->tokens_file, error) == WG_OK)
        wg_serve(&options, error);
    wg_tokens_free(&tokens);
    return error->status;
}

static int run(wg_arguments *arguments)
{
    const char *listen = wg_argument(arguments, &listen_option);
    if (listen && wg_address_parse(listen, &(wg_address){0}, &arguments->error) != WG_OK)
        wg_error_prefix(&arguments->error, "--listen: ");
    serving self = {
        .options =
            {
                .listen = listen ? listen : WG_DEFAULT_ADDRESS,
                .workers = wg_argument_workers(arguments),
                .cache_bytes = wg_argument_count(arguments, &cache_option, 256, 0, 1 << 20) << 20,
                .on_listening = on_listening,
                .log = log_line,
            },
        .tokens_file = wg_argument(arguments, &tokens_option),
    };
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
    .options = {&listen_option, &wg_workers_option, &cache_option, &tokens_option, &wg_db_option,
                &wg_limit_option},
    .run = run,
    .more_help = more_help,
};
