/* On the host backend and the simulated driver, the CPU can reach every kind of memory. */
#include <math.h>

#include "planter.h"

bool touch_start(void) { return true; }

void poke(const family *owner, char *byte) {
  (void)owner;
  *(volatile char *)byte = 1;
}

bool is_all_nan(const family *owner, const void *block, size_t bytes) {
  (void)owner;
  bool all = true;
  for (size_t i = 0; i < bytes / sizeof(float); i++) all &= isnan(((const float *)block)[i]) != 0;
  for (size_t i = 0; i < bytes / sizeof(double); i++) all &= isnan(((const double *)block)[i]) != 0;
  return all;
}
