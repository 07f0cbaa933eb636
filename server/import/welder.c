#include "server/import/welder.h"

#include "proto/base/hash.h"
#include "proto/space/geometry.h"

#include <stdlib.h>
#include <string.h>

typedef struct place {
    uint32_t bits[3];
} place;

static uint32_t *slot_of(const wg_welder *welder, const place *at)
{
    const place *all = (const place *)(const void *)welder->vertices.data;
    size_t index = wg_hash_number((uint64_t)at->bits[0] << 32 | at->bits[1], at->bits[2]);
    for (;; index++) {
        uint32_t *slot = &welder->slots[index & (welder->slot_count - 1)];
        if (*slot == 0 || memcmp(&all[*slot - 1], at, sizeof *at) == 0)
            return slot;
    }
}

static bool make_room(wg_welder *welder)
{
    if (2 * (size_t)welder->vertex_count < welder->slot_count)
        return true;
    free(welder->slots);
    welder->slot_count = welder->slot_count ? 4 * welder->slot_count : 1024;
    welder->slots = calloc(welder->slot_count, sizeof *welder->slots);
    for (uint32_t i = 0; welder->slots && i < welder->vertex_count; i++)
        *slot_of(welder, (const place *)(const void *)welder->vertices.data + i) = i + 1;
    return welder->slots != NULL;
}

static void weld(wg_welder *welder, wg_file_vertex *corner)
{
    if (welder->vertices.failed || !make_room(welder)) {
        welder->vertices.failed = true;
        return;
    }
    /* Adding 0 turns -0 into 0. */
    place at;
    memcpy(&at, (float[]){corner->at[0] + 0.0F, corner->at[1] + 0.0F, corner->at[2] + 0.0F}, sizeof at);
    uint32_t *slot = slot_of(welder, &at);
    if (*slot == 0) {
        wg_buffer_append(&welder->vertices, &at, sizeof at);
        *slot = ++welder->vertex_count;
    }
    corner->number = *slot;
}

static wg_vec3 vector_of(const wg_file_vertex *corner)
{
    return (wg_vec3){corner->at[0], corner->at[1], corner->at[2]};
}

void wg_welder_add(wg_welder *welder, wg_file_vertex *const corners[3])
{
    wg_vec3 cross = wg_vec3_cross(wg_vec3_sub(vector_of(corners[1]), vector_of(corners[0])),
                                  wg_vec3_sub(vector_of(corners[2]), vector_of(corners[0])));
    if (wg_vec3_dot(cross, cross) == 0) {
        welder->dropped++;
        return;
    }
    uint32_t numbers[3];
    for (size_t i = 0; i < 3; i++) {
        if (corners[i]->number == 0)
            weld(welder, corners[i]);
        numbers[i] = corners[i]->number - 1;
    }
    wg_buffer_append(&welder->corners, numbers, sizeof numbers);
    welder->count++;
}

void wg_welder_free(wg_welder *welder)
{
    wg_buffer_free(&welder->vertices);
    wg_buffer_free(&welder->corners);
    free(welder->slots);
}
