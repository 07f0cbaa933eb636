wg_file_literal(${CMAKE_CURRENT_SOURCE_DIR}/schema.sql schema)
file(CONFIGURE OUTPUT schema.c CONTENT "const char wg_schema_sql[] = @schema@;\n" @ONLY)

wg_library(wg_storage
  SOURCES chunks.c definition.c edited.c history.c names.c registry.c screen.c sql.c upkeep.c
          ${CMAKE_CURRENT_BINARY_DIR}/schema.c
  USES wg_proto
  HIDES PkgConfig::sqlite)
