/* Repeating a case in many processes, and measuring this one. */
#ifndef PROCESSES_H
#define PROCESSES_H

#include "harness.h"

/* SURVIVAL_RUNS if it is set. Otherwise 100, or 5 on a GPU, where each context takes a third of a second. */
int run_count(void);
/* For a case of many steps. The time limit is there to catch a hang, so each step gets all of it. */
void watchdog_restart(void);
/* Runs the current case, which is COLD, in run_count() new processes, and `body` in each of those. */
void in_every_run(void (*body)(void));
/* Runs `body` in a forked child, which passes the result to `leave`. Gives that, or 128 plus a signal. */
int status_of_fork(int (*body)(void), void (*leave)(int));
/* A body for it, which allocates and frees each kind of memory. Gives 0. */
int use_every_family(void);

enum { SWEEP_PAST_THE_END = 3 };
/* Runs `attempt` in a forked child for n = 1, 2 and so on, until it gives SWEEP_PAST_THE_END. Fails, after
 * trying them all, if any other gave more than 0. Returns how many there were. */
unsigned sweep(int (*attempt)(unsigned n));

size_t address_space_bytes(void);
/* As ulimit -v, leaving `room` bytes more than are mapped now. */
void limit_address_space(size_t room);

#endif
