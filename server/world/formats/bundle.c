#include "server/world/formats/bundle.h"

#include "proto/base/hash.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static int compare_bundled(const void *a, const void *b)
{
    const wg_bundled *one = a, *other = b;
    return one->kind != other->kind ? (int)one->kind - (int)other->kind : strcmp(one->name, other->name);
}

bool wg_is_bundle(const void *bytes, size_t size)
{
    return size >= 4 && memcmp(bytes, WG_BUNDLE_MAGIC, 4) == 0;
}

static wg_status read_header(const uint8_t *bytes, size_t size, wg_bundle_header *header, wg_error *error)
{
    if (!wg_is_bundle(bytes, size))
        return wg_fail(error, WG_INVALID, "this is not a bundle; `worldgen bundle` makes one");
    if (size < sizeof *header)
        return wg_fail(error, WG_INVALID, "the bundle is cut short: it has only %zu bytes", size);
    memcpy(header, bytes, sizeof *header);
    if (memcmp(header->magic, WG_BUNDLE_MAGIC, sizeof header->magic) != 0)
        return wg_fail(error, WG_INVALID,
                       "the bundle is damaged: its line ends have been changed, as if it were text");
    if (header->format > WG_BUNDLE_FORMAT)
        return wg_fail(error, WG_INVALID,
                       "the bundle has format %" PRIu32
                       ", which is newer than this worldgen; it reads format %d",
                       header->format, WG_BUNDLE_FORMAT);
    if (header->size != size)
        return wg_fail(error, WG_INVALID, "the bundle is %s: it has %zu bytes, and should have %" PRIu64,
                       header->size > size ? "cut short" : "damaged", size, header->size);
    if (header->format == 0 ||
        header->checksum != wg_hash_bytes(header->count, bytes + sizeof *header, size - sizeof *header))
        return wg_fail(error, WG_INVALID, "the bundle is damaged: its checksum does not match");
    return error->status;
}

/* Reads the entry at `*at`, and moves past its bytes. */
static bool read_entry(const uint8_t **at, const uint8_t *end, wg_bundled *file)
{
    wg_bundle_entry entry;
    if ((size_t)(end - *at) < sizeof entry)
        return false;
    memcpy(&entry, *at, sizeof entry);
    const uint8_t *name = *at + sizeof entry;
    size_t left = (size_t)(end - name);
    if (entry.kind >= WG_INPUT_KIND_COUNT || entry.name_size >= left ||
        entry.size >= left - entry.name_size || memchr(name, '\0', left) != name + entry.name_size)
        return false;
    *file = (wg_bundled){entry.kind, (const char *)name, name + entry.name_size + 1, entry.size};
    *at = file->bytes + file->size;
    return true;
}

wg_status wg_bundle_parse(const void *bytes, size_t size, wg_arena *arena, wg_bundle *bundle, wg_error *error)
{
    wg_bundle_header header = {0};
    *bundle = (wg_bundle){0};
    if (read_header(bytes, size, &header, error) != WG_OK)
        return error->status;
    bool sound = header.count > 0 && header.count <= size / sizeof(wg_bundle_entry);
    wg_bundled *files = sound ? WG_ARRAY(arena, wg_bundled, header.count) : NULL;
    if (sound && !files)
        return wg_fail_memory(error);
    const uint8_t *at = (const uint8_t *)bytes + sizeof header, *end = (const uint8_t *)bytes + size;
    for (size_t i = 0; sound && i < header.count; i++)
        sound = read_entry(&at, end, &files[i]) && (files[i].kind == WG_INPUT_WORLD) == (i == 0) &&
                (i == 0 || compare_bundled(&files[i - 1], &files[i]) < 0);
    if (!sound || at != end)
        return wg_fail(error, WG_INVALID, "the bundle is damaged: its list of files makes no sense");
    *bundle = (wg_bundle){files, header.count};
    return error->status;
}

static bool fetch(void *context, wg_input_kind kind, const char *name, wg_buffer *bytes)
{
    const wg_bundle *bundle = context;
    const wg_bundled *found = bsearch(&(wg_bundled){.kind = kind, .name = name}, bundle->items, bundle->count,
                                      sizeof *found, compare_bundled);
    if (found)
        wg_buffer_append(bytes, found->bytes, found->size);
    return found != NULL;
}

wg_file_source wg_bundle_source(wg_bundle *bundle)
{
    return (wg_file_source){fetch, bundle};
}

static void write_files(const wg_bundled *files, size_t count, wg_buffer *out, wg_error *error)
{
    wg_bundle_header header = {.format = WG_BUNDLE_FORMAT, .count = (uint32_t)count, .size = sizeof header};
    for (size_t i = 0; i < count; i++)
        header.size += sizeof(wg_bundle_entry) + strlen(files[i].name) + 1 + files[i].size;
    if (header.size > WG_BUNDLE_MAX_BYTES) {
        wg_fail(error, WG_LIMIT, "the bundle would have %" PRIu64 " bytes, over the limit of %zu",
                header.size, WG_BUNDLE_MAX_BYTES);
        return;
    }
    if (!wg_buffer_reserve(out, header.size) || !wg_buffer_extend(out, sizeof header)) {
        wg_fail_memory(error);
        return;
    }
    for (const wg_bundled *file = files; file < files + count; file++) {
        wg_bundle_entry entry = {file->kind, (uint32_t)strlen(file->name), file->size};
        wg_buffer_append(out, &entry, sizeof entry);
        wg_buffer_append(out, file->name, entry.name_size + 1);
        wg_buffer_append(out, file->bytes, file->size);
    }
    assert(out->size == header.size);
    memcpy(header.magic, WG_BUNDLE_MAGIC, sizeof header.magic);
    header.checksum = wg_hash_bytes(count, out->data + sizeof header, out->size - sizeof header);
    memcpy(out->data, &header, sizeof header);
}

wg_status wg_bundle_write(const wg_world *world, wg_buffer *out, wg_error *error)
{
    size_t count = world->inputs.count + 1;
    wg_bundled *files = calloc(count, sizeof *files);
    if (!files)
        return wg_fail_memory(error);
    files[0] = (wg_bundled){WG_INPUT_WORLD, "", world->source, world->source_size};
    for (size_t i = 1; i < count; i++) {
        const wg_input *input = world->inputs.items[i - 1];
        files[i] = (wg_bundled){input->kind, input->name, input->bytes->data, input->bytes->size};
    }
    qsort(files, count, sizeof *files, compare_bundled);
    write_files(files, count, out, error);
    free(files);
    return error->status;
}
