#include "proto/space/coords.h"

#include "proto/space/geometry.h"

static const wg_span empty_span = {0, -1};

wg_chunk_coord wg_chunk_at(double x, double z, double chunk_size)
{
    return (wg_chunk_coord){wg_floor(x / chunk_size), wg_floor(z / chunk_size)};
}

bool wg_chunk_in_world(wg_chunk_coord at, double chunk_size)
{
    int32_t least = wg_floor(-WG_WORLD_EXTENT / chunk_size), most = wg_floor(WG_WORLD_EXTENT / chunk_size);
    return at.x >= least && at.x <= most && at.z >= least && at.z <= most;
}

wg_status wg_check_in_world(const char *what, double x, double z, wg_error *error)
{
    if (fabs(x) <= WG_WORLD_EXTENT && fabs(z) <= WG_WORLD_EXTENT)
        return error->status;
    return wg_fail(error, WG_INVALID, "%s (x %.12g, z %.12g) is beyond the world's edge at %.0f m", what, x,
                   z, WG_WORLD_EXTENT);
}

static double gap(int32_t chunk, double chunk_size, double point)
{
    double low = chunk * chunk_size;
    return wg_max(wg_max(low - point, point - (low + chunk_size)), 0);
}

double wg_chunk_distance2(wg_chunk_coord at, double chunk_size, double x, double z)
{
    double dx = gap(at.x, chunk_size, x);
    double dz = gap(at.z, chunk_size, z);
    return dx * dx + dz * dz;
}

/* The chunks of the world that an interval touches, if only with an end. Every view works this out for each
 * row of several discs, so it has no loop and no branch that is hard to foresee. */
static inline wg_span span_around(double center, double reach, double chunk_size)
{
    double low = wg_min(center - reach, WG_WORLD_EXTENT + 2 * chunk_size);
    double high = wg_clamp(center + reach, -WG_WORLD_EXTENT - chunk_size, WG_WORLD_EXTENT);
    return (wg_span){low > -WG_WORLD_EXTENT ? -wg_floor(-low / chunk_size) - 1
                                            : wg_floor(-WG_WORLD_EXTENT / chunk_size),
                     wg_floor(high / chunk_size)};
}

/* The values of cz that may hold chunks. */
static wg_span disc_rows(const wg_disc *disc)
{
    return disc->radius < 0 ? empty_span : span_around(disc->z, disc->radius, disc->chunk_size);
}

/* The values of cx in one such row. */
static wg_span disc_row(const wg_disc *disc, int32_t cz)
{
    double dz = gap(cz, disc->chunk_size, disc->z);
    if (dz > disc->radius)
        return empty_span;
    wg_span row = span_around(disc->x, sqrt(disc->radius * disc->radius - dz * dz), disc->chunk_size);
    return row.first <= row.last ? row : empty_span;
}

static bool span_holds(wg_span span, int32_t value)
{
    return value >= span.first && value <= span.last;
}

static bool span_covers(wg_span span, wg_span part)
{
    return part.first > part.last || (part.first >= span.first && part.last <= span.last);
}

/* By the same arithmetic as a walk, so that the two agree even where rounding decides. */
bool wg_disc_holds(const wg_disc *disc, wg_chunk_coord at)
{
    return span_holds(disc_rows(disc), at.z) && span_holds(disc_row(disc, at.z), at.x);
}

uint64_t wg_disc_count(const wg_disc *disc)
{
    uint64_t count = 0;
    wg_span rows = disc_rows(disc);
    for (int32_t cz = rows.first; cz <= rows.last; cz++) {
        wg_span row = disc_row(disc, cz);
        count += (uint64_t)(row.last - row.first + 1);
    }
    return count;
}

wg_disc_walk wg_disc_walk_start(const wg_disc *disc, const wg_disc *except)
{
    wg_disc_walk walk = {.disc = *disc, .rows = disc_rows(disc), .row = empty_span, .skipped = empty_span};
    walk.except = except ? *except : (wg_disc){.radius = -1, .chunk_size = disc->chunk_size};
    walk.except_rows = disc_rows(&walk.except);
    walk.covers = span_covers(walk.rows, walk.except_rows);
    return walk;
}

static wg_span span_overlap(wg_span a, wg_span b)
{
    wg_span both = {a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last};
    return both.first <= both.last ? both : empty_span;
}

uint64_t wg_disc_count_shared(const wg_disc *a, const wg_disc *b)
{
    uint64_t count = 0;
    wg_span rows = span_overlap(disc_rows(a), disc_rows(b));
    for (int32_t cz = rows.first; cz <= rows.last; cz++) {
        wg_span row = span_overlap(disc_row(a, cz), disc_row(b, cz));
        count += (uint64_t)(row.last - row.first + 1);
    }
    return count;
}

void wg_disc_walk_clip(wg_disc_walk *walk, const wg_disc *clip, const wg_disc *except_clip)
{
    walk->clipped = true;
    walk->clip = *clip;
    walk->except_clip = *except_clip;
    walk->rows = span_overlap(walk->rows, disc_rows(clip));
    walk->except_rows = span_overlap(walk->except_rows, disc_rows(except_clip));
    walk->covers = span_covers(walk->rows, walk->except_rows);
}

bool wg_disc_walk_next(wg_disc_walk *walk)
{
    for (;;) {
        if (span_holds(walk->skipped, walk->row.first))
            walk->row.first = walk->skipped.last + 1;
        if (walk->row.first <= walk->row.last) {
            walk->at.x = walk->row.first++;
            return true;
        }
        if (walk->rows.first > walk->rows.last)
            return false;
        walk->at.z = walk->rows.first++;
        walk->row = disc_row(&walk->disc, walk->at.z);
        walk->skipped =
            span_holds(walk->except_rows, walk->at.z) ? disc_row(&walk->except, walk->at.z) : empty_span;
        if (walk->clipped) {
            walk->row = span_overlap(walk->row, disc_row(&walk->clip, walk->at.z));
            walk->skipped = span_overlap(walk->skipped, disc_row(&walk->except_clip, walk->at.z));
        }
        walk->covers &= span_covers(walk->row, walk->skipped);
    }
}
