/* What the stage's database and its backup hold, as whoever opens them next would find it. */
#ifndef INSPECT_H
#define INSPECT_H

#include "proto/base/error.h"

#include <stdint.h>

/* Hashes. A database that has nothing in it is the same as none. */
typedef struct holdings {
    uint64_t records; /* the definition, the edits with their history and receipts, and all of the backup */
    uint64_t chunks;  /* which are stored, and their features */
} holdings;

/* Fails unless both verify, under the definition that they record. Nothing is changed. */
holdings inspect(wg_error *error);

/* The same, when nothing has the database open. It must also open for writing, and hold the same then. */
holdings inspect_closed(wg_error *error);

#endif
