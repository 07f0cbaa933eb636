/* Which of a run of calls fail. Any thread may make the calls. */
#ifndef FAULT_H
#define FAULT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed, when no call fails. */
typedef struct fault {
    atomic_size_t calls, first, last, struck;
    void (*on_call)(size_t call); /* under shelter; may be NULL */
} fault;

/* Counts from 1 again. Calls `first` to `last` will fail: SIZE_MAX is for ever, and 0, 0 is none. */
void fault_arm(fault *self, size_t first, size_t last);

/* Counts a call, and says whether it fails. */
bool fault_strikes(fault *self);

/* While it is above 0, this thread's calls are the test's own: they are not counted, and never fail. */
extern _Thread_local int fault_shelter;

#endif
