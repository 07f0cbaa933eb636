wg_library(wg_stored
  SOURCES explain.c explain_path.c locating.c pregen.c verify.c
          apply/apply.c apply/chunk_pass.c apply/easing.c apply/keeping.c apply/played_chunks.c apply/report.c
          apply/stranded_edits.c apply/worklist.c
          jobs/follower.c jobs/job.c jobs/store_job.c jobs/thread_pool.c jobs/writer.c
          origin/old_world.c origin/stored_definition.c origin/world_origin.c
          reading/chunk_difference.c reading/earthworks.c reading/id_lookup.c reading/path_lines.c
          reading/region_work.c reading/sculpted_ground.c reading/stand_in_specs.c reading/workspace.c
  USES wg_gen wg_stand_ins wg_storage
  HIDES Threads::Threads)
