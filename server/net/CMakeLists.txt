wg_library(wg_net
  SOURCES connection.c credentials.c edit_methods.c http.c listener.c metrics.c origins.c peer.c
          query_methods.c rpc.c runner.c server.c session_methods.c site.c structure_methods.c supervisor.c
          tcp.c tls.c tokens.c watch.c websocket.c
  USES wg_live
  HIDES PkgConfig::uv PkgConfig::websockets PkgConfig::openssl)
