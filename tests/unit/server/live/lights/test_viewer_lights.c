/* Viewers beside a model that weighs every light at every update. */
#include "proto/base/hash.h"
#include "server/live/lights/tiers.h"
#include "tests/unit/support/scene.h"

#include <msgpack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LIGHTS = 2000, VIEWERS = 3, SIDE = 6, CHUNK_SIZE = 32 };

typedef struct light {
    char id[24];
    wg_feature feature;
    wg_chunk_coord at;
    bool stands;
} light;

/* One light for one viewer. */
typedef struct belief {
    wg_light_tier tier;
    int64_t high_since;
    bool lost; /* it was on, and has since left its chunk */
} belief;

typedef struct onlooker {
    wg_viewer_lights real;
    wg_viewpoint at;
    int64_t views;
    bool ready;
    belief beliefs[MOST_LIGHTS];
} onlooker;

typedef struct past_change {
    wg_chunk_coord at;
    bool upsert;
    wg_feature feature;
} past_change;

typedef struct stage {
    wg_world world;
    wg_setup setup;
    wg_live_context context;
    wg_light_index *index;
    wg_light_grid grid;
    uint64_t dice;
    int64_t rev;
    wg_buffer *overtaking; /* of past_change: what is published while a chunk is loaded; or NULL */
    light lights[MOST_LIGHTS];
    size_t count;
    bool held[SIDE][SIDE];
    onlooker viewers[VIEWERS];
    size_t told[WG_LIGHT_TIERS], over_budget, wanderers;
} stage;

static int roll(stage *s, int count)
{
    return (int)(wg_mix(++s->dice) % (uint64_t)count);
}

static stage *stage_new(uint64_t seed)
{
    static wg_setting rules[] = {{"candle", "{\"light\": {\"high_distance\": 6, \"low_distance\": 18}}"},
                                 {"torch", "{\"light\": {\"high_distance\": 25, \"low_distance\": 50}}"}};
    stage *s = calloc(1, sizeof *s);
    assert_non_null(s);
    s->dice = seed << 32;
    s->world.chunk_size = CHUNK_SIZE;
    s->setup = (wg_setup){.world = &s->world, .limits = wg_limits_default()};
    s->context.setup = &s->setup;
    s->index = wg_light_index_new(&s->context);
    wg_light_types types = {0};
    assert_true(wg_light_types_read(&types, &(wg_settings){rules, WG_COUNT(rules)}));
    wg_light_index_reset(s->index, &types);
    for (size_t i = 0; i < VIEWERS; i++)
        wg_viewer_lights_init(&s->viewers[i].real, s->index, &s->grid);
    return s;
}

static void stage_free(stage *s)
{
    for (size_t i = 0; i < VIEWERS; i++)
        wg_viewer_lights_free(&s->viewers[i].real);
    wg_light_grid_free(&s->grid);
    wg_light_index_free(s->index);
    free(s);
}

/* ---- What happens ---- */

static bool *held(stage *s, wg_chunk_coord at)
{
    return &s->held[at.z + SIDE / 2][at.x + SIDE / 2];
}

static void note_change(void *context, wg_grid_watch *watch, wg_chunk_coord at)
{
    (void)context;
    wg_viewer_lights_note_change(WG_OWNER(watch, wg_viewer_lights, watch), at);
}

static void note_drop(void *context, wg_grid_watch *watch, wg_chunk_coord at)
{
    (void)context;
    wg_viewer_lights_note_drop(WG_OWNER(watch, wg_viewer_lights, watch), at);
}

static void hold(stage *s, wg_chunk_coord at)
{
    *held(s, at) = true;
    assert_true(wg_light_grid_add(&s->grid, at, true));
    wg_light_grid_each_watch(&s->grid, at, note_change, NULL);
}

static void lose(stage *s, size_t number, bool left)
{
    for (onlooker *v = s->viewers; v < s->viewers + VIEWERS; v++) {
        belief *b = &v->beliefs[number];
        *b = (belief){.lost = b->lost || (left && b->tier != WG_LIGHT_OFF)};
    }
}

