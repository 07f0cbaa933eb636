wg_library(wg_world
  SOURCES cells.c collection_keys.c image.c json_schema.c land_keys.c load.c mesh_keys.c model_files.c model_keys.c node.c
          parts.c problems.c raster_keys.c rule_keys.c rule_tables.c schema.c sheet.c structure.c
          structure_keys.c targets.c values.c world.c yaml_tree.c zone.c zone_keys.c
  USES wg_mesh
  HIDES PkgConfig::png PkgConfig::yaml ${csv_LIBRARY})
