/* Every rule rolls in every cell, and most of what wins lands on the chunk's own terrain. Neither outcome can
 * be foreseen, so these kernels take several slots at once, and choose among them with no branch. */
#include "server/gen/scatter/base/slot_lanes.h"
#include "server/gen/scatter/candidates/sweep.h"

#include <float.h>

/* ---- Rolling ---- */

/* Cells are wg_cell_coord: x is the lower half of a lane. */
typedef int32_t cell_lanes __attribute__((vector_size(sizeof(wl))));

/* Returns how many of those in `lanes` have won. */
static inline size_t roll_lanes(const wg_sweep *sweep, size_t at, uint64_t row, wl cells, unsigned lanes,
                                bool rare)
{
    wl slots = ((cells & UINT32_MAX) ^ row) * 0xbf58476d1ce4e5b9U;
    slots = (slots ^ slots >> 32) * 0x94d049bb133111ebU;
    unsigned won = wh_bits((wh_mask)(slots > sweep->highest)) ^ wh_first_bits(WG_SLOT_LANES);
    if (rare && __builtin_expect(won == 0, true))
        return 0;
    wl_store_chosen(sweep->slots + at, slots, won);
    wl_store_chosen(sweep->cells + at, cells, won);
    return wh_bit_count(won & lanes);
}

/* It branches only if a win is `rare`, which is a constant wherever this is inlined. */
static inline __attribute__((always_inline)) size_t roll_rows(wg_sweep sweep, wg_cells cells, bool rare)
{
    size_t columns = (size_t)((cells.last.x - cells.first.x) / sweep.every) + 1, count = sweep.count;
    size_t whole = (columns - 1) / WG_SLOT_LANES;
    unsigned last = wh_first_bits(columns - whole * WG_SLOT_LANES);
    wl first, step = (uint64_t)(WG_SLOT_LANES * sweep.every) + (wl){0};
    for (int32_t i = 0; i < WG_SLOT_LANES; i++)
        first[i] = wg_pair(cells.first.x + i * sweep.every, 0);
    for (int32_t z = cells.first.z; z <= cells.last.z; z += sweep.every) {
        uint64_t row = wg_hash_number(sweep.seed, (uint32_t)z);
        wl at = first | wg_pair(0, z);
        for (size_t i = 0; i < whole; i++, at = (wl)((cell_lanes)at + (cell_lanes)step))
            count += roll_lanes(&sweep, count, row, at, wh_first_bits(WG_SLOT_LANES), rare);
        count += roll_lanes(&sweep, count, row, at, last, rare);
    }
    return count;
}

void WG_KERNEL(roll)(wg_sweep *sweep, const wg_cells *cells)
{
    sweep->count = sweep->highest < UINT64_MAX / 16 / WG_SLOT_LANES ? roll_rows(*sweep, *cells, true)
                                                                    : roll_rows(*sweep, *cells, false);
}

/* ---- Landing ---- */

typedef uint8_t byte_lanes __attribute__((vector_size(sizeof(wl_int))));
typedef uint32_t word_lanes __attribute__((vector_size(sizeof(wl_int))));

/* Some slots that have won their rolls, on the way to becoming candidates. */
typedef struct landing {
    wl slots;
    const wg_cell_coord *cells;
    wl_int cell_x, cell_z;
    wh roll;
    wh_vec3 point, normal;
    wh u, v;       /* within its quad */
    wh sample;     /* at the low corner of that; 0 unless it is on the patch */
    wh_mask is_on; /* the chunk's patch */
    wh share;      /* of the rule's chance that is left, from 0 to 255 */
} landing;

/* wg_jittered. */
static inline wh jittered(const wg_scatter *s, wl_int cells, wl draws)
{
    wh place = (wh_from_ints(cells) + 0.5 + (wl_times(draws, 0x1p-32) - 0.5) * s->rule->jitter) *
               s->world->cell_size;
    return wh_nearest((place - 0.4999 / WG_POSITION_STEPS) * (double)WG_POSITION_STEPS) *
           (1.0 / WG_POSITION_STEPS);
}

