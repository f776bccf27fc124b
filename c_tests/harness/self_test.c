/* The harness itself, where a fault would show only as a rare failure of some other case. */
#include <unistd.h>

#include "runner.h"

enum { THREADS = 8, SPAWNS = 20 };

typedef struct {
  test_case spawned;
  int status;
} errand;

/* No run offers both, so this is only ever spawned, and then skipped. */
CASE(is_skipped_everywhere, ON_HOST | ON_GPU) { FAIL("the runner ignored what a case needs"); }

static void *spawn_repeatedly(void *argument) {
  const errand *given = argument;
  for (int i = 0; i < SPAWNS; i++) CHECK_THAT(spawn_case(&given->spawned), ==, given->status);
  return NULL;
}

CASE(threads_that_spawn_at_once_each_get_the_case_they_named, ANYWHERE) {
  errand errands[] = {{{.file = __FILE__, .name = "is_skipped_everywhere"}, EXIT_SKIPPED},
                      {{.file = __FILE__, .name = "does_not_exist"}, EXIT_UNKNOWN_CASE}};
  pthread_t threads[THREADS];
  recording complaints = recording_start(STDERR_FILENO);
  for (size_t i = 0; i < THREADS; i++) threads[i] = thread_start(spawn_repeatedly, &errands[i % 2]);
  for (size_t i = 0; i < THREADS; i++) thread_join(threads[i]);
  recording_end(complaints);
}
