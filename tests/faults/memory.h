/* Memory that runs out on cue. A program that links this has its malloc replaced, in every library too. */
#ifndef MEMORY_H
#define MEMORY_H

#include "tests/faults/fault.h"

extern fault memory_fault;

/* How many blocks have been allocated and not freed. */
size_t memory_blocks(void);

#endif
