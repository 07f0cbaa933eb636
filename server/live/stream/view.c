#include "server/live/stream/view.h"

#include "proto/encoding/pack.h"
#include "server/live/stream/move.h"

#include <stdlib.h>
#include <string.h>

static wg_far_sight far_sight_of(const wg_viewer *viewer)
{
    return (wg_far_sight){viewer->position[0], viewer->position[2], viewer->radius, viewer->far_radius,
                          viewer->horizon,     viewer->layers,      viewer->area};
}

/* Checks the limits on chunks and tiles. `spare` is as for wg_move_check. */
static wg_status check_limits(const wg_stream *stream, const wg_viewer *from, const wg_viewer *to,
                              size_t spare, wg_error *error)
{
    wg_far_sight sight = far_sight_of(to);
    return wg_move_check(stream, from, to, spare, error) != WG_OK
               ? error->status
               : wg_horizon_check(stream->horizon, to->id, &sight, error);
}

static void start_streaming(wg_stream *stream, wg_viewer *viewer)
{
    const double *p = viewer->position;
    double reach = viewer->layers & WG_LAYER_FEATURES
                       ? viewer->radius + wg_keep_margin(wg_stream_context(stream)->setup->world)
                       : -1;
    wg_tiers_view(
        stream->tiers,
        &(wg_viewpoint){
            viewer->id, {p[0], p[1], p[2]}, reach, viewer->shadow_budget, wg_stream_is_censored(stream)});
    wg_far_sight sight = far_sight_of(viewer);
    wg_horizon_view(stream->horizon, viewer->id, &sight);
    wg_list_push_once(&stream->busy_viewers, &viewer->in_busy);
    wg_channel_set_streaming(stream->channel, true);
    wg_channel_wake(stream->channel);
}

static wg_status check_view(const wg_stream *stream, const wg_view *view, bool first, wg_error *error)
{
    const wg_limits *limits = &wg_stream_context(stream)->setup->limits;
    bool editor = wg_channel_role(stream->channel) >= WG_ROLE_EDITOR;
    if (first && (!view->has_position || !view->has_radius))
        wg_fail(error, WG_INVALID, "%s is missing: a viewer's first view needs position and radius",
                view->has_position ? "radius" : "position");
    if (first)
        wg_check_limit("this connection's viewer count", (double)stream->viewers.count + 1,
                       editor ? limits->editor_viewers : limits->viewers, error);
    if (view->has_radius)
        wg_check_limit("radius", view->radius, limits->radius, error);
    if (view->has_near_radius)
        wg_check_limit("near_radius", view->near_radius, limits->radius, error);
    for (size_t i = 0; i < view->have.count && !view->has_near_radius && !stream->splits_near; i++)
        if (view->have.chunks[i].near)
            wg_fail(error, WG_INVALID,
                    "a claim to near batches needs a near_radius, in this view or an earlier one");
    if (view->has_far_radius)
        wg_check_limit("far_radius", view->far_radius, limits->far_radius, error);
    if (view->has_horizon)
        wg_check_limit("horizon", view->horizon, limits->horizon, error);
    wg_check_limit("the count of tiles in have", (double)view->have.tile_count,
                   2 * (editor ? limits->editor_tiles : limits->tiles), error);
    return wg_check_limit("the count of chunks in have", (double)view->have.count,
                          editor ? limits->editor_chunks : limits->chunks, error);
}

static void restart(wg_stream *stream, wg_viewer *viewer, wg_error *error)
{
    wg_viewer from = {.radius = -1, .layers = viewer->layers, .queue = viewer->queue};
    viewer->area = *wg_channel_area(stream->channel);
    if (check_limits(stream, &from, viewer, 0, error) != WG_OK)
        return;
    wg_move_make(stream, &from, viewer, NULL);
    start_streaming(stream, viewer);
}

static void restart_viewers(wg_stream *stream, const char *cause)
{
    wg_stream_forget_all(stream);
    wg_error error = {0};
    size_t cursor = 0;
    for (wg_viewer *viewer; error.status == WG_OK && (viewer = wg_table_next(&stream->viewers, &cursor));)
        restart(stream, viewer, &error);
    if (error.status == WG_OK)
        return;
    wg_error_prefix(&error, "%s", cause);
    wg_channel_dismiss(stream->channel, WG_NO_REQUEST_ID, &error);
    wg_viewers_clear(stream);
}

/* What the client holds has its near batches in it, so all of that is dropped, and streamed again. False if
 * that ends the stream. */
static bool start_splitting_near(wg_stream *stream)
{
    wg_stream_drop_all(stream);
    stream->splits_near = true;
    restart_viewers(stream, "");
    return !wg_channel_is_dismissed(stream->channel) && !wg_channel_failure(stream->channel);
}

