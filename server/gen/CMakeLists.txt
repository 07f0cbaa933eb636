wg_library(wg_gen
  SOURCES block.c building.c candidate.c collection.c draft.c generate.c grid_candidates.c ground.c land.c
          mesh_candidates.c mesh_samples.c painted.c pieces.c plan.c plan_surfaces.c pose.c raycast.c rooms.c
          scatter.c simd.c sites.c spacing.c surroundings.c trace.c windows.c zones.c
  USES wg_world)

# kernels.c, once for each instruction set. simd.c chooses among them at run time.
function(wg_kernels name lanes)
  add_library(wg_kernels_${name} OBJECT kernels.c)
  target_link_libraries(wg_kernels_${name} PRIVATE wg_world)
  target_compile_definitions(wg_kernels_${name} PRIVATE WG_KERNELS=${name} WG_LANES=${lanes})
  target_compile_options(wg_kernels_${name} PRIVATE -Wconversion ${ARGN})
  target_sources(wg_gen PRIVATE $<TARGET_OBJECTS:wg_kernels_${name}>)
endfunction()

wg_kernels(scalar 1 -fno-tree-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  wg_kernels(sse2 4)
  wg_kernels(avx2 8 -mavx2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  wg_kernels(neon 4)
endif()
