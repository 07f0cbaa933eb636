#include "tests/sim/client/lights.h"

#include "tests/sim/model/check.h"

/* One light from one viewer. */
typedef struct sighting {
    double distance;
    light_reach reach;
    bool covered;     /* the viewer must be told of it */
    bool may_stay_on; /* it is within every margin */
} sighting;

static double margin_of(double boundary)
{
    return wg_max(boundary / 10, 1);
}

static sighting sight(const replica *self, const viewer *one, const held_chunk *chunk, const thing *light)
{
    double squared = 0;
    for (size_t i = 0; i < 3; i++)
        squared += (light->position[i] - one->position[i]) * (light->position[i] - one->position[i]);
    double keep = self->definition->chunk_size;
    bool looks = one->layers & WG_LAYER_FEATURES;
    sighting s = {sqrt(squared), definition_reach(self->definition, light), false, false};
    s.covered = looks && viewer_reaches(self, one, chunk->at, keep);
    s.may_stay_on = looks && viewer_reaches(self, one, chunk->at, keep + margin_of(one->radius + keep)) &&
                    s.distance <= s.reach.low + margin_of(s.reach.low);
    return s;
}

static void change_tier(const replica *self, size_t index, const held_chunk *chunk, held_thing *light,
                        tier now)
{
    const viewer *one = &self->viewers[index];
    sighting s = sight(self, one, chunk, &light->is);
    tier before = light->tiers[index];
    /* One that has come from another chunk is off here, and is told so even if it stays off. */
    require(now != before || now == OFF, "%s was sent the tier that it has", light->is.id);
    if (before == OFF && now != OFF)
        require(s.covered && s.distance <= s.reach.low, "%s came on too far away", light->is.id);
    if (before != OFF && now == OFF)
        require(!s.may_stay_on, "%s went off within its margin", light->is.id);
    if (now == HIGH)
        require(s.distance <= s.reach.high, "%s went high too far away", light->is.id);
    if (before == HIGH && now == LOW && one->shadow_budget < 0 && light->high_since[index] != one->seq)
        require(s.distance > s.reach.high + margin_of(s.reach.high), "%s went low within its margin",
                light->is.id);
    light->tiers[index] = now;
    light->high_since[index] = one->seq;
    *(now == HIGH ? &seen.light_high : now == LOW ? &seen.light_low : &seen.light_off) += 1;
}

/* A claim from before a move may still show the light where it was, even if no delta has yet shown that claim
 * to be out of date. So a chunk that the daemon has vouched for comes first, and then the latest claim. */
static held_chunk *chunk_of_light(const replica *self, const char *id)
{
    held_chunk *latest = NULL;
    EACH_CHUNK (chunk, self) {
        if (!chunk_thing(chunk, id) || !chunk_is_current(self, chunk))
            continue;
        if (chunk->standing == SURE)
            return chunk;
        if (!latest || chunk->rev > latest->rev)
            latest = chunk;
    }
    return latest;
}

static void set_tier(replica *self, size_t index, const char *id, tier now)
{
    held_chunk *chunk = chunk_of_light(self, id);
    require(chunk, "%s has a tier, and is in no chunk that is held", id);
    held_thing *light = chunk_thing(chunk, id);
    require(light->is.kind == name_of("light"), "%s has a tier, and is no light", id);
    replica_confirm(self, chunk);
    change_tier(self, index, chunk, light, now);
}

void lights_apply(replica *self, wg_value message)
{
    static const char *const keys[] = {[OFF] = "off", [LOW] = "low", [HIGH] = "high"};
    size_t index = (size_t)wg_read_int(member(message, "viewer"), 0, VIEWER_COUNT - 1);
    require(self->viewers[index].exists, "lights came for no viewer");
    for (tier now = OFF; now <= HIGH; now++) {
        wg_value ids = member(message, keys[now]);
        for (size_t i = 0; i < wg_read_array(ids); i++)
            set_tier(self, index, read_name(wg_item(ids, i)), now);
    }
    lights_check(self, index);
}

/* The rivals for a viewer's shadows. */
typedef struct contest {
    int64_t high;
    double farthest_high; /* less its margin */
    double nearest_passed_over;
} contest;

static void check_light(const replica *self, sighting s, const char *id, tier now, contest *all)
{
    bool left_off = now == OFF && s.covered && s.distance <= s.reach.low;
    require(!left_off || self->few_lights, "%s is off at %g m", id, s.distance);
    seen.light_left_off += left_off;
    require(now == OFF || s.may_stay_on, "%s is on at %g m", id, s.distance);
    seen.light_lingered += now != OFF && s.distance > s.reach.low;
    if (now == HIGH) {
        double nearest = s.distance - margin_of(s.reach.high);
        require(nearest <= s.reach.high, "%s is high at %g m", id, s.distance);
        all->high++;
        all->farthest_high = wg_max(all->farthest_high, nearest);
    } else if (now == LOW && s.distance <= s.reach.high) {
        all->nearest_passed_over = wg_min(all->nearest_passed_over, s.distance);
    }
}

void lights_check(const replica *self, size_t index)
{
    const viewer *one = &self->viewers[index];
    const char *light = name_of("light");
    contest all = {0, -INFINITY, INFINITY};
    EACH_CHUNK (chunk, self) {
        for (size_t i = 0; chunk->standing == SURE && i < chunk->count; i++) {
            const held_thing *held = &chunk->things[i];
            if (held->is.kind == light)
                check_light(self, sight(self, one, chunk, &held->is), held->is.id, held->tiers[index], &all);
        }
    }
    require(one->shadow_budget < 0 || all.high <= one->shadow_budget, "viewer %zu is over its shadow budget",
            index);
    if (all.nearest_passed_over == INFINITY)
        return;
    require(all.high == one->shadow_budget && all.farthest_high <= all.nearest_passed_over,
            "viewer %zu has a light low at %g m that should be high", index, all.nearest_passed_over);
    seen.light_over_budget++;
}

void lights_put_out(replica *self, size_t index)
{
    EACH_CHUNK (chunk, self)
        for (size_t i = 0; i < chunk->count; i++)
            chunk->things[i].tiers[index] = OFF;
}
