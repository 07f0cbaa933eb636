wg_library(wg_stored
  SOURCES apply.c difference.c explain.c finder.c job.c pregen.c store_job.c stored_definition.c thread_pool.c
          verify.c workspace.c earthworks.c sculpted_ground.c
  USES wg_gen wg_storage
  HIDES Threads::Threads)