static void drop(stage *s, wg_chunk_coord at)
{
    *held(s, at) = false;
    wg_light_grid_each_watch(&s->grid, at, note_drop, NULL);
    wg_light_grid_remove(&s->grid, at);
    for (size_t i = 0; i < s->count; i++)
        if (wg_chunk_same(s->lights[i].at, at))
            lose(s, i, false);
}

static void follow(stage *s, const past_change *past)
{
    wg_feature_change change = {.at = past->at, .upsert = past->upsert, .feature = &past->feature};
    wg_delta_chunk chunk = {.at = past->at, .changes = &change, .change_count = 1};
    assert_true(wg_light_index_edit(s->index, &chunk));
}

static void publish(stage *s, light *one, bool upsert)
{
    one->feature.rev = ++s->rev;
    past_change past = {one->at, upsert, one->feature};
    follow(s, &past);
    if (s->overtaking)
        wg_buffer_append(s->overtaking, &past, sizeof past);
    one->stands = upsert;
    if (*held(s, one->at))
        hold(s, one->at);
    if (!upsert)
        lose(s, (size_t)(one - s->lights), true);
}

static void place(stage *s, light *one, const double position[3])
{
    wg_chunk_coord at = wg_chunk_at(position[0], position[2], CHUNK_SIZE);
    if (one->stands && !wg_chunk_same(at, one->at))
        publish(s, one, false);
    one->at = at;
    memcpy(one->feature.position, position, sizeof one->feature.position);
    publish(s, one, true);
}

static light *new_light(stage *s, const char *rule)
{
    light *one = &s->lights[s->count];
    snprintf(one->id, sizeof one->id, "%zu", s->count++);
    one->feature = (wg_feature){.id = one->id, .rule = rule, .asset = "", .kind = WG_LIGHT};
    return one;
}

static void look(onlooker *v, const double position[3], double reach, size_t budget)
{
    v->views++;
    v->at = (wg_viewpoint){.reach = reach, .shadow_budget = budget};
    memcpy(v->at.position, position, sizeof v->at.position);
    v->ready = false;
    wg_viewer_lights_move(&v->real, &v->at, CHUNK_SIZE);
}

/* ---- The model ---- */

static double slack(double distance)
{
    return fmax(distance / 10, 1);
}

/* With no regard to the budget. */
static wg_light_tier tier_alone(stage *s, const onlooker *v, size_t number, double *rank)
{
    const light *one = &s->lights[number];
    const belief *b = &v->beliefs[number];
    const double *p = v->at.position, *q = one->feature.position;
    wg_light_distances limits = wg_light_distances_of(wg_light_index_types(s->index), &one->feature);
    double distance =
        sqrt((q[0] - p[0]) * (q[0] - p[0]) + (q[1] - p[1]) * (q[1] - p[1]) + (q[2] - p[2]) * (q[2] - p[2]));
    bool was_on = b->tier != WG_LIGHT_OFF;
    wg_disc covered = {p[0], p[2], v->at.reach + (was_on ? slack(v->at.reach) : 0), CHUNK_SIZE};
    if (!one->stands || !*held(s, one->at) || v->at.reach < 0 || !wg_disc_holds(&covered, one->at) ||
        distance > limits.low + (was_on ? slack(limits.low) : 0))
        return WG_LIGHT_OFF;
    bool established = b->tier == WG_LIGHT_HIGH && (v->ready || b->high_since != v->views);
    *rank = distance - (established ? slack(limits.high) : 0);
    return *rank <= limits.high ? WG_LIGHT_HIGH : WG_LIGHT_LOW;
}

static void expect_tiers(stage *s, const onlooker *v, wg_light_tier *tiers)
{
    static double ranks[MOST_LIGHTS];
    static size_t rivals[MOST_LIGHTS];
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++)
        if ((tiers[i] = tier_alone(s, v, i, &ranks[i])) == WG_LIGHT_HIGH)
            rivals[count++] = i;
    for (size_t *a = rivals; count > v->at.shadow_budget && a < rivals + count; a++) {
        size_t ahead = 0;
        for (size_t *b = rivals; b < rivals + count; b++)
            ahead += ranks[*b] != ranks[*a] ? ranks[*b] < ranks[*a]
                                            : wg_light_key(s->lights[*b].id) < wg_light_key(s->lights[*a].id);
        if (ahead >= v->at.shadow_budget)
            tiers[*a] = WG_LIGHT_LOW;
    }
    s->over_budget += count > v->at.shadow_budget;
}

