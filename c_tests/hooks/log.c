/* The log callback. */
#include <stdlib.h>
#include <unistd.h>

#include "journal.h"

static void free_a_foreign_pointer(void) {
  int foreign;
  FAILS_WITH(GPUMEM_ERROR_INVALID_POINTER, gpumem_free(&foreign));
}

CASE(a_callback_gets_the_levels_that_it_asked_for, ON_CPU | WITH_POOLS) {
  set_limit(16 * MIB);
  for (gpumem_log_level most = GPUMEM_LOG_REPORT; most <= GPUMEM_LOG_INFO; most++) {
    journal log;
    journal_start(&log, most);
    FOR_DEVICE_FAMILIES(each) leave_idle(each, 1, 12 * MIB, NULL);
    leave_idle(PLAIN, 1, 16 * MIB, NULL);
    free_a_foreign_pointer();
    CHECK_THAT(log.at_level[GPUMEM_LOG_ERROR], ==, most >= GPUMEM_LOG_ERROR);
    CHECK_THAT(log.at_level[GPUMEM_LOG_INFO] > 0, ==, most == GPUMEM_LOG_INFO);
    if (most >= GPUMEM_LOG_ERROR) CHECK_MENTIONS(log.text, gpumem_last_error());
  }
}

CASE(a_warning_goes_to_the_callback_and_not_to_stderr, ON_HOST) {
  setenv("GPUMEM_LIMIT", "plenty", 1);
  journal log;
  recording errors = recording_start(STDERR_FILENO);
  journal_start(&log, GPUMEM_LOG_WARNING);
  allocate(PLAIN, KIB, NULL);
  CHECK_THAT(log.at_level[GPUMEM_LOG_WARNING], ==, 1);
  CHECK_MENTIONS(log.text, "plenty");
  journal_stop();
  free_a_foreign_pointer();
  CHECK(!recording_end(errors)[0]);
}

static atomic_size_t lines_heard;

static void use_the_library(void *user, gpumem_log_level level, const char *line) {
  (void)user, (void)level, (void)line;
  lines_heard++;
  FOR_ALL_FAMILIES(each) leave_idle(each, 1, KIB, NULL);
  OK(gpumem_trim(0));
  OK(gpumem_set_option("idle_seconds", "10"));
  CHECK(gpumem_set_option("no_such_option", "1") != GPUMEM_SUCCESS); /* must not recurse for ever */
}

SHARED_CASE(a_callback_may_use_the_library_and_fail_without_hiding_the_callers_error, ANYWHERE) {
  lines_heard = 0;
  OK(gpumem_set_log_callback(use_the_library, NULL, GPUMEM_LOG_INFO));
  set_limit(32 * MIB);
  FOR_DEVICE_FAMILIES(each) leave_idle(each, 1, 20 * MIB, NULL);
  OK(gpumem_print_pools(0));
  void *refused;
  FAILS_WITH(GPUMEM_ERROR_OUT_OF_MEMORY, gpumem_malloc(&refused, 64 * MIB));
  CHECK_MENTIONS(gpumem_last_error(), "limit");
  CHECK_THAT(lines_heard, >=, 2);
}

static void resign(void *user, gpumem_log_level level, const char *line) {
  (void)user, (void)level, (void)line;
  lines_heard++;
  journal_stop();
}

CASE(a_callback_may_remove_itself, ON_HOST) {
  OK(gpumem_set_log_callback(resign, NULL, GPUMEM_LOG_ERROR));
  free_a_foreign_pointer();
  free_a_foreign_pointer();
  CHECK_THAT(lines_heard, ==, 1);
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_set_log_callback(resign, NULL, -1));
}

static _Thread_local size_t heard_here;

static void count_on_this_thread(void *user, gpumem_log_level level, const char *line) {
  (void)user, (void)level, (void)line;
  heard_here++;
}

static void *fail_repeatedly(void *unused) {
  for (size_t failures = 1; failures <= 2000; failures++) {
    free_a_foreign_pointer();
    CHECK_THAT(heard_here, ==, failures);
  }
  return unused;
}

CASE(each_thread_hears_of_its_own_failure_before_the_call_returns, ON_HOST) {
  OK(gpumem_set_log_callback(count_on_this_thread, NULL, GPUMEM_LOG_ERROR));
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT_OF(threads); i++) threads[i] = thread_start(fail_repeatedly, NULL);
  for (size_t i = 0; i < COUNT_OF(threads); i++) thread_join(threads[i]);
}
