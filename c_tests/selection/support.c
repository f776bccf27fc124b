#include "support.h"

#include <stdlib.h>

void simulate(const char *count, const char *modes, const char *used_by_others) {
  setenv("CUSIM_DEVICES", count, 1);
  setenv("CUSIM_COMPUTE_MODE", modes, 1);
  setenv("CUSIM_USED_BY_OTHERS", used_by_others, 1);
}

void forget_launchers(void) {
  const char *names[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                         "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
  for (size_t i = 0; i < COUNT_OF(names); i++) unsetenv(names[i]);
}

int32_t select_gpu(gpumem_selection how) {
  int32_t device;
  SUCCEEDS(gpumem_select_device("yes", how, &device));
  return device;
}

gpumem_device_info device_info(int32_t device) {
  gpumem_device_info info = {.struct_size = sizeof info};
  SUCCEEDS(gpumem_get_device_info(device, &info));
  return info;
}

int32_t device_of_new_block(void) {
  void *block;
  gpumem_pointer_info info = {.struct_size = sizeof info};
  SUCCEEDS(gpumem_malloc(&block, MIB));
  SUCCEEDS(gpumem_get_pointer_info(block, &info));
  SUCCEEDS(gpumem_free(block));
  return info.device;
}
