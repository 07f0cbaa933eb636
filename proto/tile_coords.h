/* Tiles: squares of 2^level chunks a side, in which distant land is sent. */
#ifndef WG_TILE_COORDS_H
#define WG_TILE_COORDS_H

#include "proto/encoding/read.h"
#include "proto/space/coords.h"

/* A chunk is at least a metre wide, so no tile of the world has a larger |x| or |z| than the second. */
enum { WG_MAX_TILE_LEVEL = 20, WG_MAX_TILE_COORD = 1 << 24 };

typedef struct wg_tile_coord {
    int32_t level, x, z;
} wg_tile_coord;

/* It differs for all tiles within those bounds. */
static inline uint64_t wg_tile_key(wg_tile_coord at)
{
    const uint32_t mask = (1U << 26) - 1;
    return (uint64_t)at.level << 52 | (uint64_t)((uint32_t)at.z & mask) << 26 | ((uint32_t)at.x & mask);
}

static inline int32_t wg_tile_chunks_across(wg_tile_coord at)
{
    return 1 << at.level;
}

/* The chunk at its low corner. */
static inline wg_chunk_coord wg_tile_first_chunk(wg_tile_coord at)
{
    return (wg_chunk_coord){at.x * wg_tile_chunks_across(at), at.z * wg_tile_chunks_across(at)};
}

static inline wg_tile_coord wg_tile_over(wg_chunk_coord chunk, int32_t level)
{
    return (wg_tile_coord){level, wg_floor_div(chunk.x, 1 << level), wg_floor_div(chunk.z, 1 << level)};
}

/* Refuses what is beyond those bounds. */
static inline wg_tile_coord wg_read_tile_coord(wg_value level, wg_value x, wg_value z)
{
    wg_tile_coord at = {.level = (int32_t)wg_read_int(level, 0, WG_MAX_TILE_LEVEL)};
    at.x = (int32_t)wg_read_int(x, -WG_MAX_TILE_COORD, WG_MAX_TILE_COORD);
    at.z = (int32_t)wg_read_int(z, -WG_MAX_TILE_COORD, WG_MAX_TILE_COORD);
    return at;
}

#endif
