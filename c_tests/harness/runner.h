/* What the rest of the harness needs from the runner. */
#ifndef RUNNER_H
#define RUNNER_H

#include "harness.h"

const test_case *current_case(void);
/* Runs a case in a new process. Gives its exit status, or 128 plus the signal that ended it. */
int spawn_case(const test_case *chosen);

#endif
