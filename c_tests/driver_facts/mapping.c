#include "mapping.h"

mapping map_granule(void) {
  const CUmemLocation device = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = device};
  const CUmemAccessDesc access = {device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  mapping mapped;
  CU(cuMemAddressReserve(&mapped.address, GRANULE, 0, 0, 0));
  CU(cuMemCreate(&mapped.handle, GRANULE, &properties, 0));
  CU(cuMemMap(mapped.address, GRANULE, 0, mapped.handle, 0));
  CU(cuMemSetAccess(mapped.address, GRANULE, &access, 1));
  return mapped;
}

void unmap_granule(mapping mapped) {
  CU(cuMemUnmap(mapped.address, GRANULE));
  CU(cuMemRelease(mapped.handle));
}
