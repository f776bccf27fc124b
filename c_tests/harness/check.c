/* Failure messages, and the small tools that checks are made of. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"

static _Thread_local char attempt[200];
static int failure_descriptor;

/* A copy, so that a failure is seen even while a case records stderr. */
__attribute__((constructor)) static void keep_stderr(void) { failure_descriptor = dup(STDERR_FILENO); }

void trying(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(attempt, sizeof attempt, format, arguments);
  va_end(arguments);
}

void fail_at(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  dprintf(failure_descriptor, "%s:%d: FAILED: ", file, line);
  vdprintf(failure_descriptor, format, arguments);
  va_end(arguments);
  dprintf(failure_descriptor, attempt[0] ? "\n  while trying: %s\n" : "%s\n", attempt);
  _exit(1); /* Exit handlers could wait for a stream that is still stalled. */
}

bool mentions(const char *text, const char *word) { return text && strcasestr(text, word); }

void sleep_ms(unsigned milliseconds) { usleep(milliseconds * 1000); }

uint64_t random_below(uint64_t *state, uint64_t bound) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (*state >> 24) % bound; /* The low bits of a linear congruential generator have short periods. */
}
