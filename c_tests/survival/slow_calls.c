/* fork, while another thread's call is held up. */
#include <stdlib.h>
#include <unistd.h>

#include "failing_malloc.h"
#include "marked.h"
#include "processes.h"

static atomic_bool call_held_up, call_resumed, released;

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

static void *fork_once_held_up(void *unused) {
  CHECK_EVENTUALLY(call_held_up);
  CHECK_THAT(status_of_fork(use_every_family_after_the_call, _exit), ==, 0);
  return unused;
}

CASE(a_fork_waits_for_a_thread_that_stalls_inside_the_library, ON_HOST) {
  use_every_family();
  pthread_t slow = thread_start(allocate_slowly, stream_create());
  fork_once_held_up(NULL);
  thread_join(slow);
}

static void stall_next_malloc(void) { in_next_malloc = stall; }

CASE(a_fork_waits_for_the_report_at_exit, COLD | ON_HOST) {
  OK(gpumem_set_option("debug", "track"));
  allocate(CPU, KIB, NULL);
  thread_start(fork_once_held_up, NULL);
  atexit(stall_next_malloc);
}

static void *log_an_error(void *unused) {
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_malloc(NULL, 1));
  return unused;
}

static void wait_until_released(void *user, gpumem_log_level level, const char *line) {
  (void)user, (void)level, (void)line;
  call_held_up = true;
  while (!released) sleep_ms(1);
}

static pthread_t hold_a_call_in_a_callback(void) {
  OK(gpumem_set_log_callback(wait_until_released, NULL, GPUMEM_LOG_ERROR));
  pthread_t waiting = thread_start(log_an_error, NULL);
  CHECK_EVENTUALLY(call_held_up);
  return waiting;
}

CASE(a_fork_goes_ahead_of_a_callback_that_waits_for_it, ON_HOST) {
  pthread_t waiting = hold_a_call_in_a_callback();
  CHECK_THAT(status_of_fork(use_every_family, _exit), ==, 0);
  released = true;
  thread_join(waiting);
}

static void *fork_again_and_again(void *unused) {
  while (!released) CHECK_THAT(status_of_fork(use_every_family, _exit), ==, 0);
  return unused;
}

CASE(one_slow_fork_after_another_does_not_keep_calls_out, ON_HOST) {
  pthread_t threads[3] = {hold_a_call_in_a_callback()};
  for (size_t i = 1; i < COUNT_OF(threads); i++, sleep_ms(200)) {
    threads[i] = thread_start(fork_again_and_again, NULL);
  }
  leave_idle(CPU, 1, KIB, NULL);
  released = true;
  for (size_t i = 0; i < COUNT_OF(threads); i++) thread_join(threads[i]);
}

static void *fork_once(void *child) {
  if ((*(pid_t *)child = fork()) == 0) _exit(0);
  return NULL;
}

CASE(a_fork_is_not_cancelled_while_it_waits, ON_HOST) {
  pthread_t waiting = hold_a_call_in_a_callback();
  pid_t child = -1;
  pthread_t forker = thread_start(fork_once, &child);
  CHECK(pthread_cancel(forker) == 0);
  thread_join(forker);
  CHECK_THAT(status_of_child(child), ==, 0);
  released = true;
  thread_join(waiting);
}

static int32_t retry_until_released(void *user, size_t bytes, gpumem_kind kind, int32_t device,
                                    int32_t attempt) {
  (void)user, (void)bytes, (void)kind, (void)device, (void)attempt;
  call_held_up = true;
  return !released;
}

static void *ask_for_too_much(void *unused) {
  void *block;
  FAILS_WITH(GPUMEM_ERROR_OUT_OF_MEMORY, gpumem_malloc(&block, 48 * MIB));
  return unused;
}

CASE(a_fork_catches_calls_that_keep_coming_back_from_a_callback, COLD | ON_HOST) {
  OK(gpumem_set_option("limit", "64M"));
  void *most = allocate(PLAIN, 48 * MIB, NULL);
  OK(gpumem_set_oom_callback(retry_until_released, NULL));
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT_OF(threads); i++) threads[i] = thread_start(ask_for_too_much, NULL);
  CHECK_EVENTUALLY(call_held_up);
  for (int i = 0; i < 3; i++) CHECK_THAT(status_of_fork(use_every_family, _exit), ==, 0);
  released = true;
  for (size_t i = 0; i < COUNT_OF(threads); i++) thread_join(threads[i]);
  release(PLAIN, most, NULL);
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