/* Fills `told` with a tier for each light, or -1. */
static void read_changes(stage *s, wg_tier_changes *changes, int *told)
{
    memset(told, -1, s->count * sizeof *told);
    msgpack_unpacked id;
    msgpack_unpacked_init(&id);
    for (int tier = 0; tier < WG_LIGHT_TIERS; tier++) {
        wg_buffer *ids = &changes->ids[tier];
        size_t offset = 0;
        for (size_t i = 0; i < changes->counts[tier]; i++) {
            assert_true(msgpack_unpack_next(&id, (const char *)ids->data, ids->size, &offset) > 0);
            size_t number = 0;
            for (size_t c = 0; c < id.data.via.str.size; c++)
                number = number * 10 + (size_t)(id.data.via.str.ptr[c] - '0');
            assert_int_equal(told[number], -1);
            told[number] = tier;
        }
        assert_int_equal(offset, ids->size);
        s->told[tier] += changes->counts[tier];
        wg_buffer_free(ids);
    }
    msgpack_unpacked_destroy(&id);
}

/* Checks what the viewer is told, and returns how much work that was. */
static size_t update(stage *s, onlooker *v)
{
    static wg_light_tier expected[MOST_LIGHTS];
    static int told[MOST_LIGHTS];
    wg_tier_changes changes = {0};
    size_t work = wg_viewer_lights_update(&v->real, &changes);
    assert_false(v->real.failed);
    read_changes(s, &changes, told);
    expect_tiers(s, v, expected);
    for (size_t i = 0; i < s->count; i++) {
        belief *b = &v->beliefs[i];
        bool holds = s->lights[i].stands && *held(s, s->lights[i].at);
        if (expected[i] != b->tier)
            assert_int_equal(told[i], expected[i]);
        else if (b->lost && holds && told[i] == WG_LIGHT_OFF)
            s->wanderers++;
        else
            assert_true(told[i] == -1 || (told[i] == WG_LIGHT_OFF && b->tier == WG_LIGHT_OFF && holds));
        *b = (belief){expected[i], b->tier == WG_LIGHT_HIGH ? b->high_since : v->views, false};
    }
    return work;
}

static void make_ready(stage *s, onlooker *v)
{
    update(s, v);
    wg_viewer_lights_set_ready(&v->real);
    v->ready = true;
}

/* ---- Tests ---- */

/* As a worker would, for a viewer that has just come. Meanwhile some edits may take lights in and out. */
static void load_again(stage *s, wg_chunk_coord at, int edits)
{
    static wg_feature features[MOST_LIGHTS];
    wg_chunk chunk = {.at = at, .features = features};
    for (size_t i = s->count; i-- > 0;)
        if (s->lights[i].stands && wg_chunk_same(s->lights[i].at, at))
            features[chunk.feature_count++] = s->lights[i].feature;
    if (!*held(s, at))
        assert_true(wg_light_index_put(s->index, at, NULL));
    wg_chunk_lights *lights =
        wg_chunk_lights_of(&chunk, CHUNK_SIZE, wg_light_index_types(s->index), &(wg_error){0});

    wg_buffer past = {0};
    s->overtaking = &past;
    for (int i = 0; i < edits; i++) {
        double x = roll(s, 2) ? at.x * CHUNK_SIZE + roll(s, CHUNK_SIZE) : 0;
        place(s, &s->lights[roll(s, 3)], (double[]){x, 0, at.z * CHUNK_SIZE});
        update(s, &s->viewers[1]);
    }
    s->overtaking = NULL;
    assert_true(wg_light_index_put(s->index, at, lights));
    const past_change *changes = (const past_change *)(const void *)past.data;
    for (size_t i = 0; i < past.size / sizeof *changes; i++)
        if (wg_chunk_same(changes[i].at, at))
            follow(s, &changes[i]);
    wg_buffer_free(&past);
    hold(s, at);
}

