/* A log callback that keeps what it is told. It is for one thread. */
#ifndef JOURNAL_H
#define JOURNAL_H

#include "together.h"

typedef struct {
  size_t lines, at_level[GPUMEM_LOG_INFO + 1];
  char text[8192];
} journal;

/* Empties the journal, and makes it the log. */
void journal_start(journal *log, gpumem_log_level most_verbose);
void journal_stop(void);

#endif
