/* What the rest of the harness needs from the runner. */
#ifndef RUNNER_H
#define RUNNER_H

#include "harness.h"

enum { EXIT_UNKNOWN_CASE = 2, EXIT_SKIPPED = 77 };

const test_case *current_case(void);
/* Runs a case in a new process, from any thread. Gives its status_of_child. */
int spawn_case(const test_case *chosen);

#endif