/* wg_patch_find. */
static inline void find_on_patch(const wg_patch *patch, landing *l)
{
    wh u = l->point.x * patch->per_metre, v = l->point.z * patch->per_metre;
    wh column = wh_floor(u), row = wh_floor(v);
    l->u = u - column;
    l->v = v - row;
    column -= (double)patch->first_x;
    row -= (double)patch->first_z;
    double columns = (int32_t)patch->ground.columns, rows = (int32_t)patch->ground.rows;
    l->is_on =
        (wh_mask)(wh_min(column, row) >= 0) & (wh_mask)(column < columns - 1) & (wh_mask)(row < rows - 1);
    l->sample = wh_where(l->is_on, row * columns + column);
}

/* The ids of the rule's biomes that the chunk has. */
typedef struct biome_list {
    uint8_t ids[WG_NO_BIOME];
    size_t count;
} biome_list;

static void list_biomes(const wg_scatter *s, biome_list *list)
{
    list->count = 0;
    for (size_t i = 0; !s->whole_chunk_in_biomes && i < WG_COUNT(s->rule->biomes.bits); i++)
        for (uint64_t bits = s->rule->biomes.bits[i] & s->chunk_biomes->bits[i]; bits != 0; bits &= bits - 1)
            list->ids[list->count++] = (uint8_t)(i * 64 + (size_t)__builtin_ctzll(bits));
}

/* The four ids or weights of a sample. */
typedef uint32_t __attribute__((may_alias)) four_bytes;

/* wg_ground_share at wg_spot_nearest; or all, off the patch. */
static inline wh biomes_share(const biome_list *biomes, const wg_ground *ground, const landing *l)
{
    wh further = wh_where((wh_mask)(l->u >= 0.5), wh_all(1)) +
                 wh_where((wh_mask)(l->v >= 0.5), wh_all((int32_t)ground->columns));
    wl_int nearest = __builtin_convertvector(l->sample + further, wl_int);
    word_lanes ids = WG_LOOK_UP(word_lanes, (const four_bytes *)(const void *)ground->biome_ids, nearest, );
    word_lanes weights =
        WG_LOOK_UP(word_lanes, (const four_bytes *)(const void *)ground->biome_weights, nearest, );
    byte_lanes wanted = {0};
    for (size_t i = 0; i < biomes->count; i++)
        wanted |= (byte_lanes)((byte_lanes)ids == biomes->ids[i]);
    /* The weights come to 255 at most, so one multiplication adds them up in the highest byte. */
    word_lanes sums = (weights & (word_lanes)wanted) * 0x01010101U >> 24;
    return wh_pick(l->is_on, wh_from_ints((wl_int)sums), wh_all(255));
}

/* wg_cluster_share. */
static inline wh cluster_share(const wg_scatter *s, const landing *l)
{
    int32_t columns = s->region.last.x - s->region.first.x + 1;
    wl_int at = (l->cell_z - s->region.first.z) * columns + (l->cell_x - s->region.first.x);
    wh noise = wh_from_floats(WG_LOOK_UP(wl_float, s->cluster_noise, at, ));
    wh share = (s->rule->cluster->cover * (1 + WG_CLUSTER_FRINGE) - noise) / WG_CLUSTER_FRINGE;
    return wh_min(wh_max(share, wh_all(0)), wh_all(1));
}

static inline wh heights_at(const float *heights, wl_int samples)
{
    return wh_from_floats(WG_LOOK_UP(wl_float, heights, samples, ));
}

/* wg_spot_slant, and wg_slant_normal if the rule needs that. */
static inline void rest_on_ground(const wg_scatter *s, const wg_patch *patch, landing *l)
{
    const float *heights = patch->ground.heights, *beyond = heights + patch->ground.columns;
    wl_int samples = __builtin_convertvector(l->sample, wl_int);
    wh_mask by_x = (wh_mask)(l->u >= l->v);
    wh near = heights_at(heights, samples), far = heights_at(beyond + 1, samples);
    wh third = wh_pick(by_x, heights_at(heights + 1, samples), heights_at(beyond, samples));
    wh rise_x = wh_pick(by_x, third - near, far - third), rise_z = wh_pick(by_x, far - third, third - near);
    l->point.y = near + rise_x * l->u + rise_z * l->v;
    l->normal = s->needs_normal ? wh_vec3_unit((wh_vec3){0 - rise_x, wh_all(patch->sample_size), 0 - rise_z})
                                : (wh_vec3){wh_all(0), wh_all(1), wh_all(0)};
}

