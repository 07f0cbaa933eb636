# Runs on the staged files, just before CPack packs them.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
if(NOT EXISTS ${share}/worldgen/viewer/index.html)
  message(FATAL_ERROR "The viewer has not been built. `./dev package` builds it, and then the package.")
endif()
file(RENAME ${share}/doc/worldgen/LICENSE ${share}/doc/worldgen/copyright)
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
