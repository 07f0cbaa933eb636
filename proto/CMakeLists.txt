# All that differs between systems is written once in each of these folders.
set(system base/posix)
if(WIN32)
  set(system base/windows)
endif()

# All that the client library needs, on msgpack-c alone.
wg_library(wg_wire
  SOURCES base/arena.c base/buffer.c base/error.c base/table.c base/text.c
          address.c layer_names.c
          encoding/frame.c encoding/pack.c encoding/planes.c encoding/read.c
          space/coords.c space/engine_poses.c space/geometry.c space/water.c
          ${system}/clock.c ${system}/roots.c
  USES wg_msgpack m
  HIDES $<$<PLATFORM_ID:Windows>:crypt32>)
if(NOT WORLDGEN_SERVER)
  return()
endif()

wg_library(wg_proto
  SOURCES base/file.c base/hash.c base/partial.c
          chunk.c compress.c feature.c iso_time.c limits.c roles.c rule_set.c tile.c visibility.c
          encoding/json.c encoding/json_parse.c
          space/player_area.c
          ${system}/child.c ${system}/disk.c ${system}/sockets.c ${system}/system.c
  USES wg_wire PkgConfig::jansson Threads::Threads
  HIDES PkgConfig::xxhash PkgConfig::zstd ${CMAKE_DL_LIBS})
if(WIN32)
  target_sources(wg_proto PRIVATE base/windows/native.c)
  target_link_libraries(wg_proto PRIVATE ws2_32)
  # See base/windows/system.c. A program's own stack is as large as its threads'.
  target_link_options(wg_proto INTERFACE LINKER:--wrap=localeconv,--undefined=__wrap_localeconv,--stack=0x800000)
else()
  find_package(Iconv REQUIRED) # a part of glibc, unless the header of GNU libiconv comes first
  target_link_libraries(wg_proto PRIVATE Iconv::Iconv)
endif()

wg_library(wg_command SOURCES base/command.c base/completion.c base/help.c ${system}/process.c USES wg_proto)
