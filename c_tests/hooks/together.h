/* Cases that share one process on a GPU, where a context takes longer to start than they take to run. */
#ifndef TOGETHER_H
#define TOGETHER_H

#include "blocks.h"

void register_shared_case(const char *name, unsigned needs, void (*run)(void));

/* As CASE, for one that frees all that it allocates and does not count on statistics starting at zero. */
#define SHARED_CASE(name, needs)                                \
  static void name(void);                                       \
  __attribute__((constructor)) static void share_##name(void) { \
    register_shared_case(#name, needs, name);                   \
  }                                                             \
  CASE(name, (needs) | ON_CPU)

#endif
