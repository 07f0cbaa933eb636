# For ./run, which compares what other compilers and processors generate with what this build does.
wg_program(golden_hashes SOURCES hashes.c USES wg_gen)
wg_program(golden_freeze SOURCES freeze.c USES wg_world)
