wg_library(wg_faulty_disk SOURCES disk.c fault.c platter.c USES wg_proto Threads::Threads HIDES PkgConfig::sqlite)
wg_library(wg_turns SOURCES turns.c USES wg_host)

if(WORLDGEN_SANITIZE MATCHES thread)
  return()
endif()

# Its own arena and buffer take the place of the library's.
wg_program(faults
  SOURCES client.c controls.c disk_calls.c inspect.c main.c memory.c scenarios.c sites.c stage.c talk.c trial.c
          ${PROJECT_SOURCE_DIR}/proto/base/arena.c ${PROJECT_SOURCE_DIR}/proto/base/buffer.c
  USES wg_faulty_disk wg_turns wg_test_support PkgConfig::sqlite)
target_compile_definitions(faults PRIVATE WG_EXACT_ALLOCATION=1)
foreach(call access flock fopen fread fsync open pthread_create rename unlink)
  target_link_options(faults PRIVATE LINKER:--wrap=${call})
endforeach()
# A sanitizer calls malloc before it is ready to check anything.
set_source_files_properties(memory.c fault.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-builtin")
set_target_properties(faults PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(faults worldgen-import)

function(fault_test name)
  add_test(NAME faults.${name} COMMAND faults ${ARGN})
  set_tests_properties(faults.${name} PROPERTIES TIMEOUT 300
                       ENVIRONMENT WORLDGEN_IMPORTER=$<TARGET_FILE:worldgen-import>)
endfunction()

function(control kind name finding)
  fault_test(control_${name} ${kind} every ${name})
  set_tests_properties(faults.control_${name} PROPERTIES PASS_REGULAR_EXPRESSION "at call [1-9].*${finding}")
endfunction()

# `./dev faults` fails every call, which takes far longer.
set(kinds once lasting disk power)
set(strides 1 6 3 1)
if(WORLDGEN_SANITIZE AND WORLDGEN_QUICK)
  set(kinds once lasting disk) # a power cut takes the paths of a failing disk
  set(strides 23 49 17) # mostly not the calls that the plain build fails
elseif(WORLDGEN_SANITIZE)
  set(strides 6 12 8 8)
elseif(WORLDGEN_QUICK)
  set(strides 2 12 6 2)
endif()
foreach(kind stride IN ZIP_LISTS kinds strides)
  fault_test(${kind} ${kind} ${stride})
endforeach()
if(NOT WORLDGEN_SANITIZE)
  control(power sync_off "do not hold the 1 steps")
  control(power sync_normal "do not hold the 1 steps")
endif()
control(once leaky "leaked")
control(once careless "wrong result")
