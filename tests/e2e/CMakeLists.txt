# Each test_*.py runs the built programs. They need Debian's python3-msgpack, which only the system's Python sees.
find_program(WORLDGEN_PYTHON python3 HINTS /usr/bin)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
if(NOT WORLDGEN_JWT)
  list(FILTER files EXCLUDE REGEX "^test_player_")
endif()
if(NOT WORLDGEN_POSTGRES)
  list(FILTER files EXCLUDE REGEX "^test_postgres_")
endif()
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${file})
  add_test(NAME e2e.${name} COMMAND ${WORLDGEN_PYTHON} -B -m unittest --buffer test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(e2e.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT WORLDGEN_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

# These run again with their worlds in PostgreSQL, as any can with WORLDGEN_TEST_DB=postgres. They share a server.
if(WORLDGEN_POSTGRES)
  set(again test_stream test_edits test_sql_docs)
  if(NOT WORLDGEN_QUICK)
    list(APPEND again test_revert test_history test_sculpt)
  endif()
  add_test(NAME e2e.postgres_again COMMAND ${WORLDGEN_PYTHON} -B -m unittest --buffer ${again}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(e2e.postgres_again PROPERTIES TIMEOUT 300
                       ENVIRONMENT "WORLDGEN_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};WORLDGEN_TEST_DB=postgres")
endif()

# Tests preload these. A sanitizer calls into them before it is ready to watch anything.
foreach(module IN ITEMS huge_file_limit shifted_clock)
  add_library(${module} MODULE ${module}.c)
  target_compile_options(${module} PRIVATE -fno-sanitize=all)
  target_link_libraries(${module} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

wg_program(game SOURCES game.c USES worldgen_host PkgConfig::jansson Threads::Threads m)
set_target_properties(game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# Its test builds it against release 1. It must compile against today's header too.
wg_library(old_game SOURCES old_game.c USES wg_client)
