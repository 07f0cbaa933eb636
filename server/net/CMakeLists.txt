wg_library(wg_net
  SOURCES listener.c server.c supervisor.c tcp.c
          connection/connection.c connection/credentials.c connection/tls.c
          http/http.c http/metrics.c http/origins.c http/routes.c http/websocket.c
  USES wg_host
  HIDES PkgConfig::websockets PkgConfig::openssl)
