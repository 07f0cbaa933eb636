wg_library(wg_export
  SOURCES map.c picture.c
  USES wg_proto
  HIDES PkgConfig::png)
