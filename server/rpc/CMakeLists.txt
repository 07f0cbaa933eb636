wg_library(wg_rpc
  SOURCES edit_methods.c peer.c query_methods.c rpc.c session_methods.c structure_methods.c tokens.c
  USES wg_live)
