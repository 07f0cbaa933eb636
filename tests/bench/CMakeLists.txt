file(GLOB sources CONFIGURE_DEPENDS probe/*.c)
wg_program(worldgen-probe SOURCES ${sources} USES wg_gen wg_client wg_command Threads::Threads)

# A library that is linked only if it is installed. The probes see WG_HAVE_<name>.
function(wg_peer name header library)
  find_path(${name}_INCLUDE ${header})
  find_library(${name}_LIBRARY ${library})
  if(${name}_INCLUDE AND ${name}_LIBRARY)
    target_compile_definitions(worldgen-probe PRIVATE WG_HAVE_${name})
    target_include_directories(worldgen-probe SYSTEM PRIVATE ${${name}_INCLUDE})
    target_link_libraries(worldgen-probe PRIVATE ${${name}_LIBRARY})
  endif()
endfunction()

wg_peer(STB stb/stb_perlin.h stb)
wg_peer(EMBREE embree3/rtcore.h embree3)
