wg_library(wg_world
  SOURCES land_keys.c load.c node.c problems.c rule_keys.c schema.c values.c world.c yaml_tree.c
  USES wg_proto
  HIDES PkgConfig::yaml)
