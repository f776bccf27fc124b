/* fork, while another thread's call is held up. */
#include <unistd.h>

#include "failing_malloc.h"
#include "marked.h"
#include "processes.h"

static atomic_bool call_held_up, call_resumed, forked;

static int use_every_family(void) {
  FOR_ALL_FAMILIES(each) leave_idle(each, 2, KIB, NULL);
  return 0;
}

/* Longer than a fork waits for a callback or the driver. */
static void stall(void) {
  call_held_up = true;
  sleep_ms(1200);
  call_resumed = true;
}

static void *allocate_slowly(void *stream) {
  in_next_malloc = stall;
  leave_idle(STREAM, 1, KIB, stream);
  return NULL;
}

static int use_every_family_after_the_call(void) {
  CHECK(call_resumed);
  return use_every_family();
}

CASE(a_fork_waits_for_a_thread_that_stalls_inside_the_library, ON_HOST) {
  use_every_family();
  pthread_t slow = thread_start(allocate_slowly, stream_create());
  CHECK_EVENTUALLY(call_held_up);
  CHECK_THAT(status_of_fork(use_every_family_after_the_call, _exit), ==, 0);
  thread_join(slow);
}

static void *log_an_error(void *unused) {
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_malloc(NULL, 1));
  return unused;
}

static void wait_for_the_fork(void *user, gpumem_log_level level, const char *line) {
  (void)user, (void)level, (void)line;
  call_held_up = true;
  while (!forked) sleep_ms(1);
}

CASE(a_fork_goes_ahead_of_a_callback_that_waits_for_it, ON_HOST) {
  OK(gpumem_set_log_callback(wait_for_the_fork, NULL, GPUMEM_LOG_ERROR));
  pthread_t waiting = thread_start(log_an_error, NULL);
  CHECK_EVENTUALLY(call_held_up);
  CHECK_THAT(status_of_fork(use_every_family, _exit), ==, 0);
  forked = true;
  thread_join(waiting);
}

static void fork_here(void *child, gpumem_log_level level, const char *line) {
  (void)level, (void)line;
  *(pid_t *)child = fork();
}

CASE(the_child_of_a_fork_in_a_callback_guards_its_own_forks, ON_HOST) {
  pid_t child = -1;
  OK(gpumem_set_log_callback(fork_here, &child, GPUMEM_LOG_ERROR));
  log_an_error(NULL);
  if (child == 0) {
    watchdog_restart();
    a_fork_waits_for_a_thread_that_stalls_inside_the_library();
    _exit(0);
  }
  CHECK_THAT(status_of_child(child), ==, 0);
}
