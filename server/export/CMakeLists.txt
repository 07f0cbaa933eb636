wg_library(wg_export
  SOURCES glb.c listing.c look.c map.c output.c picture.c shape.c stand_in.c
  USES wg_proto
  HIDES PkgConfig::png)
