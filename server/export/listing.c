#include "server/export/listing.h"

#include "proto/encoding/json.h"

#include <inttypes.h>
#include <string.h>

wg_listing wg_listing_open(const char *path, const char *header, wg_error *error)
{
    wg_listing listing = {.output = wg_output_open(path, error), .as_json = !header, .empty = true};
    wg_buffer_print(&listing.line, "%s%s", header ? header : "[", header ? "\n" : "");
    return listing;
}

wg_listing wg_listing_open_features(const char *path, bool as_json, bool with_footings, wg_error *error)
{
#define COLUMNS "id,rule,asset,kind,x,y,z,qx,qy,qz,qw,scale,state,rev"
    return wg_listing_open(path,
                           as_json         ? NULL
                           : with_footings ? COLUMNS ",surface,nx,ny,nz"
                                           : COLUMNS,
                           error);
}

/* A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. Some
 * split at semicolons whatever the file says, so a cell with one is quoted too. */
static void put_text(wg_buffer *line, const char *text)
{
    bool quoted = text[strcspn(text, ",;\"\r\n\t")] != '\0';
    char first = text[strspn(text, " ")];
    wg_buffer_print(line, "%s%s", quoted ? "\"" : "", first && strchr("=+-@\t\r", first) ? "'" : "");
    for (const char *c = text; *c; c++)
        wg_buffer_append(line, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    wg_buffer_print(line, "%s,", quoted ? "\"" : "");
}

static void put_numbers(wg_buffer *line, const double *numbers, size_t count)
{
    char text[WG_NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < count; i++)
        wg_buffer_print(line, "%s,", wg_number_format(numbers[i], text));
}

static void put_row(wg_buffer *line, const wg_feature *feature, const wg_footing *footing)
{
    const char *texts[] = {feature->id, feature->rule ? feature->rule : "", feature->asset,
                           wg_kind_names[feature->kind]};
    for (size_t i = 0; i < WG_COUNT(texts); i++)
        put_text(line, texts[i]);
    put_numbers(line, feature->position, 3);
    put_numbers(line, feature->rotation, 4);
    put_numbers(line, &feature->scale, 1);
    put_text(line, feature->state ? feature->state : "{}");
    wg_buffer_print(line, "%" PRId64 ",", feature->rev);
    if (footing) {
        put_text(line, footing->surface);
        put_numbers(line, footing->normal, 3);
    }
    if (!line->failed)
        line->data[line->size - 1] = '\n';
}

void wg_listing_add_row(wg_listing *listing, const char *const *texts, size_t text_count,
                        const double *numbers, size_t number_count)
{
    char last[WG_NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < text_count; i++)
        put_text(&listing->line, texts[i]);
    put_numbers(&listing->line, numbers, number_count - 1);
    wg_buffer_print(&listing->line, "%s\n", wg_number_format(numbers[number_count - 1], last));
    wg_output_drain(&listing->output, &listing->line);
}

void wg_listing_add_item(wg_listing *listing, json_t *item)
{
    wg_buffer_print(&listing->line, "%s\n", listing->empty ? "" : ",");
    wg_json_print(&listing->line, item, 0);
    json_decref(item);
    listing->empty = false;
    wg_output_drain(&listing->output, &listing->line);
}

void wg_listing_add(wg_listing *listing, const wg_feature *feature, const wg_footing *footing)
{
    if (listing->as_json) {
        json_t *json = wg_feature_json(feature, WG_FOR_VIEWERS);
        const double *n = footing ? footing->normal : NULL;
        listing->line.failed |=
            n && (json_object_set_new(json, "surface", json_string(footing->surface)) != 0 ||
                  json_object_set_new(json, "normal", json_pack("[fff]", n[0], n[1], n[2])) != 0);
        wg_listing_add_item(listing, json);
    } else {
        put_row(&listing->line, feature, footing);
        wg_output_drain(&listing->output, &listing->line);
    }
}

wg_status wg_listing_close(wg_listing *listing)
{
    if (listing->as_json)
        wg_buffer_print(&listing->line, "\n]\n");
    wg_output_drain(&listing->output, &listing->line);
    wg_buffer_free(&listing->line);
    return wg_output_close(&listing->output);
}
