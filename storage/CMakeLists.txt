wg_file_literal(${CMAKE_CURRENT_SOURCE_DIR}/sqlite/schema.sql schema)
file(CONFIGURE OUTPUT schema.c CONTENT "const char wg_schema_sql[] = @schema@;\n" @ONLY)

wg_library(wg_storage
  SOURCES sqlite/chunks.c sqlite/definition.c sqlite/edited.c sqlite/file_check.c sqlite/history.c
          sqlite/names.c sqlite/registry.c sqlite/sql.c sqlite/upkeep.c
          ${CMAKE_CURRENT_BINARY_DIR}/schema.c
  USES wg_proto
  HIDES PkgConfig::sqlite)
