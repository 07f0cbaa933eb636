#include "server/live/lights/shadows.h"

#include <assert.h>
#include <stdlib.h>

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

/* Puts a rival into the hole at `place`, or as far above or below it as the heap's order needs. */
static void sift(wg_rival_heap *heap, bool high, uint32_t place, wg_rival rival)
{
    const wg_rival *items = heap->items;
    for (; place > 0 && belongs_above(&rival, &items[(place - 1) / 2], high); place = (place - 1) / 2)
        put(heap, place, items[(place - 1) / 2]);
    for (uint32_t child; (child = 2 * place + 1) < heap->count; place = child) {
        child += child + 1 < heap->count && belongs_above(&items[child + 1], &items[child], high);
        if (!belongs_above(&items[child], &rival, high))
            break;
        put(heap, place, items[child]);
    }
    put(heap, place, rival);
}

void wg_shadows_enter(wg_shadows *shadows, wg_mark_ref ref, double rank)
{
    wg_light_mark *mark = wg_mark_of(ref);
    assert(!mark->contends && mark->tier != WG_LIGHT_OFF);
    bool high = mark->tier == WG_LIGHT_HIGH;
    wg_rival_heap *heap = high ? &shadows->high : &shadows->waiting;
    if (heap->count == heap->capacity) {
        uint32_t capacity = heap->capacity ? 2 * heap->capacity : 8;
        wg_rival *items = realloc(heap->items, capacity * sizeof *items);
        shadows->failed |= !items;
        if (!items)
            return;
        heap->items = items;
        heap->capacity = capacity;
    }
    mark->contends = true;
    sift(heap, high, heap->count++, (wg_rival){rank, ref});
}

void wg_shadows_leave(wg_shadows *shadows, wg_light_mark *mark)
{
    if (!mark->contends)
        return;
    bool high = mark->tier == WG_LIGHT_HIGH;
    wg_rival_heap *heap = high ? &shadows->high : &shadows->waiting;
    assert(mark->place < heap->count && wg_mark_of(heap->items[mark->place].ref) == mark);
    mark->contends = false;
    if (mark->place < --heap->count)
        sift(heap, high, mark->place, heap->items[heap->count]);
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
