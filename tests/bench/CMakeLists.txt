wg_program(worldgen-bench SOURCES main.c generation.c USES wg_gen wg_command)
target_compile_definitions(worldgen-bench PRIVATE WG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
