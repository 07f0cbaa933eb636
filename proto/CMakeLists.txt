# All that the client library needs, on msgpack-c alone.
wg_library(wg_wire
  SOURCES base/arena.c base/buffer.c base/error.c base/table.c base/text.c
          address.c coords.c engine_poses.c frame.c geometry.c layer_names.c pack.c planes.c read.c
  USES wg_msgpack m)
if(NOT WORLDGEN_SERVER)
  return()
endif()

wg_library(wg_proto
  SOURCES base/hash.c base/partial.c base/system.c chunk.c compress.c feature.c iso_time.c json.c
          json_parse.c limits.c player_area.c roles.c rule_set.c tile.c visibility.c
  USES wg_wire PkgConfig::jansson Threads::Threads
  HIDES PkgConfig::xxhash PkgConfig::zstd ${CMAKE_DL_LIBS})

wg_library(wg_command SOURCES base/command.c base/completion.c base/help.c USES wg_wire)
