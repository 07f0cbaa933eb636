# The rows of sqlite/scripts.h: each older format, and then the current one.
set(rows "{0}")
foreach(format IN ITEMS 1)
  foreach(script IN ITEMS schema migrate read)
    wg_file_literal(${CMAKE_CURRENT_SOURCE_DIR}/sqlite/migrations/${format}/${script}.sql ${script})
  endforeach()
  string(APPEND rows ",\n{${schema}, ${migrate}, ${read}}")
endforeach()
wg_file_literal(${CMAKE_CURRENT_SOURCE_DIR}/sqlite/schema.sql schema)
file(CONFIGURE OUTPUT scripts.c @ONLY CONTENT [[
#include "storage/sqlite/scripts.h"
const wg_format_scripts wg_scripts_of_format[] = {@rows@, {.schema = @schema@}};
]])

wg_library(wg_storage
  SOURCES copy/copy.c location.c offset_coding.c sql/claim.c sql/rows.c
          sql/chunks.c sql/definition.c sql/earthworks.c sql/edited.c sql/editions.c sql/expectations.c sql/history.c
          sql/history_walks.c sql/journal.c sql/lineage.c sql/names.c sql/offsets.c sql/prune.c sql/query.c
          sql/receipts.c sql/registry.c
          sqlite/backup.c sqlite/batch_table.c sqlite/cap.c sqlite/file_check.c sqlite/format.c sqlite/lock.c
          sqlite/log_writes.c sqlite/open_files.c sqlite/placements.c sqlite/process.c sqlite/registry.c sqlite/rescue.c
          sqlite/sql.c sqlite/upkeep.c
          ${CMAKE_CURRENT_BINARY_DIR}/scripts.c
          postgres/absent.c
  USES wg_proto
  HIDES PkgConfig::sqlite)

# A program that uses wg_postgres gets these objects, and so has no need of postgres/absent.c from the archive.
add_library(wg_postgres INTERFACE)
if(WORLDGEN_POSTGRES)
  wg_file_literal(${CMAKE_CURRENT_SOURCE_DIR}/postgres/schema.sql schema)
  file(CONFIGURE OUTPUT postgres_schema.c @ONLY CONTENT [[
#include "storage/postgres/format.h"
const char wg_postgres_schema[] = @schema@;
]])
  add_library(wg_postgres_objects OBJECT
    postgres/libpq.c postgres/link.c postgres/driver.c postgres/format.c postgres/gathering.c postgres/pipeline.c
    postgres/placements.c postgres/read_ahead.c postgres/registry.c ${CMAKE_CURRENT_BINARY_DIR}/postgres_schema.c)
  target_compile_options(wg_postgres_objects PRIVATE ${wg_conversion_warnings})
  target_link_libraries(wg_postgres_objects PRIVATE wg_storage)
  target_include_directories(wg_postgres_objects SYSTEM PRIVATE ${pq_INCLUDE_DIRS})
  target_sources(wg_postgres INTERFACE $<TARGET_OBJECTS:wg_postgres_objects>)
  target_link_libraries(wg_postgres INTERFACE wg_storage ${CMAKE_DL_LIBS})
endif()
