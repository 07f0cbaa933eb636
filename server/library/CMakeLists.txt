set(public_header ${PROJECT_BINARY_DIR}/include/worldgen_host.h)
configure_file(worldgen_host.h ${public_header} COPYONLY)

add_library(worldgen_host SHARED host.c host_options.c)
add_library(worldgen::host ALIAS worldgen_host)
set_target_properties(worldgen_host PROPERTIES OUTPUT_NAME worldgen EXPORT_NAME host
                      VERSION ${PROJECT_VERSION} SOVERSION 0 PUBLIC_HEADER ${public_header})
target_compile_definitions(worldgen_host PRIVATE WG_BUILDING_HOST)
target_compile_options(worldgen_host PRIVATE ${wg_conversion_warnings})
target_include_directories(worldgen_host INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_libraries(worldgen_host PRIVATE wg_net)
target_link_options(worldgen_host PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
add_dependencies(worldgen_host worldgen-import)
