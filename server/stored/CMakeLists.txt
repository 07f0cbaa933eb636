wg_library(wg_stored
  SOURCES difference.c earthworks.c explain.c finder.c job.c old_world.c pregen.c sculpted_ground.c store_job.c
          stored_definition.c thread_pool.c verify.c workspace.c world_origin.c
          apply/apply.c apply/chunk_pass.c apply/easing.c apply/edit_pass.c apply/keeping.c
          apply/lookout.c apply/report.c apply/worklist.c
  USES wg_gen wg_storage
  HIDES Threads::Threads)
