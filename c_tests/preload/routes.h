/* The ways in which a program finds the driver's functions. The variable TEST_ROUTE chooses one. */
#ifndef ROUTES_H
#define ROUTES_H

#include <stdbool.h>

#include "cuda_driver_subset.h"

/* The exported name, and the version at which the runtime asks for that ABI. */
#define ROUTED_FUNCTIONS(X)                                                                                \
  X(cuMemAlloc_v2, 3020) X(cuMemAllocPitch_v2, 3020) X(cuMemAllocManaged, 6000) X(cuMemFree_v2, 3020)      \
  X(cuMemAllocHost_v2, 3020) X(cuMemHostAlloc, 2020) X(cuMemFreeHost, 2000) X(cuMemHostGetFlags, 2030)     \
  X(cuMemAllocAsync, 11020) X(cuMemFreeAsync, 11020) X(cuMemCreate, 10020) X(cuMemGetInfo_v2, 3020)        \
  X(cuMemGetAddressRange_v2, 3020) X(cuPointerGetAttribute, 4000) X(cuPointerGetAttributes, 7000)          \
  X(cuIpcGetMemHandle, 4010) X(cuDevicePrimaryCtxGetState, 7000) X(cuDevicePrimaryCtxReset, 7000)          \
  X(cuDevicePrimaryCtxReset_v2, 11000) X(cuDevicePrimaryCtxRelease, 7000)                                  \
  X(cuDevicePrimaryCtxRelease_v2, 11000) X(cuCtxCreate_v2, 3020) X(cuCtxDestroy_v2, 4000)                  \
  X(cuCtxEnablePeerAccess, 4000) X(cuMemsetD8Async, 3020)                                                  \
  X(cuStreamBeginCapture_v2, 10010) X(cuStreamEndCapture, 10000) X(cuGraphInstantiateWithFlags, 11040)

#define POINTER_TO(name, version) __typeof__(name) *name;
typedef struct { ROUTED_FUNCTIONS(POINTER_TO) } routed_functions;
#undef POINTER_TO

/* The driver as the program under test sees it. */
extern routed_functions api;

/* Fills `api`. It makes no driver call but look-ups. */
void route_open(void);
/* Finds one more function, on a route that looks them up. */
void *route_look_up(const char *exported, int version);
/* Whether stream 0 is the calling thread's own stream. */
bool route_is_per_thread(void);

/* The driver's cuGetProcAddress_v2, found as the runtime finds it. */
__typeof__(cuGetProcAddress_v2) *resolver(void);

/* Defined only in what is linked to the driver. */
void linked_functions(routed_functions *functions);

#endif
