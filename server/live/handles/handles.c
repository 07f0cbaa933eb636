#include "server/live/handles/handles.h"

#include "proto/base/text.h"
#include "proto/encoding/pack.h"
#include "server/live/handles/shapes.h"
#include "server/live/handles/watched_file.h"
#include "server/world/formats/yaml_numbers.h"
#include "server/world/formats/yaml_tree.h"

#include <string.h>

/* Enough to send them to a bulk worker. */
enum { REPLY_BYTES = 64 << 10 };

static wg_watched_file *file_of(const wg_request *request)
{
    return request->base->context->watched_file;
}

/* In the request's arena. None after a failure. */
static wg_handle_shapes shapes_in(wg_request *request, const wg_buffer *text, const wg_world *served)
{
    wg_problems problems = {0};
    wg_handle_shapes found = {0};
    const wg_node *root =
        wg_yaml_parse(file_of(request)->origin->file, text->data ? text->data : (const uint8_t *)"",
                      text->size, WG_YAML_MAX_NODES, &request->arena, &problems);
    if (root && problems.count == 0)
        found = wg_find_shapes(root, served, &request->arena);
    else
        wg_fail_with_problems(&problems, "the world file is broken", &request->job.error);
    if (request->arena.failed)
        wg_fail_memory(&request->job.error);
    wg_problems_free(&problems);
    return request->job.error.status == WG_OK ? found : (wg_handle_shapes){0};
}

/* ---- handles ---- */

static void pack_shape(wg_buffer *out, const wg_handle_shape *shape)
{
    wg_pack_map(out, 5);
    wg_pack_text(wg_pack_key(out, "name"), shape->name);
    wg_pack_text(wg_pack_key(out, "kind"), shape->kind);
    wg_pack_int(wg_pack_key(out, "line"), shape->line);
    wg_pack_array(wg_pack_key(out, "numbers"), shape->numbers.count);
    for (size_t i = 0; i < shape->numbers.count; i++)
        wg_pack_number(out, shape->numbers.items[i].value);
    wg_pack_array(wg_pack_key(out, "locked"), shape->numbers.count);
    for (size_t i = 0; i < shape->numbers.count; i++)
        wg_pack_text(out, shape->numbers.items[i].locked);
}

static void pack_handles(wg_buffer *out, const wg_buffer *text, wg_handle_shapes found)
{
    char version[WG_FILE_VERSION_SIZE];
    wg_pack_map(out, 3);
    wg_pack_text(wg_pack_key(out, "version"), wg_file_version(text, version));
    wg_pack_array(wg_pack_key(out, "shapes"), found.shapes.count);
    for (size_t i = 0; i < found.shapes.count; i++)
        pack_shape(out, &found.shapes.items[i]);
    wg_pack_array(wg_pack_key(out, "others"), found.others.count);
    for (size_t i = 0; i < found.others.count; i++) {
        wg_pack_map(out, 2);
        wg_pack_text(wg_pack_key(out, "name"), found.others.items[i].name);
        wg_pack_text(wg_pack_key(out, "why"), found.others.items[i].why);
    }
}

static void run_handles(wg_job *job, wg_workspace *workspace)
{
    wg_request *request = (wg_request *)job;
    wg_buffer text = {0};
    if (wg_watched_file_read(file_of(request), &text, &job->error) == WG_OK)
        pack_handles(&request->result, &text, shapes_in(request, &text, workspace->setup->world));
    wg_buffer_free(&text);
}

void wg_query_handles(wg_query_queue *queue, wg_incoming call)
{
    wg_query_queue_add(queue, call, sizeof(wg_request), REPLY_BYTES, run_handles);
}

/* ---- drag ---- */

typedef struct drag_request {
    wg_request request;
    wg_drag drag;
} drag_request;

static const wg_handle_shape *shape_named(wg_handle_shapes found, const char *name, wg_error *error)
{
    for (size_t i = 0; i < found.shapes.count; i++)
        if (strcmp(found.shapes.items[i].name, name) == 0)
            return &found.shapes.items[i];
    for (size_t i = 0; i < found.others.count; i++)
        if (strcmp(found.others.items[i].name, name) == 0)
            wg_fail(error, WG_INVALID, "%s cannot be dragged: %s", name, found.others.items[i].why);
    wg_fail(error, WG_NOT_FOUND, "the world file has no shape named \"%s\"", name);
    return NULL;
}

/* A number whose value stays keeps its spelling. Returns how many do not. */
static size_t rewrite(drag_request *self, const wg_handle_shape *shape, const wg_buffer *text, wg_buffer *out)
{
    wg_error *error = &self->request.job.error;
    wg_number_change *changes = WG_ARRAY(&self->request.arena, wg_number_change, shape->numbers.count);
    size_t count = 0;
    if (!changes)
        wg_fail_memory(error);
    if (self->drag.count != shape->numbers.count)
        wg_fail(error, WG_INVALID, "%s has %zu numbers, not %zu", shape->name, shape->numbers.count,
                self->drag.count);
    for (size_t i = 0; changes && i < self->drag.count && error->status == WG_OK; i++) {
        const wg_handle_shape_number *old = &shape->numbers.items[i];
        double value = 0;
        wg_number_parse(self->drag.numbers[i], &value);
        if (value != old->value && old->locked)
            wg_fail(error, WG_INVALID, "%s cannot be dragged: %s", shape->name, old->locked);
        else if (value != old->value)
            changes[count++] = (wg_number_change){old->node, self->drag.numbers[i]};
    }
    if (changes && error->status == WG_OK)
        wg_yaml_change_numbers(text, changes, count, out, error);
    return count;
}

static void pack_drag(wg_buffer *out, const wg_handle_shape *shape, const wg_buffer *text)
{
    char version[WG_FILE_VERSION_SIZE];
    wg_pack_map(out, 2);
    wg_pack_text(wg_pack_key(out, "version"), wg_file_version(text, version));
    wg_pack_array(wg_pack_key(out, "was"), shape->numbers.count);
    for (size_t i = 0; i < shape->numbers.count; i++)
        wg_pack_text(out, shape->numbers.items[i].node->text);
}

static void run_drag(wg_job *job, wg_workspace *workspace)
{
    drag_request *self = (drag_request *)job;
    wg_request *request = &self->request;
    wg_error *error = &job->error;
    wg_buffer text = {0}, changed = {0};
    const wg_handle_shape *shape = NULL;
    if (wg_watched_file_read(file_of(request), &text, error) == WG_OK &&
        wg_check_file_version(&text, self->drag.version, error) == WG_OK)
        shape = shape_named(shapes_in(request, &text, workspace->setup->world), self->drag.name, error);
    if (shape) {
        size_t count = rewrite(self, shape, &text, &changed);
        /* The reply is made first, since an error must mean that nothing has changed. */
        pack_drag(&request->result, shape, &changed);
        if (count > 0 && error->status == WG_OK && !request->result.failed)
            wg_watched_file_replace(file_of(request), self->drag.version, &changed, workspace->setup, error);
    }
    wg_buffer_free(&text);
    wg_buffer_free(&changed);
}

void wg_query_drag(wg_query_queue *queue, wg_incoming call, const wg_drag *drag)
{
    drag_request *self = wg_query_queue_add(queue, call, sizeof *self, REPLY_BYTES, run_drag);
    if (self)
        self->drag = *drag;
}
