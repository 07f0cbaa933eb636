/* A ray meets a box about as often as the box's surface is large. So branches part their twigs where the
 * surfaces of the two parts, each times its number of twigs, add up to the least. */
#include "server/mesh/bvh_stages.h"

enum { SLICES = 8 };

typedef struct group {
    wg_bvh_twig *twigs;
    size_t count;
    wg_bvh_box box;
} group;

static group group_of(wg_bvh_twig *twigs, size_t count)
{
    group g = {twigs, count, wg_bvh_no_box()};
    for (size_t i = 0; i < count; i++)
        g.box = wg_bvh_joined(g.box, twigs[i].box);
    return g;
}

static float surface_of(wg_bvh_box box)
{
    wf size = box.high - box.low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

/* Equal slices, on each axis, of the space that some twigs' middles take. */
typedef struct slicing {
    wf low, scale;
} slicing;

static wf middle_of(const wg_bvh_twig *twig)
{
    return twig->box.low + twig->box.high; /* twice over */
}

static slicing slicing_of(const group *g)
{
    wg_bvh_box middles = wg_bvh_no_box();
    for (size_t i = 0; i < g->count; i++)
        middles = wg_bvh_box_with(middles, middle_of(&g->twigs[i]));
    return (slicing){middles.low, (SLICES - 0.01F) / (middles.high - middles.low + 1e-30F)};
}

static wi slices_of(slicing s, const wg_bvh_twig *twig)
{
    return wi_from((middle_of(twig) - s.low) * s.scale);
}

typedef struct tally {
    wg_bvh_box box;
    size_t count;
} tally;

static tally sum_of(tally a, tally b)
{
    return (tally){wg_bvh_joined(a.box, b.box), a.count + b.count};
}

static float cost_of(tally t)
{
    return t.count > 0 ? surface_of(t.box) * (float)t.count : INFINITY;
}

/* Moves the twigs of one part to the front, and returns how many they are. */
static size_t part_by_surface(const group *g)
{
    slicing s = slicing_of(g);
    tally slices[3][SLICES];
    for (size_t axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < SLICES; i++)
            slices[axis][i] = (tally){wg_bvh_no_box(), 0};
    for (const wg_bvh_twig *twig = g->twigs; twig < g->twigs + g->count; twig++) {
        wi at = slices_of(s, twig);
        for (size_t axis = 0; axis < 3; axis++)
            slices[axis][at[axis]] = sum_of(slices[axis][at[axis]], (tally){twig->box, 1});
    }

    float least = INFINITY;
    int best_axis = 0, best_cut = 0;
    for (int axis = 0; axis < 3; axis++) {
        float costs_before[SLICES];
        tally before = {wg_bvh_no_box(), 0}, after = before;
        for (int cut = 1; cut < SLICES; cut++) {
            before = sum_of(before, slices[axis][cut - 1]);
            costs_before[cut] = cost_of(before);
        }
        for (int cut = SLICES - 1; cut > 0; cut--) {
            after = sum_of(after, slices[axis][cut]);
            if (costs_before[cut] + cost_of(after) < least) {
                least = costs_before[cut] + cost_of(after);
                best_axis = axis;
                best_cut = cut;
            }
        }
    }

    size_t front = 0;
    for (size_t i = 0; i < g->count; i++) {
        wg_bvh_twig twig = g->twigs[i];
        g->twigs[i] = g->twigs[front];
        g->twigs[front] = twig;
        front += slices_of(s, &twig)[best_axis] < best_cut;
    }
    return front > 0 ? front : g->count / 2; /* all have one middle */
}

/* Parts the group with the largest surface until there is one for each lane. */
static void divide(group whole, int depth, group parts[WG_BVH_WIDTH])
{
    parts[0] = whole;
    for (size_t count = 1; count < WG_BVH_WIDTH; count++) {
        group *largest = parts;
        for (group *part = parts + 1; part < parts + count; part++)
            if (part->count > 1 && (largest->count == 1 || surface_of(part->box) > surface_of(largest->box)))
                largest = part;
        size_t front = depth < WG_BVH_FREE_DEPTH ? part_by_surface(largest) : largest->count / 2;
        parts[count] = group_of(largest->twigs + front, largest->count - front);
        *largest = group_of(largest->twigs, front);
    }
}

/* `unused` is the next branch to fill. */
static const wg_bvh_node *join(const wg_bvh *bvh, group whole, int depth, wg_bvh_node **unused)
{
    if (whole.count == 1)
        return &bvh->nodes[whole.twigs->node];
    group parts[WG_BVH_WIDTH];
    size_t count = whole.count < WG_BVH_WIDTH ? whole.count : WG_BVH_WIDTH;
    if (whole.count > WG_BVH_WIDTH)
        divide(whole, depth, parts);
    else
        for (size_t i = 0; i < count; i++)
            parts[i] = group_of(whole.twigs + i, 1);

    wg_bvh_node *branch = (*unused)++;
    wg_bvh_box boxes[WG_BVH_WIDTH];
    for (size_t i = 0; i < count; i++) {
        boxes[i] = parts[i].box;
        branch->children[i] = join(bvh, parts[i], depth + 1, unused);
    }
    wg_bvh_set_boxes(branch, boxes, count);
    return branch;
}

void wg_bvh_join_twigs(wg_bvh *bvh, wg_bvh_twig *twigs, size_t count)
{
    wg_bvh_node *unused = bvh->branches;
    bvh->root = join(bvh, group_of(twigs, count), 0, &unused);
}
