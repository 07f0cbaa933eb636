#include "server/live/base/outbox.h"

#include <assert.h>

typedef struct shared_part {
    size_t place; /* it goes before this byte of `own` */
    wg_shared *shared;
    const uint8_t *bytes;
    size_t size;
    bool ends_message;
} shared_part;

/* NULL if none is left. */
static shared_part *next_part(const wg_outbox *output)
{
    bool any = output->parts_taken < output->parts.size / sizeof(shared_part);
    return any ? (shared_part *)(void *)output->parts.data + output->parts_taken : NULL;
}

size_t wg_outbox_size(const wg_outbox *output)
{
    return output->own.size - output->own_taken + output->shared_bytes;
}

void wg_outbox_share(wg_outbox *output, wg_shared *shared, const uint8_t *bytes, size_t size,
                     bool ends_message)
{
    assert(size > 0);
    shared_part part = {output->own.size, shared, bytes, size, ends_message};
    wg_buffer_append(&output->parts, &part, sizeof part);
    output->own.failed |= output->parts.failed;
    if (output->parts.failed)
        return;
    wg_shared_retain(shared);
    output->shared_bytes += size;
    output->mid_message = !ends_message;
}

static void take_shared(wg_outbox *output, size_t most, wg_slice *slice)
{
    for (slice->continues = true; slice->continues && most > 0;) {
        shared_part *part = next_part(output);
        assert(part && part->place == output->own_taken);
        size_t size = part->size < most ? part->size : most;
        wg_buffer_append(&slice->bytes, part->bytes, size);
        part->bytes += size;
        part->size -= size;
        output->shared_bytes -= size;
        most -= size;
        if (part->size > 0)
            return;
        slice->continues = !part->ends_message;
        wg_shared_release(part->shared);
        output->parts_taken++;
    }
}

/* Once half of `own` has been taken the rest is moved to the front, so that a client who never quite catches
 * up holds no more than twice what it is owed. */
static void discard_taken(wg_outbox *output)
{
    if (next_part(output) && output->own_taken <= output->own.size / 2)
        return;
    wg_buffer_consume(&output->own, output->own_taken);
    wg_buffer_consume(&output->parts, output->parts_taken * sizeof(shared_part));
    shared_part *parts = (shared_part *)(void *)output->parts.data;
    for (size_t i = 0; i < output->parts.size / sizeof *parts; i++)
        parts[i].place -= output->own_taken;
    output->own_taken = output->parts_taken = 0;
    if (output->parts.size == 0)
        wg_buffer_free(&output->parts);
}

void wg_outbox_take(wg_outbox *output, size_t most, wg_slice *slice)
{
    assert(slice->bytes.size == 0 && most > 0);
    const shared_part *part = next_part(output);
    slice->continues = false;
    if (output->own.failed)
        return;
    assert(!output->mid_message);
    if (!part) {
        wg_buffer empty = slice->bytes;
        slice->bytes = output->own;
        output->own = empty;
        return;
    }
    if (part->place > output->own_taken) {
        wg_buffer_append(&slice->bytes, output->own.data + output->own_taken,
                         part->place - output->own_taken);
        output->own_taken = part->place;
        slice->continues = true;
    } else {
        take_shared(output, most, slice);
    }
    output->own.failed |= slice->bytes.failed;
    discard_taken(output);
}

void wg_outbox_free(wg_outbox *output)
{
    for (shared_part *part; (part = next_part(output)); output->parts_taken++)
        wg_shared_release(part->shared);
    wg_buffer_free(&output->own);
    wg_buffer_free(&output->parts);
    *output = (wg_outbox){0};
}
