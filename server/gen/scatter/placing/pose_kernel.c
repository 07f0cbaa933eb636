/* Turns several candidates at once into rows, with the bits that wg_lay_out and wg_placement_make give. */
#include "server/gen/scatter/base/slot_lanes.h"
#include "server/gen/scatter/placing/pose_task.h"

/* wg_quat. */
typedef struct wh_quat {
    wh x, y, z, w;
} wh_quat;

/* wg_one_of_yaws. */
static inline wh_quat one_of_yaws(const wg_world *world, wl draws, uint32_t count)
{
    /* The counts are powers of two, so wg_hash_below takes the highest bits. */
    _Static_assert(WG_YAW_STEPS == 1 << 11, "the shift below");
    wl steps = draws >> (64 - 11) & (WG_YAW_STEPS - WG_YAW_STEPS / count);
    return (wh_quat){.y = wh_from_floats(WG_LOOK_UP(wl_float, world->yaws, steps, [0])),
                     .w = wh_from_floats(WG_LOOK_UP(wl_float, world->yaws, steps, [1]))};
}

static inline wh_quat load_turns(const wg_quat *turns)
{
    return (wh_quat){WG_GATHER(wh, turns, .x), WG_GATHER(wh, turns, .y), WG_GATHER(wh, turns, .z),
                     WG_GATHER(wh, turns, .w)};
}

/* wg_pose, on a floor. The frame's y is 0, so its terms are left out. */
static inline wh_quat aligned(wh_vec3 up, double align, wh_quat b)
{
    if (align < 1)
        up = wh_vec3_unit((wh_vec3){up.x * align, (1 - align) + up.y * align, up.z * align});
    wh_quat a = {.x = up.z, .z = -up.x, .w = 1 + up.y};
    wh length = wh_sqrt(a.x * a.x + a.z * a.z + a.w * a.w);
    a = (wh_quat){.x = a.x / length, .z = a.z / length, .w = a.w / length};
    return (wh_quat){a.w * b.x + a.x * b.w - a.z * b.y, a.w * b.y - a.x * b.z + a.z * b.x,
                     a.w * b.z + a.x * b.y + a.z * b.w, a.w * b.w - a.x * b.x - a.z * b.z};
}

/* As wg_throw_scale and wg_throw_offset. */
static inline wh pick_in_range(wg_range range, wl slots, uint64_t draw)
{
    return range.min == range.max
               ? wh_all(range.min)
               : range.min + (range.max - range.min) * wl_hash_unit(wl_hash_number(slots, draw));
}

/* wg_steps_in. */
static inline wl_int steps_in(wh v, double steps)
{
    return __builtin_convertvector(wh_nearest(v * steps), wl_int);
}

/* Chunks have their corners on whole metres, so this is the same as snapping first. */
static inline wl_int steps_from(double corner, wh v)
{
    return __builtin_convertvector(wh_nearest(v * (double)WG_POSITION_STEPS) - corner * WG_POSITION_STEPS,
                                   wl_int);
}

/* What some candidates have drawn. */
typedef struct draws {
    wl turn;
    wh scale, offset;
} draws;

static inline bool is_offset(const wg_rule *rule)
{
    return rule->offsets.min != 0 || rule->offsets.max != 0;
}

static inline void draw(const wg_pose_task *task, size_t at, draws *drawn)
{
    wl slots = WG_GATHER(wl, task->candidates + at, ->slot);
    wh scale = pick_in_range(task->rule->scale, slots, WG_DRAW_SCALE);
    drawn->turn = wl_hash_number(slots, WG_DRAW_ROTATION);
    drawn->scale = wh_min(wh_max(scale, wh_all(1.0 / WG_SCALE_STEPS)), wh_all(WG_LARGEST_SCALE));
    drawn->offset = pick_in_range(task->rule->offsets, slots, WG_DRAW_OFFSET);
}

/* Unless `uses_normal`, which is a constant wherever this is inlined, the rule neither aligns nor offsets. */
static inline __attribute__((always_inline)) void make_rows(const wg_pose_task *task, size_t at,
                                                            const draws *drawn, bool uses_normal)
{
    const wg_candidate *const *c = task->candidates + at;
    wh_vec3 point = {WG_GATHER(wh, c, ->point.x), WG_GATHER(wh, c, ->point.y), WG_GATHER(wh, c, ->point.z)};
    wh_quat turn =
        task->yaws > 0 ? one_of_yaws(task->world, drawn->turn, task->yaws) : load_turns(task->turns + at);
    if (uses_normal) {
        wh_vec3 normal = {WG_GATHER(wh, c, ->normal.x), WG_GATHER(wh, c, ->normal.y),
                          WG_GATHER(wh, c, ->normal.z)};
        point = (wh_vec3){point.x + normal.x * drawn->offset, point.y + normal.y * drawn->offset,
                          point.z + normal.z * drawn->offset};
        if (task->align != 0)
            turn = aligned(normal, task->align, turn);
    }
    wl_int first[] = {(wl_int)WG_GATHER(wl_word, c, ->key), steps_from(task->corner_x, point.x),
                      steps_from(0, point.y), steps_from(task->corner_z, point.z)};
    wl_int second[] = {steps_in(turn.x, WG_ROTATION_STEPS), steps_in(turn.y, WG_ROTATION_STEPS),
                       steps_in(turn.z, WG_ROTATION_STEPS), steps_in(turn.w, WG_ROTATION_STEPS)};
    wl_int scales = steps_in(drawn->scale, WG_SCALE_STEPS);
    wg_placement *rows = task->rows + at;
    _Static_assert(offsetof(wg_placement, position) == 4, "the key and the position are stored together");
    wl_store_across(rows, sizeof *rows, first);
    wl_store_across((char *)rows + offsetof(wg_placement, rotation), sizeof *rows, second);
#pragma GCC unroll 4
    for (size_t i = 0; i < WG_SLOT_LANES; i++)
        rows[i].scale = scales[i];
}

/* Hashing has a pass of its own over each block, so that the processor can overlap the chains. */
void WG_KERNEL(pose)(const wg_pose_task *shared)
{
    enum { BLOCK = 64 };
    /* A copy that the rows cannot alias. */
    const wg_pose_task task = *shared;
    const bool uses_normal = task.align != 0 || is_offset(task.rule);
    for (size_t i = task.count; i % WG_SLOT_LANES != 0; i++) {
        task.candidates[i] = task.candidates[0];
        if (task.yaws == 0)
            task.turns[i] = task.turns[0];
    }
    for (size_t first = 0, count; first < task.count; first += count * WG_SLOT_LANES) {
        draws drawn[BLOCK];
        for (count = 0; count < BLOCK && first + count * WG_SLOT_LANES < task.count; count++)
            draw(&task, first + count * WG_SLOT_LANES, &drawn[count]);
        for (size_t i = 0; i < count && uses_normal; i++)
            make_rows(&task, first + i * WG_SLOT_LANES, &drawn[i], true);
        for (size_t i = 0; i < count && !uses_normal; i++)
            make_rows(&task, first + i * WG_SLOT_LANES, &drawn[i], false);
    }
}
