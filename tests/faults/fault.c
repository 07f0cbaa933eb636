#include "tests/faults/fault.h"

_Thread_local int fault_shelter;

void fault_arm(fault *self, size_t first, size_t last)
{
    self->calls = self->struck = 0;
    self->first = first;
    self->last = last;
}

bool fault_strikes(fault *self)
{
    if (fault_shelter > 0)
        return false;
    size_t call = ++self->calls;
    bool strikes = call >= self->first && call <= self->last;
    self->struck += strikes;
    fault_shelter++;
    if (self->on_call)
        self->on_call(call);
    fault_shelter--;
    return strikes;
}
