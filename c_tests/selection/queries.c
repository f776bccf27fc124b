/* What gpumem_get_device_info tells. */
#include <string.h>

#include "driver.h"
#include "support.h"

CASE(a_gpu_is_described_without_a_context, COLD | ON_SIM) {
  gpumem_device_info info = device_info(1);
  CHECK(strcmp(info.name, "Simulated GPU") == 0);
  CHECK(info.device == 1 && info.compute_major == 8 && info.compute_minor == 0 && info.double_precision == 1);
  CHECK(info.total_bytes == 1024 * MIB && info.free_bytes == -1 && info.used_since_selection == 0);
  CHECK_THAT(device_info(GPUMEM_CURRENT_DEVICE).device, ==, 0);
  CHECK(!sim.cusim_device_touched(0) && !sim.cusim_device_touched(1));
}

CASE(use_is_counted_from_the_selection, COLD | ON_SIM) {
  simulate("2", "default", "512M,256M");
  select_gpu(GPUMEM_SELECT_FREEST);
  CHECK_THAT(device_info(1).free_bytes, ==, 768 * MIB);
  CUdeviceptr block;
  CU(cuMemAlloc_v2(&block, 64 * MIB));
  CHECK_THAT(device_info(GPUMEM_CURRENT_DEVICE).used_since_selection, ==, 64 * MIB);
  CHECK_THAT(device_info(0).used_since_selection, ==, 0);
  sim.cusim_set_used_by_others(1, 0);
  CHECK(device_info(1).used_since_selection == -192 * (int64_t)MIB);
  CU(cuDevicePrimaryCtxReset_v2(1));
  CHECK(device_info(1).free_bytes == -1);
}

CASE(the_host_backend_is_described, ON_HOST) {
  gpumem_device_info info = device_info(GPUMEM_CURRENT_DEVICE);
  CHECK(strcmp(info.name, "host") == 0 && info.compute_major == 0 && info.double_precision == 1);
  CHECK(info.free_bytes > 0 && (uint64_t)info.free_bytes <= info.total_bytes);
}

CASE(bad_arguments_are_refused, ON_CPU) {
  gpumem_device_info info = {.struct_size = sizeof info}, unsized = {0};
  REFUSED(gpumem_get_device_info(7, &info), GPUMEM_ERROR_INVALID_DEVICE, "no device 7");
  REFUSED(gpumem_get_device_info(0, &unsized), GPUMEM_ERROR_INVALID_VALUE, "struct_size");
  REFUSED(gpumem_get_device_info(0, NULL), GPUMEM_ERROR_INVALID_VALUE, "NULL");
}
