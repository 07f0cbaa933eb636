#include "server/live/lights/shadows.h"

#include <assert.h>
#include <stdlib.h>

/* Every rival enters anew at each step of the viewer, and few leave. In a wide heap most stay where they
 * enter. */
enum { CHILDREN = 16 };

static uint32_t parent_of(uint32_t place)
{
    return (place - 1) / CHILDREN;
}

void wg_shadows_free(wg_shadows *shadows)
{
    free(shadows->high.items);
    free(shadows->waiting.items);
    *shadows = (wg_shadows){0};
}

static bool beats(const wg_rival *a, const wg_rival *b)
{
    return a->rank != b->rank ? a->rank < b->rank : wg_mark_of(a->ref)->key < wg_mark_of(b->ref)->key;
}

static bool belongs_above(const wg_rival *a, const wg_rival *b, bool high)
{
    return high ? beats(b, a) : beats(a, b);
}

static void put(wg_rival_heap *heap, uint32_t place, wg_rival rival)
{
    heap->items[place] = rival;
    wg_mark_of(rival.ref)->place = place;
}

/* Each puts a rival into the hole at `place`, or as far above or below it as the heap's order needs. */
static inline void rise(wg_rival_heap *heap, bool high, uint32_t place, wg_rival rival)
{
    for (; place > 0 && belongs_above(&rival, &heap->items[parent_of(place)], high); place = parent_of(place))
        put(heap, place, heap->items[parent_of(place)]);
    put(heap, place, rival);
}

static void sink(wg_rival_heap *heap, bool high, uint32_t place, wg_rival rival)
{
    for (size_t first; (first = (size_t)place * CHILDREN + 1) < heap->count;) {
        size_t best = first;
        for (size_t child = first + 1; child < first + CHILDREN && child < heap->count; child++)
            if (belongs_above(&heap->items[child], &heap->items[best], high))
                best = child;
        if (!belongs_above(&heap->items[best], &rival, high))
            break;
        put(heap, place, heap->items[best]);
        place = (uint32_t)best;
    }
    put(heap, place, rival);
}

static bool grow(wg_rival_heap *heap)
{
    uint32_t capacity = heap->capacity ? 2 * heap->capacity : 8;
    wg_rival *items = realloc(heap->items, capacity * sizeof *items);
    if (items)
        *heap = (wg_rival_heap){items, heap->count, capacity};
    return items != NULL;
}

void wg_shadows_enter(wg_shadows *shadows, wg_mark_ref ref, double rank)
{
    wg_light_mark *mark = wg_mark_of(ref);
    assert(!mark->contends && mark->tier != WG_LIGHT_OFF);
    bool high = mark->tier == WG_LIGHT_HIGH;
    wg_rival_heap *heap = high ? &shadows->high : &shadows->waiting;
    if (heap->count == heap->capacity && !grow(heap)) {
        shadows->failed = true;
        return;
    }
    mark->contends = true;
    rise(heap, high, heap->count++, (wg_rival){rank, ref});
}

void wg_shadows_leave(wg_shadows *shadows, wg_light_mark *mark)
{
    if (!mark->contends)
        return;
    bool high = mark->tier == WG_LIGHT_HIGH;
    wg_rival_heap *heap = high ? &shadows->high : &shadows->waiting;
    assert(mark->place < heap->count && wg_mark_of(heap->items[mark->place].ref) == mark);
    mark->contends = false;
    wg_rival last = heap->items[--heap->count];
    if (mark->place == heap->count)
        return;
    if (belongs_above(&last, &heap->items[mark->place], high))
        rise(heap, high, mark->place, last);
    else
        sink(heap, high, mark->place, last);
}

static void empty(wg_rival_heap *heap)
{
    for (; heap->count > 0; heap->count--)
        wg_mark_of(heap->items[heap->count - 1].ref)->contends = false;
}

void wg_shadows_leave_all(wg_shadows *shadows)
{
    empty(&shadows->high);
    empty(&shadows->waiting);
}

static void change_sides(wg_shadows *shadows, wg_rival rival, wg_buffer *changed)
{
    wg_light_mark *mark = wg_mark_of(rival.ref);
    wg_shadows_leave(shadows, mark);
    mark->tier = mark->tier == WG_LIGHT_HIGH ? WG_LIGHT_LOW : WG_LIGHT_HIGH;
    wg_shadows_enter(shadows, rival.ref, rival.rank);
    wg_buffer_append(changed, &rival.ref, sizeof rival.ref);
}

void wg_shadows_settle(wg_shadows *shadows, size_t budget, wg_buffer *changed)
{
    const wg_rival_heap *high = &shadows->high;
    const wg_rival_heap *waiting = &shadows->waiting;
    for (;;) {
        if (high->count > budget)
            change_sides(shadows, high->items[0], changed);
        else if (waiting->count > 0 &&
                 (high->count < budget || (high->count > 0 && beats(&waiting->items[0], &high->items[0]))))
            change_sides(shadows, waiting->items[0], changed);
        else
            return;
    }
}