static wg_viewer after_view(const wg_stream *stream, const wg_viewer *from, const wg_view *view)
{
    wg_viewer to = *from;
    to.area = *wg_channel_area(stream->channel);
    if (view->has_position)
        memcpy(to.position, view->position, sizeof to.position);
    if (view->has_radius)
        to.radius = view->radius;
    if (view->has_near_radius)
        to.near_radius = view->near_radius;
    if (view->has_far_radius)
        to.far_radius = view->far_radius;
    if (view->has_horizon)
        to.horizon = view->horizon;
    if (view->layers)
        to.layers = view->layers;
    if (view->has_shadow_budget)
        to.shadow_budget = view->shadow_budget;
    return to;
}

void wg_stream_view(wg_stream *stream, wg_incoming call, const wg_view *view)
{
    wg_viewer *viewer = wg_table_get(&stream->viewers, (uint64_t)view->viewer);
    const wg_viewer newcomer = {.id = view->viewer,
                                .radius = -1,
                                .near_radius = INFINITY,
                                .layers = WG_ALL_LAYERS,
                                .shadow_budget = SIZE_MAX};
    const wg_viewer *from = viewer ? viewer : &newcomer;
    wg_viewer to = after_view(stream, from, view);
    if (check_view(stream, view, !viewer, call.error) != WG_OK ||
        check_limits(stream, from, &to, 0, call.error) != WG_OK)
        return;
    if (view->has_near_radius && !stream->splits_near) {
        if (!start_splitting_near(stream))
            return;
        to = after_view(stream, from, view); /* it has started again too */
    }
    if (!viewer) {
        viewer = malloc(sizeof *viewer);
        if (!viewer || !wg_table_put(&stream->viewers, (uint64_t)view->viewer, viewer)) {
            free(viewer);
            wg_fail_memory(call.error);
            return;
        }
        stream->all->viewers++;
    }

    to.seq = ++stream->last_seq;
    wg_buffer *out = wg_channel_out(stream->channel);
    wg_pack_reply(out, call.id);
    wg_pack_map(out, 1);
    wg_pack_int(wg_pack_key(out, "seq"), to.seq);
    wg_move_make(stream, from, &to, view);
    *viewer = to;
    start_streaming(stream, viewer);
    wg_horizon_claim(stream->horizon, viewer->id, view->have.epoch, view->have.layers, view->have.tiles,
                     view->have.tile_count);
}

static void clip_again(wg_stream *stream, wg_viewer *viewer, size_t spare, wg_error *error)
{
    wg_viewer to = *viewer;
    to.area = *wg_channel_area(stream->channel);
    if (wg_channel_failure(stream->channel) || check_limits(stream, viewer, &to, spare, error) != WG_OK)
        return;
    wg_move_make(stream, viewer, &to, NULL);
    *viewer = to;
    start_streaming(stream, viewer);
}

void wg_stream_follow_area(wg_stream *stream)
{
    size_t cursor = 0;
    wg_viewer *viewer = wg_table_next(&stream->viewers, &cursor);
    if (!viewer || wg_player_area_same(&viewer->area, wg_channel_area(stream->channel)))
        return;
    /* Until the last viewer has moved, chunks of the old area are still kept. */
    size_t spare = stream->interests.count;
    wg_error error = {0};
    for (; viewer && error.status == WG_OK; viewer = wg_table_next(&stream->viewers, &cursor))
        clip_again(stream, viewer, spare, &error);
    wg_stream_check_chunk_count(stream, (double)stream->interests.count, &error);
    if (error.status == WG_OK)
        return;
    wg_error_prefix(&error, "with the new area, ");
    wg_channel_dismiss(stream->channel, WG_NO_REQUEST_ID, &error);
    wg_viewers_clear(stream);
}

static void free_viewer(wg_stream *stream, wg_viewer *viewer)
{
    stream->all->viewers--;
    wg_link_remove(&viewer->in_busy);
    wg_channel_set_streaming(stream->channel, !wg_list_empty(&stream->busy_viewers));
    wg_tiers_unview(stream->tiers, viewer->id);
    free(viewer->queue);
    free(viewer);
}

void wg_stream_unview(wg_stream *stream, wg_incoming call, int64_t viewer_id)
{
    wg_viewer *viewer = wg_table_get(&stream->viewers, (uint64_t)viewer_id);
    if (viewer) {
        wg_viewer from = *viewer;
        viewer->radius = -1;
        wg_move_make(stream, &from, viewer, NULL);
        wg_horizon_unview(stream->horizon, viewer_id);
        wg_table_remove(&stream->viewers, (uint64_t)viewer_id);
        free_viewer(stream, viewer);
        wg_channel_wake(stream->channel);
    }
    /* No `ready` follows, so the reply comes after the drops and tells that they are done. */
    wg_pack_reply(wg_channel_out(stream->channel), call.id);
    wg_pack_map(wg_channel_out(stream->channel), 0);
}

void wg_viewers_restart(wg_stream *stream, const char *cause)
{
    wg_horizon_clear(stream->horizon);
    restart_viewers(stream, cause);
}

void wg_viewers_clear(wg_stream *stream)
{
    wg_horizon_clear(stream->horizon);
    size_t cursor = 0;
    for (wg_viewer *viewer; (viewer = wg_table_next(&stream->viewers, &cursor));)
        free_viewer(stream, viewer);
    wg_table_free(&stream->viewers);
    wg_stream_forget_all(stream);
}
