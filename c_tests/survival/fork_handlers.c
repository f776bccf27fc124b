/* fork, in a program that has fork handlers of its own. */
#include <unistd.h>

#include "marked.h"
#include "processes.h"

enum { FORKERS = 3 };

static void (*prepare_early)(void);
static pthread_t worker;
static atomic_bool stopping;
static atomic_int in_handler;

static void run_early_handler(void) {
  if (prepare_early) prepare_early();
}

/* This runs before any library's constructor, so the handler prepares after libgpumem's. */
static void register_early_handler(void) { pthread_atfork(run_early_handler, NULL, NULL); }
__attribute__((section(".preinit_array"), used)) static void (*const preinit)(void) = register_early_handler;

static void *work_until_stopped(void *unused) {
  while (!stopping) sleep_ms(1);
  use_every_family();
  return unused;
}

static void stop_the_worker(void) {
  stopping = true;
  thread_join(worker);
}

static void fork_beside_a_worker(void) {
  use_every_family();
  worker = thread_start(work_until_stopped, NULL);
  CHECK_THAT(status_of_fork(use_every_family, _exit), ==, 0);
  CHECK(stopping);
}

CASE(a_handler_can_join_a_thread_that_uses_the_library, COLD | ON_HOST) {
  CHECK(pthread_atfork(stop_the_worker, NULL, NULL) == 0);
  fork_beside_a_worker();
}

CASE(a_handler_older_than_the_library_can_join_such_a_thread_after_a_delay, ON_HOST) {
  prepare_early = stop_the_worker;
  fork_beside_a_worker();
}

static void use_the_library_alone(void) {
  CHECK_THAT(++in_handler, ==, 1);
  use_every_family();
  sleep_ms(20);
  in_handler--;
}

static void *fork_twice(void *unused) {
  for (int i = 0; i < 2; i++) CHECK_THAT(status_of_fork(use_every_family, _exit), ==, 0);
  return unused;
}

CASE(no_handler_is_in_the_library_while_another_thread_forks, ON_HOST) {
  pthread_t forkers[FORKERS];
  prepare_early = use_the_library_alone;
  for (size_t i = 0; i < FORKERS; i++) forkers[i] = thread_start(fork_twice, NULL);
  for (size_t i = 0; i < FORKERS; i++) thread_join(forkers[i]);
}

/* Before 2.36, glibc itself makes a fork wait for the handlers of another. */
#if __GLIBC_PREREQ(2, 36)
static void fork_on_another_thread(void) {
  prepare_early = NULL;
  thread_join(thread_start(fork_twice, NULL));
}

CASE(a_handler_older_than_the_library_can_join_a_thread_that_forks_after_a_delay, ON_HOST) {
  prepare_early = fork_on_another_thread;
  CHECK_THAT(status_of_fork(use_every_family, _exit), ==, 0);
}
#endif
