/* Chooses the instruction set that generation runs on. All give the same bits. */
#ifndef WG_SIMD_H
#define WG_SIMD_H

#include "server/gen/base/kernels.h"

/* The kernels that this processor can run, fastest first. The last is "scalar", and after it comes NULL. */
const wg_kernels *wg_kernels_at(size_t index);

/* The fastest if `name` is NULL or empty. NULL, with the choices in `error`, if it cannot run here. */
const wg_kernels *wg_kernels_named(const char *name, wg_error *error);

#endif
