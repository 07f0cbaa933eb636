/* How a run fails, says what it is doing, and counts what has occurred in it. */
#ifndef SIM_CHECK_H
#define SIM_CHECK_H

#include "proto/base/error.h"

#include <inttypes.h>
#include <msgpack.h>
#include <stdbool.h>

/* Prints the promise that was broken, and exits with 1. */
_Noreturn void broken(const char *format, ...) WG_PRINTF(1);

#define require(condition, ...) ((condition) ? (void)0 : broken(__VA_ARGS__))

extern bool tracing;

/* Prints a line while `tracing`. */
void trace(const char *format, ...) WG_PRINTF(1);

/* Likewise, for a message. Its columns and long texts are left out. */
void trace_message(const char *who, const char *verb, const msgpack_object *message);

/* A check is worth nothing unless its case comes up, so many seeds together must see each of these. */
/* clang-format off */
#define EVENT_LIST(X) \
    X(split_request) X(split_output) X(sent_at_once) X(stall) X(request_waited) X(slow_reader_dropped) \
    X(disconnection) X(half_close) X(garbage) X(bulk_job) X(job_overtook) X(job_ahead_of_edit) X(chunk_outdated) X(message_sliced) X(job_cancelled) X(eviction) \
    X(rate_limited) X(reload) X(reload_of_grid) X(reload_refused) X(reload_broken) \
    X(reload_failed_by_disk) X(restart) X(power_cut) X(database_locked) X(store_failed) X(read_failed) \
    X(edit) X(edit_failed_by_disk) X(edit_busy) X(edit_not_found) X(if_rev_held) X(if_rev_conflict) \
    X(key_repeated) X(key_conflict) X(timer_fired) X(timer_cancelled) \
    X(revert) X(revert_dry) X(revert_conflict) X(revert_more) X(revert_overtaken) X(revert_across_revert) \
    X(revert_of_timer) X(revert_of_player_named_timer) X(revert_after_prune) X(restored_on_new_ground) \
    X(pruned) X(pruned_by_age) X(prune_kept_for_gap) \
    X(key_outlived_jump) X(timer_outlived_jump) X(timer_outlived_jump_and_restart) X(timer_due_after_time_away) \
    X(backup_restored) X(lost_id_refused) \
    X(chunk) X(chunk_edited) X(chunk_compressed) X(chunk_shared) X(layers_widened) X(drop) X(delta) \
    X(delta_across_border) X(view_refused) X(view_superseded) X(get_chunk) X(get) \
    X(area_moved) X(area_clipped) X(outside_area) \
    X(near) X(near_compressed) X(near_edited) X(near_followed) X(near_lingered) X(near_dropped) X(near_light_dropped) \
    X(near_row_edited) X(near_row_removed_unseen) X(near_claim_held) X(near_unclaimed) X(near_begun_late) \
    X(water) X(water_sculpted) X(tile_with_water) \
    X(whole_beside_near) X(apron) X(secret_withheld) X(secret_shown) X(delta_emptied) X(role_reset) \
    X(tile) X(tile_compressed) X(tile_with_far_features) X(tile_updated) X(tile_narrowed) X(tile_dropped) X(tile_awaited) \
    X(tiles_overlapped) X(tile_clipped_by_area) X(tile_claim_held) X(tile_claim_resent) X(tile_claim_dropped) \
    X(tile_claim_outdated) \
    X(prop_followed) X(prop_stayed) X(prop_dug_out) X(follower_forgotten) X(asset_changed) \
    X(clearing_lifted) X(clearing_reverted) X(clearing_hid_new_row) X(timer_held) \
    X(sculpt_reverted) X(sculpt_under_another) X(sculpt_held_by_prop) X(sculpt_pruned) X(late_prop_shifted) \
    X(ground_resent) X(ground_resent_to_release_1) X(ground_resent_ahead) X(ground_dropped) \
    X(ground_patched) X(ground_patched_bare) X(apron_patched) X(decoration_lifted) \
    X(claim_held) X(claim_resent) X(claim_dropped) \
    X(light_high) X(light_low) X(light_off) X(light_lingered) X(light_over_budget) X(light_left_off)
/* clang-format on */

#define EVENT_FIELD(name) uint64_t name;
typedef struct events {
    EVENT_LIST(EVENT_FIELD)
} events;

extern events seen;

#endif
