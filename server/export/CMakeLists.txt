wg_library(wg_export
  SOURCES glb.c listing.c look.c map.c mesh.c output.c picture.c stand_in.c
  USES wg_proto
  HIDES PkgConfig::png)