/* In whole metres, so that there are ties, and lights right on their boundaries. */
static const double *near_to(stage *s, const double from[3], double to[3])
{
    int stride = (int[]){1, 3, 20, 90}[roll(s, 4)];
    for (size_t i = 0; i < 3; i++)
        to[i] = i == 1 ? roll(s, 3) : wg_clamp(from[i] + roll(s, 2 * stride + 1) - stride, -70, 70);
    return to;
}

static void do_something(stage *s)
{
    onlooker *v = &s->viewers[roll(s, VIEWERS)];
    light *one = &s->lights[roll(s, (int)s->count)];
    wg_chunk_coord chunk = {roll(s, SIDE) - SIDE / 2, roll(s, SIDE) - SIDE / 2};
    double to[3];
    int what = roll(s, 24);
    if (what < 8)
        place(s, one, near_to(s, what < 4 ? one->feature.position : v->at.position, to));
    else if (what < 10 && one->stands)
        publish(s, one, false);
    else if (what == 10)
        drop(s, chunk);
    else if (what < 15)
        load_again(s, chunk, what == 14 ? 6 : 0);
    else if (what < 17)
        look(v, near_to(s, v->at.position, to), (double[]){-1, 10, 40, 40, 200, 200}[roll(s, 6)],
             (size_t[]){0, 1, 3, 8, 8, SIZE_MAX}[roll(s, 6)]);
    else if (what == 17)
        make_ready(s, v);
    else
        update(s, &s->viewers[roll(s, 8) == 0 ? 0 : 1 + roll(s, VIEWERS - 1)]); /* the first reads slowly */
}

static void tiers_agree_with_the_model_whatever_happens(void **state)
{
    (void)state;
    size_t over_budget = 0, wanderers = 0, put_out = 0;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        print_message("seed %d\n", (int)seed);
        stage *s = stage_new(seed);
        while (s->count < (size_t[]){4, 40, 200}[seed % 3])
            new_light(s, s->count % 3 ? "torch" : "candle");
        for (size_t i = 0; i < VIEWERS; i++)
            look(&s->viewers[i], (double[]){0, 0, 0}, 100, 3);
        for (int step = 0; step < 6000; step++)
            do_something(s);
        size_t standing = 0;
        for (size_t i = 0; i < s->count; i++)
            standing += s->lights[i].stands;
        assert_int_equal(wg_light_index_figures(s->index).indexed, standing);
        over_budget += s->over_budget;
        wanderers += s->wanderers;
        put_out += s->told[WG_LIGHT_OFF];
        stage_free(s);
    }
    assert_true(over_budget > 1000 && wanderers > 1000 && put_out > 10 * 1000);
}

/* One chunk full of torches, which the client holds. */
static stage *hall_new(void)
{
    stage *s = stage_new(1);
    hold(s, (wg_chunk_coord){0, 0});
    while (s->count < MOST_LIGHTS)
        place(s, new_light(s, "torch"), (double[]){roll(s, 3200) / 100.0, 0, roll(s, 3200) / 100.0});
    return s;
}

static void one_light_among_many_is_one_lights_work(void **state)
{
    (void)state;
    const double middle[] = {16, 0, 16};
    for (int budgeted = 0; budgeted < 2; budgeted++) {
        stage *s = hall_new();
        onlooker *v = s->viewers;
        look(v, middle, 100, budgeted ? 8 : SIZE_MAX);
        assert_true(update(s, v) > MOST_LIGHTS);
        make_ready(s, v);
        for (light *one = s->lights; one < s->lights + 3; one++) {
            place(s, one, middle);
            assert_in_range(update(s, v), 1, 40);
            publish(s, one, false);
            assert_in_range(update(s, v), 1, 40);
            place(s, one, (double[]){1, 0, 1});
            assert_in_range(update(s, v), 1, 40);
        }
        stage_free(s);
    }
}

static void a_light_that_was_on_is_told_off_in_a_held_chunk_however_far(void **state)
{
    (void)state;
    stage *s = stage_new(1);
    hold(s, (wg_chunk_coord){-3, -3});
    hold(s, (wg_chunk_coord){2, 2});
    light *one = new_light(s, "candle");
    place(s, one, (double[]){-90, 0, -90});
    look(s->viewers, one->feature.position, 300, SIZE_MAX);
    make_ready(s, s->viewers);
    place(s, one, (double[]){0, 0, 0});
    place(s, one, (double[]){90, 0, 90});
    update(s, s->viewers);
    assert_int_equal(s->wanderers, 1);
    stage_free(s);
}

