/* Replaces the process's malloc and its relatives with ones that can be told to fail or to stall. */
#ifndef FAILING_MALLOC_H
#define FAILING_MALLOC_H

#include <stdbool.h>
#include <stddef.h>

/* For one thread only. */
extern struct malloc_plan {
  bool armed;            /* Requests are counted, and can fail, only while this is set. */
  long calls_to_failure; /* 1 is the next; 0 or less once it has happened */
  bool keeps_failing;    /* whether later requests fail too */
  size_t least_bytes;    /* Smaller requests are neither counted nor refused. */
} malloc_plan;

/* Runs once, in the next request of any thread. */
extern void (*_Atomic in_next_malloc)(void);

#endif
