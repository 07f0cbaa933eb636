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
  SOURCES sqlite/backup.c sqlite/cap.c sqlite/chunks.c sqlite/definition.c sqlite/edited.c sqlite/editions.c
          sqlite/file_check.c
          sqlite/format.c sqlite/history.c sqlite/history_walks.c sqlite/lock.c sqlite/names.c sqlite/open_files.c
          sqlite/prune.c sqlite/receipts.c sqlite/registry.c sqlite/rescue.c sqlite/sql.c sqlite/upkeep.c
          ${CMAKE_CURRENT_BINARY_DIR}/scripts.c
          offset_coding.c sqlite/earthworks.c sqlite/offsets.c
  USES wg_proto
  HIDES PkgConfig::sqlite)
