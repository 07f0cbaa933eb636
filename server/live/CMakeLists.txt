wg_library(wg_live
  SOURCES apply.c building_query.c cache.c changeset.c chunk_job.c compress.c crew.c difference.c edit.c
          explain.c feature_queries.c flow.c job.c lamps.c land_queries.c lineage.c live.c mesh_query.c
          model_urls.c pregen.c publish.c records.c reload.c request.c revert.c session.c state.c stats.c
          store_job.c storing.c stream.c tiers.c timers.c verify.c view.c worker.c zone_query.c
  USES wg_gen wg_storage
  HIDES Threads::Threads PkgConfig::zstd)
