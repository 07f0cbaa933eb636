wg_library(wg_faulty_disk SOURCES disk.c fault.c platter.c USES wg_proto Threads::Threads HIDES PkgConfig::sqlite)
