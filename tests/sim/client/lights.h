/* What docs/protocol.md promises of lights. Near a boundary it allows either tier, and so does this. */
#ifndef SIM_LIGHTS_H
#define SIM_LIGHTS_H

#include "tests/sim/client/replica.h"

void lights_apply(replica *self, wg_value message);

/* For a viewer that has been told all there is. */
void lights_check(const replica *self, size_t index);

void lights_put_out(replica *self, size_t index);

#endif
