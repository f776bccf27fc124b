#include "together.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runner.h"

static const char PROGRESS_VARIABLE[] = "TEST_PROGRESS_FD";

static test_case shared[100];
static size_t shared_count;

void register_shared_case(const char *name, unsigned needs, void (*run)(void)) {
  CHECK(shared_count < COUNT_OF(shared));
  shared[shared_count++] = (test_case){.name = name, .needs = needs, .run = run};
}

static void restore_defaults(void) {
  static const char *const defaults[][2] = {
      {"limit", "none"}, {"size_step", "512"}, {"cache_after", "0"}, {"pressure_threshold", "75%"}};
  OK(gpumem_set_manager(NULL));
  OK(gpumem_set_oom_callback(NULL, NULL));
  OK(gpumem_set_log_callback(NULL, NULL, GPUMEM_LOG_WARNING));
  for (size_t i = 0; i < COUNT_OF(defaults); i++) OK(gpumem_set_option(defaults[i][0], defaults[i][1]));
  CHECK_THAT(device_stats().live_blocks, ==, 0);
  CHECK_THAT(held_after_trim(), ==, 0);
}

/* The length of the file `progress` is the number of cases begun, by this process and those before it. */
static size_t cases_begun(int progress) { return (size_t)lseek(progress, 0, SEEK_END); }

static void run_the_rest(int progress) {
  platform_start();
  while (cases_begun(progress) < shared_count) {
    const test_case *next = &shared[cases_begun(progress)];
    CHECK(write(progress, ".", 1) == 1);
    if (!run_has(next->needs)) continue;
    trying("%s", next->name);
    next->run();
    restore_defaults();
  }
}

/* A failure ends its process, so a new one takes up the cases that follow. */
CASE(every_shared_case_in_one_process, ON_DRIVER | WITH_DEFAULTS | COLD) {
  if (getenv(PROGRESS_VARIABLE)) {
    run_the_rest(atoi(getenv(PROGRESS_VARIABLE)));
    return;
  }
  int progress = memfd_create("progress", 0), failures = 0;
  char number[16];
  snprintf(number, sizeof number, "%d", progress);
  setenv(PROGRESS_VARIABLE, number, 1);
  for (size_t begun = 0; begun < shared_count;) {
    int status = spawn_case(current_case());
    CHECK_THAT(cases_begun(progress), >, begun);
    begun = cases_begun(progress);
    if (status != 0) fprintf(stderr, "failure %d was in %s\n", ++failures, shared[begun - 1].name);
  }
  CHECK_THAT(failures, ==, 0);
}
