# The files that `worldgen init` writes.
set(template_files demo/world.yaml demo/furniture.csv demo/grotto.glb minimal/world.yaml rooms/world.yaml
    cave/world.yaml cave/grotto.glb)

set(rows "")
foreach(path IN LISTS template_files)
  cmake_path(GET path PARENT_PATH template)
  cmake_path(GET path FILENAME name)
  wg_file_literal(${PROJECT_SOURCE_DIR}/examples/${path} bytes)
  file(SIZE ${PROJECT_SOURCE_DIR}/examples/${path} size)
  string(APPEND rows "{\"${template}\", \"${name}\", ${bytes}, ${size}},\n")
endforeach()
file(CONFIGURE OUTPUT templates.c @ONLY CONTENT
  "#include \"server/cli/templates.h\"\nconst wg_template_file wg_template_files[] = {\n@rows@{0}};\n")

wg_program(worldgen
  SOURCES main.c cli.c feature_file.c filling.c heightmap.c mesh_report.c mesh_scene.c progress.c recipe.c
          survey.c apply.c backup.c check.c explain.c export.c init.c map.c populate.c pregen.c schema.c serve.c
          verify.c
          ${CMAKE_CURRENT_BINARY_DIR}/templates.c
  USES wg_command wg_net wg_export PkgConfig::uv)
add_dependencies(worldgen worldgen-import)
