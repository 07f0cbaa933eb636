#include "client/c/tool/tool.h"

#include "proto/encoding/json.h"

static const wg_option timeout_option = {"--timeout", "S",
                                         .help = "how long to wait for the reply (default 60)"};

static void read_params(wg_arguments *arguments, wg_buffer *params)
{
    const char *text = arguments->operands[1];
    json_error_t problem;
    json_t *json = strcmp(text, "-") == 0 ? json_loadf(stdin, JSON_REJECT_DUPLICATES, &problem)
                                          : json_loads(text, JSON_REJECT_DUPLICATES, &problem);
    if (!json)
        wg_fail(&arguments->error, WG_INVALID, "the params are not JSON: line %d, column %d: %s",
                problem.line, problem.column, problem.text);
    else if (!json_is_object(json))
        wg_fail(&arguments->error, WG_INVALID, "the params must be a JSON object");
    else
        wg_pack_json(params, json);
    json_decref(json);
}

static void call_method(wg_client *client, const char *method, const wg_buffer *params, wg_error *error)
{
    wg_call *call =
        params->failed ? NULL : wg_client_call(client, method, (wg_bytes){params->data, params->size});
    wg_status status = wg_call_wait(call);
    if (status != WG_OK)
        wg_fail(error, status, "%s: %s", wg_status_name(status), wg_call_error(call));
    else if (!wg_tool_print(wg_tool_json_of(wg_call_result(call)->raw)))
        wg_fail(error, WG_PROTOCOL, "the result cannot be written as JSON");
    wg_call_free(call);
}

static int run(wg_arguments *arguments)
{
    wg_client_options options = wg_tool_options(arguments);
    options.timeout_ms =
        (int)(1000 * wg_argument_number(arguments, &timeout_option, options.timeout_ms / 1000.0, 0.001, 1e6));
    wg_buffer params = {0};
    wg_error error = {0};
    if (arguments->operand_count > 1)
        read_params(arguments, &params);
    wg_client *client = arguments->error.status == WG_OK ? wg_tool_connect(&options, &error) : NULL;
    if (client)
        call_method(client, arguments->operands[0], &params, &error);
    wg_client_destroy(client);
    wg_buffer_free(&params);
    return arguments->error.status == WG_OK ? wg_exit_with(arguments, &error) : wg_exit_usage(arguments);
}

static void more_help(wg_buffer *out)
{
    wg_buffer_print(out, "\nJSON is an object of params, or - to read one from stdin. For example:\n"
                         "  worldgen-client call sample '{\"points\": [[0, 0]]}'\n");
}

const wg_command wg_call_command = {
    .name = "call",
    .summary = "Call any method, and print its result as JSON",
    .operands = "METHOD [JSON]",
    .least_operands = 1,
    .most_operands = 2,
    .options = {&timeout_option, WG_TOOL_OPTIONS},
    .run = run,
    .more_help = more_help,
};
