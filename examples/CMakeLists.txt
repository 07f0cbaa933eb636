# Built as a user would build it: against the one header and the shared library.
wg_program(walk SOURCES walk.c USES worldgen_client)
