/* What worldgen is made to do while things fail. */
#ifndef SCENARIOS_H
#define SCENARIOS_H

#include "tests/faults/trial.h"

/* Each list ends with a name of NULL. A control has a mistake built in, which a trial must find. */
extern const scenario scenarios[], controls[];

#endif
