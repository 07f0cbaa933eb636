#include "server/world/sheet.h"

#include "proto/base/text.h"

#include <csv.h>
#include <iconv.h>
#include <string.h>

enum { MOST_TITLE_ROWS = 50 };

/* Without a mark, UTF-16 shows by its zero bytes, and text that is not UTF-8 is taken for what Windows
 * writes. */
static const char *encoding_of(const uint8_t *bytes, size_t size)
{
    if (size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] != 0 && bytes[1] == 0)))
        return "UTF-16LE";
    if (size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && bytes[1] != 0)))
        return "UTF-16BE";
    return wg_utf8_valid((const char *)bytes, size) ? "UTF-8" : "WINDOWS-1252";
}

static const char *decode(const char *file, const uint8_t *bytes, size_t size, wg_arena *arena,
                          wg_problems *problems)
{
    const char *encoding = encoding_of(bytes, size);
    size_t room = 3 * size;
    char *text = WG_ZEROED(arena, char, room + 1);
    if (!text || size == 0)
        return text;
    if (size >= 4 && (memcmp(bytes, "PK\3\4", 4) == 0 || memcmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0)) {
        wg_problem_add(problems, (wg_place){file, 1, 1}, "this is a workbook; save the sheet as CSV");
        return NULL;
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    char *in = (char *)bytes;
    char *out = text;
    bool opened = (intptr_t)converter != -1;
    bool converted = opened && iconv(converter, &in, &size, &out, &room) != SIZE_MAX &&
                     strlen(text) == (size_t)(out - text);
    if (opened)
        iconv_close(converter);
    if (converted)
        return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
    wg_place at = {file, 1, 1};
    for (const char *c = text; *c; c++)
        at.line += *c == '\n';
    wg_problem_add(problems, at, "this row is neither UTF-8 nor %s text; save the sheet as CSV UTF-8",
                   strcmp(encoding, "UTF-8") ? encoding : "UTF-16");
    return NULL;
}

typedef struct splitting {
    wg_sheet sheet;
    wg_sheet_row row;
    wg_arena *arena;
} splitting;

/* The length of the space at the start of `text`, if there is one. Spreadsheets also use two that do not
 * break. */
static size_t space_at(const char *text, size_t size)
{
    static const char *const spaces[] = {" ", "\t", "\n", "\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < WG_COUNT(spaces); i++)
        if (size >= strlen(spaces[i]) && memcmp(text, spaces[i], strlen(spaces[i])) == 0)
            return strlen(spaces[i]);
    return 0;
}

static void on_cell(void *bytes, size_t size, void *context)
{
    splitting *self = context;
    const char *from = bytes;
    char *cell = WG_ARRAY(self->arena, char, size + 1);
    const char **cells = wg_arena_grow(self->arena, self->row.items, self->row.count, sizeof *cells);
    if (!cell || !cells)
        return;
    size_t length = 0;
    for (size_t at = 0; at < size;) {
        size_t space = space_at(from + at, size - at);
        if (!space)
            cell[length++] = from[at];
        else if (length > 0)
            cell[length++] = ' ';
        at += space ? space : 1;
    }
    while (length > 0 && cell[length - 1] == ' ')
        length--;
    cell[length] = '\0';
    cells[self->row.count++] = cell;
    self->row.items = cells;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    splitting *self = context;
    wg_sheet_row *rows =
        wg_arena_grow(self->arena, self->sheet.rows.items, self->sheet.rows.count, sizeof *rows);
    if (!rows)
        return;
    rows[self->sheet.rows.count++] = self->row;
    self->sheet.rows.items = rows;
    self->row = (wg_sheet_row){0};
}

static int is_blank(unsigned char c)
{
    return c == ' ';
}

/* False if a quote is out of place: then the sheet ends before that row. */
static bool split(const char *text, char separator, wg_arena *arena, splitting *self)
{
    *self = (splitting){.sheet.separator = separator, .arena = arena};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_blank);
    size_t size = strlen(text);
    bool whole = csv_parse(&parser, text, size, on_cell, on_row, self) == size &&
                 csv_fini(&parser, on_cell, on_row, self) == 0;
    arena->failed |= csv_error(&parser) == CSV_ENOMEM;
    csv_free(&parser);
    return whole;
}

/* CR LF and a lone CR each become one LF, so that rows are counted as the spreadsheet counts them. */
static void unify_line_ends(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++)
        if (*in != '\r' || in[1] != '\n')
            *out++ = (char)(*in == '\r' ? '\n' : *in);
    *out = '\0';
}

/* Sets the header to the row with the most headings, and returns how many it has. */
static size_t find_header(wg_sheet *sheet, bool (*is_heading)(const char *))
{
    size_t most = 0;
    for (size_t row = 0; row < sheet->rows.count && row < MOST_TITLE_ROWS; row++) {
        size_t headings = 0;
        for (size_t i = 0; i < sheet->rows.items[row].count; i++)
            headings += is_heading(sheet->rows.items[row].items[i]);
        if (headings > most)
            sheet->header = row;
        if (headings > most)
            most = headings;
    }
    return most;
}

bool wg_sheet_parse(const char *file, const uint8_t *bytes, size_t size, bool (*is_heading)(const char *),
                    wg_arena *arena, wg_problems *problems, wg_sheet *sheet)
{
    char *text = (char *)decode(file, bytes, size, arena, problems);
    if (!text)
        return false;
    unify_line_ends(text);
    size_t most = 0;
    wg_place broken = {0};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        splitting attempt;
        bool whole = split(text, *separator, arena, &attempt);
        size_t headings = find_header(&attempt.sheet, is_heading);
        if (headings <= most)
            continue;
        most = headings;
        *sheet = attempt.sheet;
        broken =
            (wg_place){whole ? NULL : file, (uint32_t)sheet->rows.count + 1, (uint32_t)attempt.row.count + 1};
    }
    if (most < 2)
        wg_problem_add(
            problems, (wg_place){file, 1, 1},
            "no header row: expected \"name\", then a column for each rule key, such as asset and chance");
    else if (broken.file)
        wg_problem_add(problems, broken,
                       "a quote is out of place or never closed; a cell that holds one is wrapped in quotes, "
                       "with its own doubled");
    return most >= 2 && !broken.file && !arena->failed;
}
