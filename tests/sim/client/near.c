#include "tests/sim/client/near.h"

#include "tests/sim/client/replies.h"
#include "tests/sim/model/check.h"

static bool sees_near(const replica *self, const viewer *one, wg_chunk_coord at, double margin)
{
    viewer close = *one;
    close.radius = wg_min(one->radius, one->near_radius);
    return self->near_apart && (one->layers & WG_LAYER_FEATURES) && viewer_reaches(self, &close, at, margin);
}

/* `except` may be NULL. */
static bool any_sees_near(const replica *self, wg_chunk_coord at, double margin, const viewer *except)
{
    bool any = false;
    for (const viewer *one = self->viewers; one < self->viewers + VIEWER_COUNT; one++)
        any |= one != except && sees_near(self, one, at, margin);
    return any;
}

static void forget_near(held_chunk *chunk)
{
    for (size_t i = chunk->count; i-- > 0;)
        if (chunk->things[i].in_near)
            chunk->things[i] = chunk->things[--chunk->count];
    chunk->has_near = chunk->awaits_near = false;
}

void near_apply(player *self, wg_value message)
{
    replica *held = &self->replica;
    require(wg_given(member(message, "compressed")) == self->compressed, "near is not encoded as was agreed");
    held_chunk *part = read_chunk(held, message);
    wg_chunk_coord at = part->at;
    held_chunk *chunk = replica_chunk(held, at);
    require(held->near_apart && chunk && chunk->near_apart && part->layers == WG_LAYER_FEATURES,
            "near %d, %d is for no chunk that lacks it", at.x, at.z);
    require(chunk->awaits_near || (!chunk->has_near && any_sees_near(held, at, 0, NULL)),
            "near %d, %d is held already, or is not wanted", at.x, at.z);
    replica_confirm(held, chunk);
    require(part->rev == chunk->rev, "near %d, %d is not at its chunk's rev", at.x, at.z);
    seen.near++;
    seen.near_compressed += self->compressed;
    seen.near_edited += part->rev > 0;
    seen.near_followed += chunk->awaits_near;
    for (size_t i = 0; i < part->count; i++) {
        const held_thing *before = chunk_thing(chunk, part->things[i].is.id);
        require(!before || before->in_near, "%s is in its chunk and in its near", part->things[i].is.id);
        if (before)
            thing_keep_tiers(&part->things[i], before);
        part->things[i].in_near = true;
    }
    forget_near(chunk);
    for (size_t i = 0; i < part->count; i++)
        chunk_add(chunk, part->things[i]);
    chunk->has_near = true;
    chunk_free(part);
    replica_check(held, chunk);
}

static bool has_light_on(const held_chunk *chunk)
{
    bool any = false;
    for (size_t i = 0; i < chunk->count; i++)
        for (size_t index = 0; index < VIEWER_COUNT; index++)
            any |= chunk->things[i].in_near && chunk->things[i].tiers[index] != OFF;
    return any;
}

void near_drop(player *self, wg_chunk_coord at)
{
    replica *held = &self->replica;
    held_chunk *chunk = replica_chunk(held, at);
    bool claimed =
        self->stale_claims || player_has_empty_claim(self, at) || (chunk && chunk->standing == CLAIMED);
    require(held->near_apart && (claimed || (chunk && chunk->has_near)),
            "near %d, %d was dropped, and is not held", at.x, at.z);
    if (!chunk)
        return;
    /* The drops of an unview, or of a hello with another area, come before its reply. */
    const request *next = next_to_move(self);
    const viewer *leaving = next && next->method == UNVIEW ? &held->viewers[next->viewer] : NULL;
    bool unclaimed = claimed && !chunk->claims_near;
    bool leaves_area = next && next->method == HELLO && !area_has_chunk(held, &next->area, at);
    require(unclaimed || leaves_area || !any_sees_near(held, at, held->definition->chunk_size, leaving),
            "near %d, %d was dropped within the margin", at.x, at.z);
    seen.near_dropped += !claimed;
    seen.near_light_dropped += has_light_on(chunk);
    seen.near_unclaimed += unclaimed && chunk->has_near;
    forget_near(chunk);
}

bool near_is_about_to_begin(const player *self)
{
    const request *next = next_to_move(self);
    return !self->replica.near_apart && next && next->method == VIEW && (next->given & NEAR_RADIUS);
}

void near_begin(player *self)
{
    replica *held = &self->replica;
    EACH_CHUNK (chunk, held)
        require(chunk->standing == OFFERED, "chunk %d, %d outlasted the first near_radius", chunk->at.x,
                chunk->at.z);
    for (viewer *one = held->viewers; one < held->viewers + VIEWER_COUNT; one++)
        one->busy = one->exists;
    held->near_apart = true;
}

void near_check_wanted(const replica *self, const viewer *one)
{
    EACH_CHUNK (chunk, self) {
        require(chunk->has_near || !sees_near(self, one, chunk->at, 0), "near %d, %d is missing", chunk->at.x,
                chunk->at.z);
        seen.near_lingered += chunk->has_near && !any_sees_near(self, chunk->at, 0, NULL);
    }
}

void near_check_kept(const replica *self)
{
    EACH_CHUNK (chunk, self)
        require(chunk->standing == OFFERED || !chunk->has_near ||
                    any_sees_near(self, chunk->at, self->definition->chunk_size, NULL),
                "near %d, %d was never dropped", chunk->at.x, chunk->at.z);
}
