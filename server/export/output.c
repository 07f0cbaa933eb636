#include "server/export/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void fail(const wg_output *output)
{
    wg_fail(output->error, WG_STORAGE, "cannot write %s: %s", output->path, strerror(errno));
}

wg_output wg_output_open(const char *path, wg_error *error)
{
    wg_output output = {.path = path, .error = error};
    wg_buffer_print(&output.partial, "%s.%ld.partial", path, (long)getpid());
    if (output.partial.failed)
        wg_fail_memory(error);
    if (error->status == WG_OK && !(output.file = fopen(wg_buffer_text(&output.partial), "wb")))
        fail(&output);
    return output;
}

void wg_output_write(wg_output *output, const void *bytes, size_t size)
{
    if (output->error->status == WG_OK && size > 0 && fwrite(bytes, 1, size, output->file) != size)
        fail(output);
}

void wg_output_drain(wg_output *output, wg_buffer *buffer)
{
    if (buffer->failed)
        wg_fail_memory(output->error);
    wg_output_write(output, buffer->data, buffer->size);
    wg_buffer_clear(buffer);
}

wg_status wg_output_close(wg_output *output)
{
    const char *partial = wg_buffer_text(&output->partial);
    if (output->file && fclose(output->file) != 0)
        fail(output);
    if (output->error->status == WG_OK && rename(partial, output->path) != 0)
        fail(output);
    if (output->file && output->error->status != WG_OK)
        unlink(partial);
    wg_buffer_free(&output->partial);
    return output->error->status;
}