static inline wh_mask within(wg_range range, wh v)
{
    return (wh_mask)(v >= range.min) & (wh_mask)(v <= range.max);
}

/* Each is written, and the next goes over it unless it is `kept`. `strays` gains a bit for any that is the
 * chunk's own, but off its patch. */
static inline wg_candidate *add_candidates(const wg_scatter *s, const wg_sweep *sweep, const landing *l,
                                           unsigned kept, unsigned *strays, wg_candidate *next)
{
    uint32_t side = (uint32_t)s->world->cells_per_side;
    word_lanes columns = (word_lanes)(l->cell_x - s->chunk.first.x);
    word_lanes rows = (word_lanes)(l->cell_z - s->chunk.first.z);
    wl_int is_own = (columns < side) & (rows < side);
    word_lanes keys = sweep->key + ((rows * side + columns) & (word_lanes)is_own);
    unsigned own = wh_bits((wh_mask)(wh_from_ints(is_own) < 0)), tried = own & wh_bits(l->is_on);
    *strays |= kept & (own ^ tried);
    wh ranks = l->roll * 255 / wh_max(l->share, wh_all(DBL_MIN));
#pragma GCC unroll 4
    for (size_t i = 0; i < WG_SLOT_LANES; i++) {
        next->slot = l->slots[i];
        next->rank = ranks[i];
        next->point = (wg_vec3){l->point.x[i], l->point.y[i], l->point.z[i]};
        next->normal = (wg_vec3){l->normal.x[i], l->normal.y[i], l->normal.z[i]};
        next->cell = l->cells[i];
        next->key = keys[i];
        next->target = sweep->target;
        next->fate = tried >> i & 1 ? WG_PASSED : WG_UNTRIED;
        next->own = own >> i & 1;
        next->on_bank = false;
        next += kept >> i & 1;
    }
    return next;
}

/* What floats is lifted later, and only then has its altitude. */
static inline wh_mask suits_ground(const wg_rule *rule, const landing *l)
{
    if (rule->water == WG_AFLOAT)
        return ~(wh_mask){0};
    return ~l->is_on | (within(rule->altitude, l->point.y) & (wh_mask)(l->point.y >= rule->lowest_ground) &
                        within(rule->slope, l->normal.y));
}

bool WG_KERNEL(land)(wg_scatter *scatter, wg_sweep *sweep)
{
    for (size_t i = sweep->count; i % WG_SLOT_LANES != 0; i++) {
        sweep->slots[i] = sweep->slots[0];
        sweep->cells[i] = sweep->cells[0];
    }
    /* Copies that the candidates cannot alias. */
    const wg_scatter copy = *scatter, *s = &copy;
    const wg_patch patch = s->around->patch;
    wg_candidate *next = s->candidates.items + s->candidates.count;
    biome_list biomes;
    list_biomes(s, &biomes);
    unsigned strays = 0;
    for (size_t at = 0; at < sweep->count; at += WG_SLOT_LANES) {
        wl slots = wl_load(sweep->slots + at), cells = wl_load(sweep->cells + at);
        wl draws = wl_hash_number(slots, WG_DRAW_JITTER);
        landing l = {slots,
                     sweep->cells + at,
                     __builtin_convertvector(cells, wl_int),
                     __builtin_convertvector(cells >> 32, wl_int),
                     wl_hash_unit(slots),
                     .share = wh_all(255)};
        l.point.x = jittered(s, l.cell_x, draws & UINT32_MAX);
        l.point.z = jittered(s, l.cell_z, draws >> 32);
        find_on_patch(&patch, &l);
        if (!s->whole_chunk_in_biomes)
            l.share = biomes_share(&biomes, &patch.ground, &l);
        if (s->rule->cluster)
            l.share *= cluster_share(s, &l);
        /* wg_filter_share. */
        unsigned kept =
            wh_first_bits(sweep->count - at) & wh_bits((wh_mask)(l.roll < s->rule->chance) &
                                                       (wh_mask)(l.roll * 255 < s->rule->chance * l.share));
        if (kept == 0)
            continue;
        rest_on_ground(s, &patch, &l);
        kept &= wh_bits(suits_ground(s->rule, &l));
        next = add_candidates(s, sweep, &l, kept, &strays, next);
    }
    scatter->candidates.count = (size_t)(next - s->candidates.items);
    return strays == 0;
}
