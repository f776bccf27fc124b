/* fork, while other threads are inside the library. CUDA does not work in the child, but the rest must. */
#include <stdlib.h>
#include <unistd.h>

#include "churn.h"
#include "marked.h"
#include "processes.h"

static void *inherited;

static int use_what_needs_no_driver(void) {
  release(CPU, inherited, NULL);
  FOR_ALL_FAMILIES(each) {
    if (each != CPU && !run_has(ON_HOST)) continue;
    void *block = allocate(each, 64 * KIB, NULL);
    check_usable(each, block, 64 * KIB, NULL);
    release(each, block, NULL);
  }
  if (run_has(ON_HOST)) OK(gpumem_trim(0));
  return 0;
}

static void fork_during_churn(void) {
  inherited = allocate(CPU, KIB, NULL);
  churn_start();
  for (int run = 1; run <= run_count(); run++) {
    trying("fork %d", run);
    watchdog_restart();
    churn_for(3);
    /* The CUDA runtime's own exit handlers are not made for a forked child. */
    CHECK_THAT(status_of_fork(use_what_needs_no_driver, run_has(ON_GPU) ? _exit : exit), ==, 0);
  }
  churn_stop();
  release(CPU, inherited, NULL);
  check_all_returned();
}

CASE(a_child_can_allocate_and_exit, ANYWHERE) { fork_during_churn(); }

CASE(a_child_can_allocate_and_exit_while_blocks_are_tracked, ON_CPU) {
  OK(gpumem_set_option("debug", "track"));
  fork_during_churn();
}
