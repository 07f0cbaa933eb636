wg_library(wg_host
  SOURCES runner.c watch.c
  USES wg_rpc PkgConfig::uv)
