# Each test_*.c is a program of its own. The other files here are shared between them.
add_library(wg_test_support STATIC scene.c)
target_compile_definitions(wg_test_support PUBLIC WG_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           WG_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(wg_test_support PUBLIC wg_net wg_export wg_client PkgConfig::cmocka)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_(.*)\\.c$" "\\1" name ${file})
  add_executable(test_${name} ${file})
  target_link_libraries(test_${name} PRIVATE wg_test_support)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit.${name} COMMAND test_${name})
  set_tests_properties(unit.${name} PROPERTIES TIMEOUT 300)
endforeach()
