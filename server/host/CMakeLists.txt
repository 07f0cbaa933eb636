wg_library(wg_host
  SOURCES reloader.c runner.c watch.c
  USES wg_rpc PkgConfig::uv)
