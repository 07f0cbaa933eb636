/* A prop as it is seen from very far away, where a forest has tens of thousands. */
#ifndef WG_STAND_IN_OUTLINE_H
#define WG_STAND_IN_OUTLINE_H

#include "proto/base/buffer.h"

/* At most twenty triangles: a spindle about the Y axis, with the height, the girth and the colour of a shape.
 * Both buffers hold wg_shape_vertex, and the caller frees the new one. */
wg_buffer wg_outline_of(const wg_buffer *buffer);

#endif
