wg_library(wg_live
  SOURCES flow.c live.c model_urls.c records.c reload.c request.c session.c state.c stats.c
          edit/changeset.c edit/edit.c edit/publish.c edit/revert.c edit/timers.c
          lights/chunk_lights.c lights/tiers.c
          query/building_query.c query/feature_queries.c query/land_queries.c query/mesh_query.c
          query/zone_query.c
          stream/cache.c stream/chunk_job.c stream/storing.c stream/stream.c stream/view.c
  USES wg_stored)
