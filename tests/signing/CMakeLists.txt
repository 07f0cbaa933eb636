wg_library(wg_signing SOURCES signing.c USES wg_wire HIDES PkgConfig::openssl)
