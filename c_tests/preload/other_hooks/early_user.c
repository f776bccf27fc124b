/* A library that allocates in its constructor and ends its context in its destructor. patient_wrapper.c needs it. */
#include "allocator.h"

static CUcontext context;

__attribute__((constructor)) static void begin(void) {
  CUdeviceptr block;
  REQUIRE(!cuInit(0) && !cuCtxCreate_v2(&context, 0, 0) && !cuMemAlloc_v2(&block, MIB));
  puts("the user has started");
}

__attribute__((destructor)) static void finish(void) {
  REQUIRE(!cuCtxDestroy_v2(context));
  puts("the user has finished");
}
