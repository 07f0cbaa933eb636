/* The stored form of a chunk's offsets, for any back end. It loses nothing.
 *
 * Each offset is taken less the one before it. A difference is then written as a varint, with its sign in the
 * lowest bit; a 0 is followed by a varint that counts the further zeros. So untouched and evenly raised
 * ground take next to nothing. */
#ifndef WG_OFFSET_CODING_H
#define WG_OFFSET_CODING_H

#include "storage/earthworks.h"

/* Appends to `out`. It writes nothing if all are 0. */
void wg_offsets_encode(const wg_offsets *offsets, wg_buffer *out);

/* Fills `steps`. False if the bytes are not those of offsets with this `side`. */
bool wg_offsets_decode(const uint8_t *bytes, size_t size, wg_offsets *offsets);

/* The same for a part of a stroke. Bad bytes are a damaged database. */
wg_status wg_stroke_part_decode(const wg_stroke_part *part, wg_offsets *steps, wg_error *error);

#endif
