/* Look-ups that the preload must leave as the driver answers them. */
#include <dlfcn.h>
#include <stdlib.h>

#include "client.h"

static void *ask(const char *name, int version, int expected_status) {
  void *function = &function;
  int status = -1;
  CHECK_THAT(resolver()(name, &function, version, 0, &status), ==, CUDA_SUCCESS);
  EXPECT_EQUAL(status, expected_status);
  return function;
}

static bool is_the_drivers(void *function) {
  Dl_info found;
  return dladdr(function, &found) && mentions(found.dli_fname, "libcuda.so");
}

CLIENT_CASE(an_older_abi_goes_to_the_driver, ON_SIM) {
  CHECK(is_the_drivers(ask("cuMemAlloc", 2000, 0)));
  CHECK(is_the_drivers(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemAlloc")));
}

CLIENT_CASE(a_newer_abi_goes_to_the_driver, ON_SIM | COLD) {
  setenv("CUSIM_VERSION", "99000", 1);
  client_start();
  __typeof__(cuMemAlloc_v3) *future = ask("cuMemAlloc", 99000, 0);
  CUdeviceptr block;
  CHECK_THAT(future(BLOCK, &block), ==, CUDA_SUCCESS);
  EXPECT_EQUAL(sim.cusim_calls("cuMemAlloc_v3"), 1);
  API(cuMemFree_v2(block));
  CHECK_THAT(sim.cusim_used_bytes(0), <, BLOCK);
}

CLIENT_CASE(other_functions_are_the_drivers_own, ON_SIM) {
  CHECK(is_the_drivers(ask("cuEventQuery", 2000, 0)));
  CHECK(is_the_drivers(ask("cuCtxGetCurrent", 4000, 0)));
}

CLIENT_CASE(a_failed_look_up_stays_failed, ON_SIM) {
  enum { NO_SUCH_NAME = 1, VERSION_TOO_OLD = 2 };
  void *function;
  CHECK(!ask("cuMemAllocNothing", 3020, NO_SUCH_NAME));
  CHECK(!ask("cuMemFreeAsync", 10000, VERSION_TOO_OLD));
  EXPECT_EQUAL(resolver()("cuMemAlloc", &function, 99999, 0, NULL), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQUAL(resolver()("cuMemAlloc", NULL, 3020, 0, NULL), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQUAL(resolver()(NULL, &function, 3020, 0, NULL), CUDA_ERROR_INVALID_VALUE);
  CHECK(!dlsym(dlopen("libm.so.6", RTLD_NOW), "cuMemAlloc_v2"));
}
