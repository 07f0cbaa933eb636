/* The compressed form of an encoded chunk. Each part is compressed alone, so any choice of parts is still a
 * few copies. */
#ifndef WG_COMPRESS_H
#define WG_COMPRESS_H

#include "proto/chunk.h"

/* For one thread. It starts as NULL, and is made when it is first needed. */
typedef struct wg_compressor wg_compressor;
void wg_compressor_free(wg_compressor *compressor);

/* Returns memory for free(), or NULL with a failure. It has `parts`, which `plain` must have, and any others
 * that are the same as one of them. Only wg_pack_compressed_chunk_start can write it. */
wg_encoded_chunk *wg_chunk_compress(wg_compressor **compressor, const wg_encoded_chunk *plain, unsigned parts,
                                    wg_error *error);

/* `buffer` has so many entries of a map from `start` on. This puts the bin of their frame in their place. */
void wg_compress_tail(wg_compressor **compressor, wg_buffer *buffer, size_t start, size_t entries,
                      wg_error *error);

/* As wg_pack_chunk_start. wg_pack_chunk_layers writes the rest. */
void wg_pack_compressed_chunk_start(wg_buffer *out, const wg_encoded_chunk *chunk, unsigned parts);

#endif
