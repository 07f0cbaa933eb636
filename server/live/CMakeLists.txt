wg_library(wg_live
  SOURCES following.c greeting.c health.c live.c model_urls.c preloaded.c rejoining.c reload_requests.c
          session.c stats.c upkeep.c
          base/channel.c base/context.c base/delta.c base/job_scheduler.c base/outbox.c base/request.c
          base/turns.c base/visibilities.c
          edit/brush.c edit/changeset.c edit/edit.c edit/edit_record.c edit/ground_ops.c edit/ground_patch.c
          edit/groundwork.c edit/pruner.c edit/revert.c edit/revert_plan.c edit/row_lights.c edit/stroke_plan.c
          edit/timers.c edit/world_clock.c edit/writes.c
          handles/handles.c handles/shapes.c handles/watched_file.c
          lights/chunk_lights.c lights/light_grid.c lights/light_index.c lights/light_types.c lights/shadows.c
          lights/tiers.c lights/viewer_lights.c
          query/building_query.c query/feature_queries.c query/land_queries.c query/locate_query.c
          query/mesh_query.c query/path_query.c query/query_queue.c query/room_query.c
          query/stand_in_query.c query/zone_query.c
          stream/backlog.c stream/cache.c stream/chunk_supply.c stream/delivery.c stream/deltas.c
          stream/get_chunk.c stream/interests.c stream/move.c stream/new_chunk_rate.c stream/published.c
          stream/storing.c stream/stream.c stream/view.c
          tiles/far_viewers.c tiles/horizon.c tiles/making.c tiles/plan.c tiles/tile_cache.c
          tiles/tile_delivery.c
  USES wg_stored)
