wg_library(wg_gen SOURCES generate.c locate.c raycast.c sought.c base/simd.c base/solid.c USES wg_world)
foreach(folder IN ITEMS furnish ground landmarks paths places regions scatter settlements structures terrain)
  include(${folder}/sources.cmake)
endforeach()

# The kernels, once for each instruction set. simd.c chooses among them at run time.
function(wg_kernels name lanes)
  add_library(wg_kernels_${name} OBJECT
    base/arithmetic.c base/blend.c base/cells.c base/grid_noise.c base/gullies.c base/kernels.c base/point_noise.c
    base/swaths.c base/weave.c scatter/candidates/land_kernel.c scatter/candidates/roll_kernel.c scatter/placing/pose_kernel.c)
  target_link_libraries(wg_kernels_${name} PRIVATE wg_world)
  target_compile_definitions(wg_kernels_${name} PRIVATE WG_KERNELS=${name} WG_LANES=${lanes})
  target_compile_options(wg_kernels_${name} PRIVATE ${wg_conversion_warnings} ${ARGN})
  target_sources(wg_gen PRIVATE $<TARGET_OBJECTS:wg_kernels_${name}>)
endfunction()

wg_kernels(scalar 1 -fno-tree-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  wg_kernels(sse2 4)
  # On Windows GCC aligns the stack to 16 bytes, and then spills vectors as if it were 32.
  wg_kernels(avx2 8 -mavx2 $<$<BOOL:${MINGW}>:-Wa,-muse-unaligned-vector-move>)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  wg_kernels(neon 4)
endif()

# Nothing reads the floating-point flags. Told so, the compiler can turn loops that choose into vectors.
set_source_files_properties(base/arithmetic.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
