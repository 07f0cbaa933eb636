set(sources call.c client.c decode.c engines.c held.c lights.c methods.c mirror.c transport.c views.c)

# Users get one header that stands alone: those that it shares with the daemon are written into it.
set(public_header ${PROJECT_BINARY_DIR}/include/worldgen_client.h)
file(READ worldgen_client.h header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS worldgen_client.h)
foreach(shared proto/base/status.h proto/engine.h proto/layers.h)
  file(READ ${PROJECT_SOURCE_DIR}/${shared} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${shared})
  string(REPLACE "#include \"${shared}\"" "${text}" header "${header}")
endforeach()
file(CONFIGURE OUTPUT ${public_header} CONTENT "@header@" @ONLY)

wg_library(wg_client SOURCES ${sources} HIDES wg_wire)

add_library(worldgen_client SHARED $<TARGET_OBJECTS:wg_client>)
set_target_properties(worldgen_client PROPERTIES OUTPUT_NAME worldgen-client VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(worldgen_client INTERFACE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(worldgen_client PRIVATE wg_wire)

wg_program(worldgen-client
  SOURCES tool/call.c tool/crowd.c tool/load.c tool/main.c tool/tool.c tool/watch.c
  USES wg_client wg_command wg_proto)
