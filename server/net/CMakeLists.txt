# What the daemon and the library share. libwebsockets has global state, so HTTP is the daemon's alone.
wg_library(wg_net
  SOURCES listener.c pipes.c server.c tcp.c
          connection/connection.c connection/credentials.c connection/tls.c
  USES wg_host
  HIDES PkgConfig::openssl)

wg_library(wg_daemon
  SOURCES daemon.c supervisor.c
          http/http.c http/metrics.c http/origins.c http/routes.c http/websocket.c
  USES wg_net
  HIDES PkgConfig::websockets PkgConfig::openssl)
