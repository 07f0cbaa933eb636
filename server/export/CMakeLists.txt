wg_library(wg_export
  SOURCES colors.c glb.c listing.c map.c output.c picture.c shape.c stand_in.c
  USES wg_proto
  HIDES PkgConfig::png)
