/* Named timers and the profile. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support.h"

typedef struct {
  double seconds;
  unsigned long calls;
} row;

static const char *profile(size_t top) {
  recording errors = recording_start(STDERR_FILENO);
  SUCCEEDS(gpumem_print_profile(top));
  return recording_end(errors);
}

static row row_of(const char *name) {
  const char *text = profile(0), *line = strstr(text, name);
  if (!line) FAIL("no \"%s\" in \"%s\"", name, text);
  while (line > text && line[-1] != '\n') line--;
  row found;
  CHECK(sscanf(line, "gpumem: %lf %lu", &found.seconds, &found.calls) == 2);
  return found;
}

CASE(the_top_timers_come_longest_first, ON_HOST) {
  SUCCEEDS(gpumem_timer_add("assemble", 1.5));
  SUCCEEDS(gpumem_timer_add("factor", 1));
  SUCCEEDS(gpumem_timer_add("solve", 2));
  SUCCEEDS(gpumem_timer_add("solve", 0.25));
  const char *text = profile(2);
  CHECK_MENTIONS(text, "top 2 of 3");
  CHECK(strstr(text, "solve") && strstr(strstr(text, "solve"), "assemble") && !strstr(text, "factor"));
  CHECK_MENTIONS(profile(100), "top 3 of 3");
  CHECK(row_of("solve").seconds == 2.25 && row_of("solve").calls == 2);
}

CASE(timers_nest, ON_HOST) {
  SUCCEEDS(gpumem_timer_start("outer"));
  SUCCEEDS(gpumem_timer_start("inner"));
  sleep_ms(10);
  SUCCEEDS(gpumem_timer_stop("inner"));
  CHECK(!mentions(profile(0), "outer"));
  SUCCEEDS(gpumem_timer_stop("outer"));
  CHECK(row_of("inner").seconds >= 0.01 && row_of("outer").seconds >= row_of("inner").seconds);
}

static void *time_often(void *unused) {
  REFUSED(gpumem_timer_stop("shared"), GPUMEM_ERROR_INVALID_VALUE, "not running");
  for (int i = 0; i < 1000; i++) {
    SUCCEEDS(gpumem_timer_start("shared"));
    SUCCEEDS(gpumem_timer_stop("shared"));
  }
  return unused;
}

CASE(threads_share_a_name, ON_HOST) {
  pthread_t threads[4];
  SUCCEEDS(gpumem_timer_start("shared"));
  for (size_t i = 0; i < COUNT_OF(threads); i++) threads[i] = thread_start(time_often, NULL);
  for (size_t i = 0; i < COUNT_OF(threads); i++) thread_join(threads[i]);
  SUCCEEDS(gpumem_timer_stop("shared"));
  CHECK_THAT(row_of("shared").calls, ==, 4001);
}

CASE(the_librarys_own_time_is_listed, ON_SIM) {
  void *plain, *on_stream;
  SUCCEEDS(gpumem_malloc(&plain, 4 * MIB));
  SUCCEEDS(gpumem_malloc_async(&on_stream, 4 * MIB, NULL));
  SUCCEEDS(gpumem_free(plain));
  SUCCEEDS(gpumem_free_async(on_stream, NULL));
  SUCCEEDS(gpumem_trim(0));
  const char *names[] = {"[driver] allocating", "[driver] freeing", "[driver] mapping"};
  for (size_t i = 0; i < COUNT_OF(names); i++) CHECK_THAT(row_of(names[i]).calls, >, 0);

  SUCCEEDS(gpumem_malloc(&plain, MIB));
  static char source[MIB];
  SUCCEEDS(gpumem_memcpy(plain, source, MIB));
  CHECK_THAT(row_of("[driver] waiting").calls, >, 0);
}

CASE(misuse_is_refused, ON_HOST) {
  REFUSED(gpumem_timer_start(NULL), GPUMEM_ERROR_INVALID_VALUE, "NULL");
  REFUSED(gpumem_timer_start(""), GPUMEM_ERROR_INVALID_VALUE, "empty");
  REFUSED(gpumem_timer_add("two\nlines", 1), GPUMEM_ERROR_INVALID_VALUE, "one line");
  REFUSED(gpumem_timer_stop("unknown"), GPUMEM_ERROR_INVALID_VALUE, "not running");
  const double bad[] = {-1, NAN, INFINITY};
  for (size_t i = 0; i < COUNT_OF(bad); i++) {
    REFUSED(gpumem_timer_add("step", bad[i]), GPUMEM_ERROR_INVALID_VALUE, "seconds");
  }
  SUCCEEDS(gpumem_timer_start("step"));
  REFUSED(gpumem_timer_start("step"), GPUMEM_ERROR_INVALID_VALUE, "already running");
  CHECK_MENTIONS(profile(0), "0 of 0");
}
