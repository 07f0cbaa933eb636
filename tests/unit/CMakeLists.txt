# Each test_*.c is a program of its own, in the folder of the source that it tests. They share support/.
add_library(wg_test_support STATIC support/daemon.c support/road_survey.c support/scene.c support/wire.c)
target_compile_definitions(wg_test_support PUBLIC WG_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           WG_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(wg_test_support PUBLIC wg_daemon wg_export wg_client wg_signing PkgConfig::cmocka)
add_dependencies(wg_test_support worldgen)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
if(NOT WORLDGEN_JWT)
  list(REMOVE_ITEM files client/test_client_renewal.c)
endif()
foreach(file IN LISTS files)
  string(REGEX REPLACE "^.*/test_(.*)\\.c$" "\\1" name ${file})
  add_executable(test_${name} ${file})
  target_link_libraries(test_${name} PRIVATE wg_test_support)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit.${name} COMMAND test_${name})
  set_tests_properties(unit.${name} PROPERTIES TIMEOUT 300
                       ENVIRONMENT WORLDGEN_IMPORTER=$<TARGET_FILE:worldgen-import>)
endforeach()
target_link_options(test_server PRIVATE LINKER:--wrap=malloc LINKER:--wrap=calloc)
target_link_libraries(test_host PRIVATE worldgen_host)
foreach(name IN ITEMS cap format log_writes sql)
  target_link_libraries(test_${name} PRIVATE PkgConfig::sqlite)
endforeach()

# What a user of a shared library gets. Each header check runs if its compiler is there.
set(strict -fsyntax-only -pedantic -Wall -Wextra -Werror)
set(client_needs "msgpack-?c|ssl|crypto|zstd")
set(host_needs "${client_needs}|uv|sqlite3|yaml-0|xxhash|jansson|png16|z|csv|jwt|iconv")
set(global "stdout|stderr|printf|puts|perror|_?exit|setlocale|(__sysv_)?signal|sigaction|uv_signal_start|uv_queue_work")
string(APPEND global "|uv_default_loop|mallopt|chdir|umask|setenv|sqlite3_config")
find_program(WG_CXX NAMES c++ g++ clang++)
foreach(library IN ITEMS client host)
  set(header ${PROJECT_BINARY_DIR}/include/worldgen_${library}.h)
  add_test(NAME unit.${library}_header_as_c99 COMMAND ${CMAKE_C_COMPILER} -std=c99 ${strict} -x c ${header})
  if(WG_CXX)
    add_test(NAME unit.${library}_header_as_cxx COMMAND ${WG_CXX} -std=c++11 ${strict} -x c++ ${header})
  endif()
  if(CMAKE_NM AND CMAKE_READELF AND NOT WORLDGEN_SANITIZE)
    add_test(NAME unit.${library}_exports
      COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DREADELF=${CMAKE_READELF} -DHEADER=${header}
              -DLIBRARY=$<TARGET_FILE:worldgen_${library}> -DNEEDS=${${library}_needs} -DSHUNS=${global}
              -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
  endif()
endforeach()

wg_program(kernel_bits SOURCES server/gen/base/kernel_bits.c USES wg_gen)
set_target_properties(kernel_bits PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME unit.kernel_bits COMMAND kernel_bits)
