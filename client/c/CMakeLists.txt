# Users get one header that stands alone: those that it shares with the daemon are written into it.
set(public_header ${PROJECT_BINARY_DIR}/include/worldgen_client.h)
file(READ worldgen_client.h header)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS worldgen_client.h)
foreach(shared proto/base/status.h proto/space/engine.h proto/layers.h)
  file(READ ${PROJECT_SOURCE_DIR}/${shared} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${shared})
  string(REPLACE "#include \"${shared}\"" "${text}" header "${header}")
endforeach()
string(REPLACE "#undef WG_STATUS_ENUM" "#undef WG_STATUS_ENUM\n#undef WG_STATUS_LIST" header "${header}")
file(CONFIGURE OUTPUT ${public_header} CONTENT "@header@" @ONLY)

wg_library(wg_client
  SOURCES call.c client.c daemons.c decode.c engines.c held_chunks.c host_link.c held_tiles.c lights.c methods.c
          mirror.c transport.c views.c water.c)
target_compile_definitions(wg_client PRIVATE WG_BUILDING_CLIENT)
set(links wg_wire "$<$<PLATFORM_ID:Windows>:ws2_32;bcrypt>")
if(WORLDGEN_TLS)
  target_sources(wg_client PRIVATE tls.c)
  list(APPEND links OpenSSL::SSL)
else()
  target_sources(wg_client PRIVATE no_tls.c)
endif()
if(WORLDGEN_COMPRESSION)
  target_sources(wg_client PRIVATE inflate.c)
  list(APPEND links wg_zstd)
else()
  target_sources(wg_client PRIVATE no_inflate.c)
endif()
target_link_libraries(wg_client PRIVATE ${links})

add_library(worldgen_client SHARED $<TARGET_OBJECTS:wg_client>)
add_library(worldgen::client ALIAS worldgen_client)
set_target_properties(worldgen_client PROPERTIES OUTPUT_NAME worldgen-client EXPORT_NAME client
                      VERSION ${PROJECT_VERSION} SOVERSION 0 PUBLIC_HEADER ${public_header} LINKER_LANGUAGE C)
target_include_directories(worldgen_client INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_libraries(worldgen_client PRIVATE ${links})
# What is linked in statically, as msgpack-c may be, must not show through.
target_link_options(worldgen_client PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>
                                            $<$<BOOL:${MINGW}>:-static-libgcc>)

if(WORLDGEN_PROGRAMS)
  wg_program(worldgen-client
    SOURCES tool/call.c tool/crowd.c tool/load.c tool/main.c tool/tool.c tool/watch.c
    USES wg_client wg_command wg_proto)
endif()
