/* The CUDA driver, real or simulated, loaded at run time so that a test can start, and skip, without one. */
#ifndef DRIVER_H
#define DRIVER_H

#include "cuda_sim.h"
#include "harness.h"

#define DRIVER_FUNCTIONS(X)                                                                                 \
  X(cuInit) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxReset_v2) X(cuCtxCreate_v2) X(cuCtxDestroy_v2)  \
  X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxGetDevice) X(cuCtxGetId) X(cuCtxSynchronize)                 \
  X(cuMemGetInfo_v2) X(cuMemHostGetFlags) X(cuMemAlloc_v2) X(cuMemFree_v2) X(cuMemHostAlloc)                \
  X(cuMemFreeHost) X(cuMemAllocManaged) X(cuMemGetAddressRange_v2) X(cuPointerGetAttribute)                 \
  X(cuIpcGetMemHandle) X(cuIpcOpenMemHandle_v2) X(cuIpcCloseMemHandle) X(cuMemAddressReserve)               \
  X(cuMemCreate) X(cuMemRelease) X(cuMemMap) X(cuMemUnmap) X(cuMemSetAccess) X(cuStreamCreate)              \
  X(cuStreamDestroy_v2) X(cuStreamQuery) X(cuStreamSynchronize) X(cuStreamGetId) X(cuStreamGetCtx)          \
  X(cuStreamWaitEvent) X(cuEventCreate) X(cuEventDestroy_v2) X(cuEventRecord) X(cuEventQuery)               \
  X(cuThreadExchangeStreamCaptureMode) X(cuStreamBeginCapture_v2) X(cuStreamEndCapture)                     \
  X(cuStreamIsCapturing) X(cuStreamGetCaptureInfo_v2) X(cuGraphInstantiateWithFlags) X(cuGraphLaunch)       \
  X(cuGraphExecDestroy) X(cuGraphDestroy) X(cuUserObjectCreate) X(cuGraphRetainUserObject)                \
  X(cuMemAllocPitch_v2) X(cuMemAllocHost_v2) X(cuMemAllocAsync) X(cuMemFreeAsync) X(cuMemHostRegister_v2)   \
  X(cuMemHostUnregister) X(cuPointerGetAttributes) X(cuPointerSetAttribute) X(cuStreamAttachMemAsync)       \
  X(cuMemsetD8_v2) X(cuMemsetD8Async) X(cuMemcpyAsync) X(cuCtxRecordEvent) X(cuCtxWaitEvent)                \
  X(cuDeviceGetDevResource) X(cuDevSmResourceSplitByCount) X(cuDevResourceGenerateDesc) X(cuGreenCtxCreate) \
  X(cuGreenCtxDestroy) X(cuCtxFromGreenCtx) X(cuGreenCtxStreamCreate) X(cuStreamGetGreenCtx)               \
  X(cuDevicePrimaryCtxRelease_v2) X(cuCtxEnablePeerAccess) X(cuCtxDetach) X(cuDevicePrimaryCtxGetState)   \
  X(cuDevicePrimaryCtxReset) X(cuDevicePrimaryCtxRelease) X(cuEventSynchronize)

#define SIM_FUNCTIONS(X)                                                                                    \
  X(cusim_fill) X(cusim_check) X(cusim_fault) X(cusim_stall) X(cusim_release) X(cusim_blocked_threads)      \
  X(cusim_calls) X(cusim_fail_call) X(cusim_deinitialize) X(cusim_used_bytes) X(cusim_set_used_by_others)   \
  X(cusim_device_touched) X(cusim_live) X(cusim_after_call)

/* A function that the loaded driver lacks is NULL. */
#define POINTER_TO(name) __typeof__(name) *name;
extern struct driver_table { DRIVER_FUNCTIONS(POINTER_TO) } cu;
extern struct sim_table { SIM_FUNCTIONS(POINTER_TO) } sim;
#undef POINTER_TO

/* Fills both tables, and calls nothing. False if there is no libcuda.so.1. */
bool driver_load(void);

#define CU(call) CHECK_THAT(cu.call, ==, CUDA_SUCCESS)

typedef struct {
  CUgreenCtx handle;
  CUcontext context;
} green_context;
/* On a few of the device's multiprocessors. It is not made current. */
green_context green_context_create(int device);

CUcontext current_context(void);
bool has_active_primary(int device);
bool stream_is_busy(CUstream stream);
/* The driver never gives two allocations of a process the same id. */
uint64_t buffer_id(const void *ptr);

#endif
