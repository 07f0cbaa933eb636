# The Godot addon's extension. Neither target is built by default, since they need Godot for its header.
set(WORLDGEN_GODOT ${CMAKE_CURRENT_SOURCE_DIR}/../godot CACHE FILEPATH "Runs Godot 4.6, on the building machine")
set(WORLDGEN_GODOT_BIN ${CMAKE_CURRENT_SOURCE_DIR}/../addons/worldgen/bin CACHE PATH "Where godot_addon puts its files")

set(header ${CMAKE_CURRENT_BINARY_DIR}/gdextension_interface.h)
add_custom_command(OUTPUT ${header} COMMAND ${WORLDGEN_GODOT} --headless --quiet --dump-gdextension-interface VERBATIM)

add_library(worldgen_godot MODULE EXCLUDE_FROM_ALL extension.c ${header})
target_include_directories(worldgen_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(worldgen_godot PRIVATE ${wg_conversion_warnings})
target_link_libraries(worldgen_godot PRIVATE worldgen_host)
set_target_properties(worldgen_godot PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
set(library_name $<TARGET_FILE_NAME:worldgen_host>)
if(WIN32)
  set_target_properties(worldgen_godot PROPERTIES PREFIX "")
else()
  set(library_name $<TARGET_SONAME_FILE_NAME:worldgen_host>)
endif()

# Fills the addon's bin folder. libworldgen finds the importer beside itself, and the editor runs worldgen.
set(copy ${CMAKE_COMMAND} -E copy_if_different)
add_custom_target(godot_addon
  COMMAND ${CMAKE_COMMAND} -E make_directory ${WORLDGEN_GODOT_BIN}$<$<PLATFORM_ID:Linux>:/worldgen-libraries>
  COMMAND ${copy} $<TARGET_FILE:worldgen_host> ${WORLDGEN_GODOT_BIN}/${library_name}
  COMMAND ${copy} $<TARGET_FILE:worldgen_godot> $<TARGET_FILE:worldgen-import> $<TARGET_FILE:worldgen>
          ${CMAKE_CURRENT_SOURCE_DIR}/worldgen.gdextension ${WORLDGEN_GODOT_BIN}
  VERBATIM)
add_dependencies(godot_addon worldgen_godot worldgen-import worldgen)
