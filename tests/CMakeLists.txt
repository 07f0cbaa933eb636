add_subdirectory(unit)
add_subdirectory(e2e)
add_subdirectory(bench)
