/* The part of the platform that is the same driver calls on the simulator and on a GPU. */
#include "driver.h"
#include "platform.h"

void use_device(int device) {
  CUcontext context;
  CU(cuDevicePrimaryCtxRetain(&context, device));
  CU(cuCtxSetCurrent(context));
}

stream_t stream_create(void) {
  CUstream stream;
  CU(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

void stream_destroy(stream_t stream) { CU(cuStreamDestroy_v2(stream)); }

void stream_sync(stream_t stream) { CU(cuStreamSynchronize(stream)); }

void stream_follow(stream_t waiter, stream_t leader) {
  CUevent event;
  CU(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  CU(cuEventRecord(event, leader));
  CU(cuStreamWaitEvent(waiter, event, 0));
  CU(cuEventDestroy_v2(event));
}

void device_sync(void) { CU(cuCtxSynchronize()); }