static void a_walker_in_the_dark_seldom_looks_and_misses_no_light(void **state)
{
    (void)state;
    stage *s = stage_new(1);
    onlooker *v = s->viewers;
    hold(s, (wg_chunk_coord){0, 0});
    hold(s, (wg_chunk_coord){2, 0});
    place(s, new_light(s, "torch"), (double[]){0, 0, 0});
    light *candle = new_light(s, "candle");
    size_t dark_steps = 0, looks = 0;
    for (int x = -300; x <= 300; x++) {
        if (x == 82)
            place(s, candle, (double[]){95, 0, 14});
        look(v, (double[]){x, 0, 0}, 300, SIZE_MAX);
        dark_steps += abs(x) > 120;
        looks += abs(x) > 120 && v->real.moved;
        make_ready(s, v);
    }
    assert_int_equal(s->told[WG_LIGHT_OFF], 2);
    assert_in_range(looks, 1, dark_steps / 10);
    stage_free(s);
}

static void ignore(wg_channel *channel)
{
    (void)channel;
}

/* Gives it turns until it wants no more, and counts them. */
static size_t take_turns(wg_channels *channels, wg_tiers *tiers)
{
    size_t turns = 0;
    for (; wg_channels_any_woken(channels); turns++) {
        wg_channels_visit_woken(channels, ignore);
        wg_tiers_send(tiers);
    }
    return turns;
}

static void a_connection_stops_after_a_turn_and_only_near_viewers_have_one(void **state)
{
    (void)state;
    stage *s = hall_new();
    wg_channels *channels = wg_channels_new(&s->context);
    wg_channel *channel = wg_channel_open(channels, NULL);
    wg_channel_set_role(channel, WG_ROLE_EDITOR);
    wg_tiers *tiers = wg_tiers_open(&s->context, s->index, channel);
    wg_tiers_hold(tiers, (wg_chunk_coord){0, 0}, true);
    /* High enough that each has to look at every torch, and sees few. */
    for (int64_t id = 0; id < 100; id++)
        wg_tiers_view(tiers, &(wg_viewpoint){.viewer = id, .position = {16, 49.99, 16}, .reach = 100});
    wg_channel_wake(channel);
    assert_in_range(take_turns(channels, tiers), 4, 20);
    size_t written = wg_channel_unsent(channel);
    for (int64_t id = 0; id < 100; id++)
        wg_tiers_ready(tiers, id);
    assert_true(written > 0 && wg_channel_unsent(channel) == written);

    place(s, s->lights, (double[]){1, 0, 1});
    wg_tiers_follow(tiers, &(wg_delta_chunk){.moves_lights = false}, true);
    assert_int_equal(take_turns(channels, tiers), 0);
    wg_tiers_follow(tiers, &(wg_delta_chunk){.moves_lights = true}, true);
    assert_int_equal(take_turns(channels, tiers), 1);
    for (int64_t id = 0; id < 100; id++) {
        wg_tiers_view(tiers, &(wg_viewpoint){.viewer = id, .position = {200, 0, 16}, .reach = 300});
        wg_tiers_ready(tiers, id);
    }
    wg_tiers_follow(tiers, &(wg_delta_chunk){.moves_lights = true}, true);
    assert_int_equal(take_turns(channels, tiers), 0);
    wg_tiers_close(tiers);
    wg_channel_close(channel);
    wg_channels_free(channels);
    stage_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiers_agree_with_the_model_whatever_happens),
        cmocka_unit_test(one_light_among_many_is_one_lights_work),
        cmocka_unit_test(a_light_that_was_on_is_told_off_in_a_held_chunk_however_far),
        cmocka_unit_test(a_walker_in_the_dark_seldom_looks_and_misses_no_light),
        cmocka_unit_test(a_connection_stops_after_a_turn_and_only_near_viewers_have_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
