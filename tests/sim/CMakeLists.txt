wg_library(wg_sim
  SOURCES rest.c
          client/inbox.c client/lights.c client/near.c client/player.c client/replica.c client/replies.c
          client/tiles.c
          daemon/host.c daemon/line.c
          model/check.c model/draft.c model/earth.c model/ledger.c model/model.c model/prunings.c model/rows.c
          model/undoing.c model/worlds.c
  USES wg_test_support wg_faulty_disk PkgConfig::sqlite PkgConfig::uv)
wg_program(sim SOURCES asks.c main.c play.c USES wg_sim)
add_executable(test_live test_live.c)
target_link_libraries(test_live PRIVATE wg_sim)
add_executable(test_patches test_patches.c)
target_link_libraries(test_patches PRIVATE wg_turns wg_test_support)
set_target_properties(sim test_live test_patches PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(WORLDGEN_SANITIZE AND WORLDGEN_QUICK)
  add_test(NAME sim.seeds COMMAND sim 60 201) # not those that the plain build plays
else()
  add_test(NAME sim.seeds COMMAND sim 200)
endif()
# Seeds that once failed. They reach the same corners only while the simulation throws its dice as it did.
add_test(NAME sim.corners COMMAND sh -ec [[for seed; do "$0" 1 "$seed"; done]] $<TARGET_FILE:sim>
  1186 2902 # streaming
  1857 2461 4076 5140 # stopping, refusing and waking
  4485 6061 7727 # a light has moved out of a chunk whose claim is still unchecked
)
add_test(NAME sim.scenes COMMAND test_live)
add_test(NAME sim.patches COMMAND test_patches)

# In another process, with other addresses and other junk in fresh memory, the same seeds send the same bytes.
add_test(NAME sim.replay COMMAND sh -ec [[
  first=$("$0" 8)
  again=$(MALLOC_PERTURB_=90 "$0" 8)
  other=$("$0" 1)
  printf '%s\n' "$first" "$again" "$other"
  [ "$first" = "$again" ]
  [ "${first##* }" != "${other##* }" ]
]] $<TARGET_FILE:sim>)
set_tests_properties(sim.seeds sim.corners sim.scenes sim.patches sim.replay PROPERTIES TIMEOUT 300)
