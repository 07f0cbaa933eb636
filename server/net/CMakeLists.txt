wg_library(wg_net
  SOURCES connection.c edit_methods.c http.c listener.c metrics.c origins.c peer.c query_methods.c rpc.c
          runner.c server.c session_methods.c site.c structure_methods.c tcp.c tokens.c watch.c websocket.c
  USES wg_live
  HIDES PkgConfig::uv PkgConfig::websockets)
