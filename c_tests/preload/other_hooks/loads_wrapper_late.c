/* Usage: loads_wrapper_late WRAPPER. Allocates first and loads handle_cache.c then, as a script imports MPI. */
#include <dlfcn.h>

#include "handle_cache.h"

#define FROM(library, name) ((__typeof__(name) *)dlsym(library, #name))

int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  CUcontext context;
  CUdeviceptr block;
  REQUIRE(!FROM(driver, cuInit)(0) && !FROM(driver, cuDevicePrimaryCtxRetain)(&context, 0));
  REQUIRE(!FROM(driver, cuCtxSetCurrent)(context) && !FROM(driver, cuMemAlloc_v2)(&block, 100 * MIB));

  void *wrapper = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  REQUIRE(wrapper);
  FROM(wrapper, cache_handle)(block);
  REQUIRE(!FROM(RTLD_DEFAULT, cuMemFree_v2)(block));
  REQUIRE(FROM(driver, cusim_used_bytes)(0) < 100 * MIB && !FROM(wrapper, has_stale_handle)());

  /* The library's real frees still go to the wrapper. */
  void **opened_early = dlsym(RTLD_DEFAULT, "opened_early");
  REQUIRE(!opened_early || !dlclose(*opened_early));
  REQUIRE(!dlclose(wrapper) && dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD));
  puts("no handle is stale");
}
