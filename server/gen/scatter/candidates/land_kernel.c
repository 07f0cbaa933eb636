/* Turns the slots that have won their rolls into candidates on the chunk's own terrain. Which of them fail
 * cannot be foreseen, so it takes several at once, and chooses among them with no branch. */
#include "server/gen/scatter/base/slot_lanes.h"
#include "server/gen/scatter/candidates/sweep.h"

#include <float.h>

typedef uint8_t byte_lanes __attribute__((vector_size(sizeof(wl_int))));

/* Some slots that have won their rolls, on the way to becoming candidates. */
typedef struct landing {
    wh_vec3 point, normal;
    wh u, v;       /* within its quad */
    wh sample;     /* at the low corner of that; 0 unless it is on the patch */
    wh_mask is_on; /* the chunk's patch */
    wh rank;
    wl_int cell_x, cell_z;
    size_t first;  /* its index in the sweep */
    unsigned kept; /* a bit for each lane that is still in the running */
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
    wl_word ids = WG_LOOK_UP(wl_word, (const four_bytes *)(const void *)ground->biome_ids, nearest, );
    wl_word weights = WG_LOOK_UP(wl_word, (const four_bytes *)(const void *)ground->biome_weights, nearest, );
    byte_lanes wanted = {0};
    for (size_t i = 0; i < biomes->count; i++)
        wanted |= (byte_lanes)((byte_lanes)ids == biomes->ids[i]);
    /* The weights come to 255 at most, so one multiplication adds them up in the highest byte. */
    wl_word sums = (weights & (wl_word)wanted) * 0x01010101U >> 24;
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
    wh_vec3 normal = {wh_all(0), wh_all(1), wh_all(0)};
    if (s->needs_normal)
        normal = wh_vec3_unit((wh_vec3){0 - rise_x, wh_all(patch->sample_size), 0 - rise_z});
    /* Field by field: GCC copies a struct in halves of vectors. */
    l->normal.x = normal.x;
    l->normal.y = normal.y;
    l->normal.z = normal.z;
}

static inline wh_mask within(wg_range range, wh v)
{
    return (wh_mask)(v >= range.min) & (wh_mask)(v <= range.max);
}

/* Each is written, and the next goes over it unless it is kept. `strays` gains a bit for any that is the
 * chunk's own, but off its patch. */
static inline wg_candidate *add_candidates(const wg_scatter *s, const wg_sweep *sweep, uint32_t side,
                                           const landing *l, unsigned *strays, wg_candidate *next)
{
    wl_word columns = (wl_word)(l->cell_x - s->chunk.first.x);
    wl_word rows = (wl_word)(l->cell_z - s->chunk.first.z);
    wl_int is_own = (columns < side) & (rows < side);
    wl_word keys = sweep->key + ((rows * side + columns) & (wl_word)is_own);
    unsigned own = wh_bits((wh_mask)(wh_from_ints(is_own) < 0)), tried = own & wh_bits(l->is_on),
             kept = l->kept;
    *strays |= kept & (own ^ tried);
    const uint64_t *slots = sweep->slots + l->first;
    const wg_cell_coord *cells = sweep->cells + l->first;
    /* Most rules have no ring around the chunk, and then the second loop is never needed. */
    const bool is_plain = tried == wh_first_bits(WG_SLOT_LANES);
    wg_candidate *each[WG_SLOT_LANES];
#pragma GCC unroll 4
    for (size_t i = 0; i < WG_SLOT_LANES; i++) {
        wg_candidate *c = each[i] = next;
        c->slot = slots[i];
        c->rank = l->rank[i];
        c->point = (wg_vec3){l->point.x[i], l->point.y[i], l->point.z[i]};
        c->normal = (wg_vec3){l->normal.x[i], l->normal.y[i], l->normal.z[i]};
        c->cell = cells[i];
        c->key = keys[i];
        c->target = sweep->target;
        c->fate = WG_PASSED;
        c->own = true;
        c->on_bank = false;
        next += kept >> i & 1;
    }
    for (size_t i = 0; !is_plain && i < WG_SLOT_LANES; i++) {
        each[i]->fate = tried >> i & 1 ? WG_PASSED : WG_UNTRIED;
        each[i]->own = own >> i & 1;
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

static inline void place_in_cells(const wg_scatter *s, const wg_sweep *sweep, size_t first, landing *l)
{
    wl cells = wl_load(sweep->cells + first),
       draws = wl_hash_number(wl_load(sweep->slots + first), WG_DRAW_JITTER);
    l->first = first;
    l->cell_x = __builtin_convertvector(cells, wl_int);
    l->cell_z = __builtin_convertvector(cells >> 32, wl_int);
    l->point.x = jittered(s, l->cell_x, draws & UINT32_MAX);
    l->point.z = jittered(s, l->cell_z, draws >> 32);
}

/* wg_filter_roll. */
static inline void filter_rolls(const wg_scatter *s, const wg_sweep *sweep, const wg_ground *ground,
                                const biome_list *biomes, landing *l)
{
    wh roll = wl_hash_unit(wl_load(sweep->slots + l->first));
    wh share = s->whole_chunk_in_biomes ? wh_all(255) : biomes_share(biomes, ground, l);
    if (s->rule->cluster)
        share *= cluster_share(s, l);
    double chance = s->rule->chance;
    l->kept = wh_first_bits(sweep->count - l->first) &
              wh_bits((wh_mask)(roll < chance) & (wh_mask)(roll * 255 < chance * share));
    l->rank = roll * 255 / wh_max(share, wh_all(DBL_MIN));
}

/* From a slot to its candidate is a chain of some 200 cycles, too long for the processor to overlap with the
 * next. So it is cut into short passes, each over a block. */
bool WG_KERNEL(land)(wg_scatter *scatter, wg_sweep *shared)
{
    enum { BLOCK = 40 };
    for (size_t i = shared->count; i % WG_SLOT_LANES != 0; i++) {
        shared->slots[i] = shared->slots[0];
        shared->cells[i] = shared->cells[0];
    }
    /* Copies that the candidates cannot alias. */
    const wg_scatter copy = *scatter, *s = &copy;
    const wg_sweep sweep = *shared;
    const wg_patch patch = s->around->patch;
    const uint32_t side = (uint32_t)s->world->cells_per_side;
    wg_candidate *next = s->candidates.items + s->candidates.count;
    biome_list biomes;
    list_biomes(s, &biomes);
    unsigned strays = 0;
    for (size_t at = 0; at < sweep.count;) {
        landing block[BLOCK], *running[BLOCK];
        size_t count = 0, left = 0;
        for (; count < BLOCK && at < sweep.count; count++, at += WG_SLOT_LANES)
            place_in_cells(s, &sweep, at, &block[count]);
        for (size_t i = 0; i < count; i++)
            find_on_patch(&patch, &block[i]);
        for (size_t i = 0; i < count; i++) {
            filter_rolls(s, &sweep, &patch.ground, &biomes, &block[i]);
            running[left] = &block[i];
            left += block[i].kept != 0;
        }
        for (size_t i = 0; i < left; i++) {
            rest_on_ground(s, &patch, running[i]);
            running[i]->kept &= wh_bits(suits_ground(s->rule, running[i]));
        }
        for (size_t i = 0; i < left; i++)
            next = add_candidates(s, &sweep, side, running[i], &strays, next);
    }
    scatter->candidates.count = (size_t)(next - s->candidates.items);
    return strays == 0;
}
