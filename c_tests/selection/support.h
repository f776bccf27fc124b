/* What the selection cases share. */
#ifndef SELECTION_SUPPORT_H
#define SELECTION_SUPPORT_H

#include <gpumem.h>

#include "harness.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SUCCEEDS(call) ((call) == GPUMEM_SUCCESS ? (void)0 : FAIL("%s", gpumem_last_error()))
#define REFUSED(call, status, word)            \
  do {                                         \
    CHECK_THAT(call, ==, status);              \
    CHECK_MENTIONS(gpumem_last_error(), word); \
  } while (0)

/* Describes the simulated GPUs, before the first driver call. The last two are lists, as in cuda_sim.h. */
void simulate(const char *count, const char *modes, const char *used_by_others);
/* Removes the variables of any launcher that the tests themselves run under. */
void forget_launchers(void);

int32_t select_gpu(gpumem_selection how);
gpumem_device_info device_info(int32_t device);
/* The device that a new block lands on. */
int32_t device_of_new_block(void);

enum { RANKS = 4 };
/* Runs the case `name` (FILE/CASE) again under `mpirun -n RANKS`, and returns -1 once all have passed.
 * In those processes it returns the rank. Without mpirun, the case is skipped. */
int fork_ranks(const char *name);
/* A folder that the ranks share, and that is removed after them. */
const char *ranks_folder(void);

#ifdef __cplusplus
}
#endif

#endif
