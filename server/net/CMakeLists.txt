wg_library(wg_net
  SOURCES connection.c edit_methods.c listener.c peer.c query_methods.c rpc.c server.c session_methods.c
          structure_methods.c tokens.c
  USES wg_live
  HIDES PkgConfig::uv)
