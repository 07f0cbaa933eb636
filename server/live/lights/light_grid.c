#include "server/live/lights/light_grid.h"

#include <assert.h>
#include <stdlib.h>

enum { SIDE = 8 };

/* A block lasts while it has a chunk or a seat. */
typedef struct block {
    wg_chunk_coord corner; /* its lowest chunk */
    uint64_t chunks;       /* a bit for each, row by row */
    uint64_t with_near;    /* those whose near batches are held too */
    wg_link seats;
} block;

struct wg_grid_seat {
    wg_link in_block;
    block *block;
    wg_grid_watch *watch;
};

static int32_t within_block(int32_t coordinate)
{
    return (int32_t)((uint32_t)coordinate % SIDE);
}

static wg_chunk_coord corner_of(wg_chunk_coord at)
{
    return (wg_chunk_coord){at.x - within_block(at.x), at.z - within_block(at.z)};
}

static uint64_t bit_of(wg_chunk_coord at)
{
    return (uint64_t)1 << (within_block(at.z) * SIDE + within_block(at.x));
}

static block *find_block(const wg_light_grid *grid, wg_chunk_coord at)
{
    return wg_table_get(&grid->blocks, wg_chunk_key(corner_of(at)));
}

/* NULL if memory runs out. */
static block *need_block(wg_light_grid *grid, wg_chunk_coord at)
{
    block *found = find_block(grid, at);
    if (found)
        return found;
    block *made = malloc(sizeof *made);
    if (!made || !wg_table_put(&grid->blocks, wg_chunk_key(corner_of(at)), made)) {
        free(made);
        return NULL;
    }
    *made = (block){.corner = corner_of(at)};
    wg_list_init(&made->seats);
    return made;
}

static void free_if_unused(wg_light_grid *grid, block *one)
{
    if (one->chunks || !wg_list_empty(&one->seats))
        return;
    wg_table_remove(&grid->blocks, wg_chunk_key(one->corner));
    free(one);
}

void wg_light_grid_free(wg_light_grid *grid)
{
    size_t cursor = 0;
    for (block *one; (one = wg_table_next(&grid->blocks, &cursor));) {
        assert(wg_list_empty(&one->seats));
        free(one);
    }
    wg_table_free(&grid->blocks);
}

bool wg_light_grid_add(wg_light_grid *grid, wg_chunk_coord at, bool with_near)
{
    block *one = need_block(grid, at);
    if (!one)
        return false;
    one->chunks |= bit_of(at);
    one->with_near = with_near ? one->with_near | bit_of(at) : one->with_near & ~bit_of(at);
    return true;
}

void wg_light_grid_remove(wg_light_grid *grid, wg_chunk_coord at)
{
    block *one = find_block(grid, at);
    if (!one)
        return;
    one->chunks &= ~bit_of(at);
    free_if_unused(grid, one);
}

bool wg_light_grid_has(const wg_light_grid *grid, wg_chunk_coord at)
{
    const block *one = find_block(grid, at);
    return one && (one->chunks & bit_of(at));
}

bool wg_light_grid_has_near(const wg_light_grid *grid, wg_chunk_coord at)
{
    const block *one = find_block(grid, at);
    return one && (one->chunks & one->with_near & bit_of(at));
}

void wg_light_grid_leave(wg_light_grid *grid, wg_grid_watch *watch)
{
    for (size_t i = 0; i < watch->seat_count; i++) {
        wg_link_remove(&watch->seats[i].in_block);
        free_if_unused(grid, watch->seats[i].block);
    }
    free(watch->seats);
    watch->seats = NULL;
    watch->seat_count = 0;
}

static bool take_seats(wg_light_grid *grid, wg_grid_watch *watch)
{
    wg_chunk_coord first = corner_of(watch->first);
    size_t columns = (size_t)(watch->last.x - first.x) / SIDE + 1;
    size_t rows = (size_t)(watch->last.z - first.z) / SIDE + 1;
    watch->seats = calloc(columns * rows, sizeof *watch->seats);
    for (size_t i = 0; watch->seats && i < columns * rows; i++) {
        wg_chunk_coord at = {first.x + (int32_t)(i % columns) * SIDE,
                             first.z + (int32_t)(i / columns) * SIDE};
        block *one = need_block(grid, at);
        if (!one)
            break;
        watch->seats[watch->seat_count++] = (wg_grid_seat){.block = one, .watch = watch};
        wg_list_push(&one->seats, &watch->seats[i].in_block);
    }
    return watch->seat_count == columns * rows;
}

bool wg_light_grid_watch(wg_light_grid *grid, wg_grid_watch *watch, const wg_disc *disc)
{
    /* A disc also holds a chunk that it only touches. */
    double reach = disc->radius + 0.01;
    wg_chunk_coord first = wg_chunk_at(disc->x - reach, disc->z - reach, disc->chunk_size);
    wg_chunk_coord last = wg_chunk_at(disc->x + reach, disc->z + reach, disc->chunk_size);
    bool seated = watch->seat_count > 0 && disc->radius >= 0 &&
                  wg_chunk_same(corner_of(first), corner_of(watch->first)) &&
                  wg_chunk_same(corner_of(last), corner_of(watch->last));
    watch->disc = *disc;
    watch->first = first;
    watch->last = last;
    if (seated)
        return true;
    wg_light_grid_leave(grid, watch);
    if (disc->radius < 0 || take_seats(grid, watch))
        return true;
    wg_light_grid_leave(grid, watch);
    return false;
}

static bool watches(const wg_grid_watch *watch, wg_chunk_coord at)
{
    return at.x >= watch->first.x && at.x <= watch->last.x && at.z >= watch->first.z &&
           at.z <= watch->last.z && wg_disc_holds(&watch->disc, at);
}

void wg_light_grid_each_chunk(wg_grid_watch *watch, wg_grid_visitor *visit, void *context)
{
    for (size_t i = 0; i < watch->seat_count; i++) {
        const block *one = watch->seats[i].block;
        for (uint64_t left = one->chunks; left; left &= left - 1) {
            int bit = __builtin_ctzll(left);
            wg_chunk_coord at = {one->corner.x + bit % SIDE, one->corner.z + bit / SIDE};
            if (watches(watch, at))
                visit(context, watch, at);
        }
    }
}

void wg_light_grid_each_watch(const wg_light_grid *grid, wg_chunk_coord at, wg_grid_visitor *visit,
                              void *context)
{
    block *one = find_block(grid, at);
    if (!one)
        return;
    WG_LIST_EACH (link, &one->seats) {
        wg_grid_watch *watch = WG_OWNER(link, wg_grid_seat, in_block)->watch;
        if (watches(watch, at))
            visit(context, watch, at);
    }
}
