/* The first bytes of a SQLite file. */
#ifndef WG_HEADER_H
#define WG_HEADER_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { WG_HEADER_SIZE = 100, WG_PAGE_SIZE = 4096 /* SQLite's default */ };

typedef struct wg_header {
    bool is_sqlite; /* if not, the rest is 0 */
    bool has_log;   /* a write-ahead log, whenever it is open */
    uint32_t application;
    int64_t size; /* of the whole file */
} wg_header;

static inline uint32_t wg_header_number(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline wg_header wg_header_parse(const uint8_t bytes[WG_HEADER_SIZE])
{
    enum { PAGE_SIZE_AT = 16, WRITE_VERSION_AT = 18, WITH_LOG = 2, PAGES_AT = 28, APPLICATION_AT = 68 };
    static const char magic[] = "SQLite format 3";
    if (memcmp(bytes, magic, sizeof magic) != 0)
        return (wg_header){0};
    /* Big-endian, except that 1 stands for 65,536. */
    int64_t page_size = bytes[PAGE_SIZE_AT] << 8 | bytes[PAGE_SIZE_AT + 1] << 16;
    return (wg_header){true, bytes[WRITE_VERSION_AT] == WITH_LOG, wg_header_number(bytes + APPLICATION_AT),
                       page_size * wg_header_number(bytes + PAGES_AT)};
}

#endif
