#include "journal.h"

#include <stdio.h>
#include <string.h>

static void write_down(void *user, gpumem_log_level level, const char *line) {
  journal *log = user;
  CHECK(level >= GPUMEM_LOG_REPORT && level <= GPUMEM_LOG_INFO);
  CHECK(!strchr(line, '\n'));
  log->lines++;
  log->at_level[level]++;
  size_t used = strlen(log->text);
  snprintf(log->text + used, sizeof log->text - used, "%s\n", line);
}

void journal_start(journal *log, gpumem_log_level most_verbose) {
  memset(log, 0, sizeof *log);
  OK(gpumem_set_log_callback(write_down, log, most_verbose));
}

void journal_stop(void) { OK(gpumem_set_log_callback(NULL, NULL, GPUMEM_LOG_WARNING)); }
