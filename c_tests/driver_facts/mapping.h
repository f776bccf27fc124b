/* One granule of virtual memory on device 0, with every call that the arena makes to grow and to shrink. */
#ifndef MAPPING_H
#define MAPPING_H

#include "driver.h"

#define GRANULE (2 * MIB)

typedef struct {
  CUdeviceptr address;
  CUmemGenericAllocationHandle handle;
} mapping;

mapping map_granule(void);
void unmap_granule(mapping mapped);

#endif
