/* The protocol's methods. Each reads its params, and then answers, fails, or hands the request to the live
 * world. */
#ifndef WG_METHODS_H
#define WG_METHODS_H

#include "server/rpc/rpc.h"

/* session_methods.c */
void wg_method_hello(wg_rpc *rpc);
void wg_method_ping(wg_rpc *rpc);
void wg_method_stats(wg_rpc *rpc);
void wg_method_address(wg_rpc *rpc);
void wg_method_reload(wg_rpc *rpc);
void wg_method_view(wg_rpc *rpc);
void wg_method_unview(wg_rpc *rpc);

/* drain_method.c */
void wg_method_drain(wg_rpc *rpc);

/* query_methods.c */
void wg_method_get_chunk(wg_rpc *rpc);
void wg_method_biome_map(wg_rpc *rpc);
void wg_method_field(wg_rpc *rpc);
void wg_method_paths(wg_rpc *rpc);
void wg_method_sample(wg_rpc *rpc);
void wg_method_find(wg_rpc *rpc);
void wg_method_locate(wg_rpc *rpc);
void wg_method_get(wg_rpc *rpc);

/* structure_methods.c */
void wg_method_building(wg_rpc *rpc);
void wg_method_rooms(wg_rpc *rpc);
void wg_method_mesh(wg_rpc *rpc);
void wg_method_stand_in(wg_rpc *rpc);
void wg_method_raycast(wg_rpc *rpc);
void wg_method_zones(wg_rpc *rpc);
void wg_method_explain(wg_rpc *rpc);

/* edit_methods.c */
void wg_method_edit(wg_rpc *rpc);
void wg_method_undo(wg_rpc *rpc);
void wg_method_revert(wg_rpc *rpc);
void wg_method_prune(wg_rpc *rpc);

/* handle_methods.c */
void wg_method_handles(wg_rpc *rpc);
void wg_method_drag(wg_rpc *rpc);

#endif
