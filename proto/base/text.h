/* UTF-8, names and numbers as text. Numbers need the "C" locale, which the programs and every wg_thread have.
 */
#ifndef WG_TEXT_H
#define WG_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WG_NAME_MAX = 96, WG_ASSET_MAX = 255, WG_NUMBER_TEXT_SIZE = 32 };

/* Reads one character and returns its length in bytes, or 0 if it is malformed. */
size_t wg_utf8_next(const char *text, size_t size, uint32_t *character);

/* True for well-formed UTF-8 without a NUL. */
bool wg_utf8_valid(const char *text, size_t size);

/* Replaces each malformed byte with '?'. */
void wg_utf8_repair(char *text);

/* Letters of any script, digits, '_' and '-': 1 to WG_NAME_MAX bytes. */
bool wg_name_valid(const char *text);

/* Any text without control characters, so that an engine's resource path will do: 1 to WG_ASSET_MAX bytes. */
bool wg_asset_valid(const char *text);

/* Parses the whole of `text` as a finite decimal number. */
bool wg_number_parse(const char *text, double *number);

/* Whether `number` is exact with so many significant digits, at most 17. */
bool wg_number_reads_back(double number, int digits);

const char *wg_number_format(double number, char text[WG_NUMBER_TEXT_SIZE]);

/* The ending of a noun that follows `count`. */
static inline const char *wg_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* The index of `text` in a list that ends with NULL, or -1. */
int wg_text_index(const char *const *list, const char *text);

/* Finds what a misspelt word was meant to be: set `word`, offer every known word, and read `best`. */
typedef struct wg_suggestion {
    const char *word;
    const char *best; /* NULL while nothing is close */
    size_t distance;
} wg_suggestion;

void wg_suggestion_offer(wg_suggestion *suggestion, const char *known);

#endif
