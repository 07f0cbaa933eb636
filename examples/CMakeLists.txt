# Built as a user would build it: against the one header and the shared library.
wg_program(walk SOURCES walk.c USES worldgen_client)
if(WORLDGEN_SERVER)
  wg_program(single_player SOURCES single_player.c USES worldgen_client worldgen_host)
endif()
