/* A block of the world's samples, counted from its origin. */
#ifndef WG_SAMPLE_BLOCK_H
#define WG_SAMPLE_BLOCK_H

#include "server/gen/terrain/land.h"

/* Both ends are included. It is empty where a last is below its first. */
typedef struct wg_sample_block {
    int32_t first_x, first_z, last_x, last_z;
} wg_sample_block;

static inline size_t wg_block_columns(const wg_sample_block *block)
{
    return block->last_x < block->first_x ? 0 : (size_t)(block->last_x - block->first_x) + 1;
}

static inline size_t wg_block_rows(const wg_sample_block *block)
{
    return block->last_z < block->first_z ? 0 : (size_t)(block->last_z - block->first_z) + 1;
}

static inline wg_sample_block wg_block_overlap(wg_sample_block a, wg_sample_block b)
{
    return (wg_sample_block){
        a.first_x > b.first_x ? a.first_x : b.first_x, a.first_z > b.first_z ? a.first_z : b.first_z,
        a.last_x < b.last_x ? a.last_x : b.last_x, a.last_z < b.last_z ? a.last_z : b.last_z};
}

static inline void wg_block_widen(wg_sample_block *block, wg_sample_block more)
{
    block->first_x = more.first_x < block->first_x ? more.first_x : block->first_x;
    block->first_z = more.first_z < block->first_z ? more.first_z : block->first_z;
    block->last_x = more.last_x > block->last_x ? more.last_x : block->last_x;
    block->last_z = more.last_z > block->last_z ? more.last_z : block->last_z;
}

/* The columns and rows from `first` to `last` of a chunk that is `side` quads wide. */
static inline wg_sample_block wg_block_of_chunk(wg_chunk_coord at, int32_t side, int32_t first, int32_t last)
{
    return (wg_sample_block){at.x * side + first, at.z * side + first, at.x * side + last,
                             at.z * side + last};
}

/* Its coordinates go to `arena`. */
static inline wg_grid wg_block_grid(const wg_world *world, const wg_sample_block *block, wg_arena *arena)
{
    size_t columns = wg_block_columns(block), rows = wg_block_rows(block);
    return (wg_grid){wg_grid_positions(arena, 0, block->first_x, world->sample_size, columns),
                     wg_grid_positions(arena, 0, block->first_z, world->sample_size, rows), columns, rows};
}

/* The ground that moves with these samples: all the quads of which they are corners. */
static inline wg_rect wg_block_ground(const wg_world *world, const wg_sample_block *block)
{
    double size = world->sample_size;
    return (wg_rect){(block->first_x - 1) * size, (block->first_z - 1) * size, (block->last_x + 1) * size,
                     (block->last_z + 1) * size};
}

#endif
