#include "processes.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "blocks.h"

enum { CHILD_SECONDS = 10 };

int run_count(void) {
  const char *asked = getenv("SURVIVAL_RUNS");
  if (!asked) return run_has(ON_GPU) ? 5 : 100;
  if (atoi(asked) < 1) FAIL("SURVIVAL_RUNS is \"%s\", not a positive number", asked);
  return atoi(asked);
}

void watchdog_restart(void) { alarm(6 * CHILD_SECONDS); }

void in_every_run(void (*body)(void)) {
  int run;
  if (child_input(&run, sizeof run)) {
    platform_start();
    body();
    return;
  }
  for (run = 1; run <= run_count(); run++) {
    trying("run %d", run);
    watchdog_restart();
    run_child(&run, sizeof run);
  }
}

int status_of_fork(int (*body)(void), void (*leave)(int)) {
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    alarm(CHILD_SECONDS);
    leave(body());
  }
  return status_of_child(child);
}

int use_every_family(void) {
  FOR_ALL_FAMILIES(each) leave_idle(each, 2, KIB, NULL);
  return 0;
}

static int (*swept)(unsigned n);
static unsigned position;

static int attempt_at_position(void) { return swept(position); }

unsigned sweep(int (*attempt)(unsigned n)) {
  unsigned failures = 0, first = 0;
  swept = attempt;
  for (position = 1;; position++) {
    int status = status_of_fork(attempt_at_position, _exit);
    if (status == SWEEP_PAST_THE_END) break;
    if (status == 0) watchdog_restart(); /* Only then, or 200 attempts that hang would take half an hour. */
    if (status != 0 && failures++ == 0) first = position;
    if (failures == 200) break; /* If every run fails, none ever reports the end. */
  }
  if (failures) FAIL("%u of %u attempts failed, first for n = %u", failures, position, first);
  return position - 1;
}

size_t address_space_bytes(void) {
  size_t pages;
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(file && fscanf(file, "%zu", &pages) == 1);
  fclose(file);
  return pages * (size_t)sysconf(_SC_PAGESIZE);
}

void limit_address_space(size_t room) {
  struct rlimit limit;
  CHECK(getrlimit(RLIMIT_AS, &limit) == 0);
  limit.rlim_cur = address_space_bytes() + room;
  if (limit.rlim_cur > limit.rlim_max) limit.rlim_cur = limit.rlim_max;
  CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}
