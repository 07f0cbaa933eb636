wg_library(wg_mesh
  SOURCES bvh_branches.c bvh_build.c bvh_search.c bvh_twigs.c choice.c import.c measure.c mesh.c objects.c triangles.c
  USES wg_proto)

# bvh_cast.c, once for each number of lanes. wg_bvh_cast chooses among them at run time.
function(wg_bvh_cast lanes)
  add_library(wg_bvh_cast_${lanes} OBJECT bvh_cast.c)
  target_link_libraries(wg_bvh_cast_${lanes} PRIVATE wg_proto)
  target_compile_definitions(wg_bvh_cast_${lanes} PRIVATE WG_LANES=${lanes})
  target_compile_options(wg_bvh_cast_${lanes} PRIVATE ${wg_conversion_warnings} ${ARGN})
  target_sources(wg_mesh PRIVATE $<TARGET_OBJECTS:wg_bvh_cast_${lanes}>)
endfunction()

wg_bvh_cast(4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # On Windows GCC aligns the stack to 16 bytes, and then spills vectors as if it were 32.
  wg_bvh_cast(8 -mavx2 $<$<BOOL:${MINGW}>:-Wa,-muse-unaligned-vector-move>)
endif()
