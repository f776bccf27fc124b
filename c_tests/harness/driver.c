#include "driver.h"

#include <dlfcn.h>

struct driver_table cu;
struct sim_table sim;

bool driver_load(void) {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) return false;
#define LOAD_DRIVER(name) cu.name = dlsym(library, #name);
#define LOAD_SIM(name) sim.name = dlsym(library, #name);
  DRIVER_FUNCTIONS(LOAD_DRIVER)
  SIM_FUNCTIONS(LOAD_SIM)
  return true;
}

green_context green_context_create(int device) {
  CUdevResource whole, share;
  CUdevResourceDesc description;
  unsigned shares = 1;
  green_context green;
  CU(cuDeviceGetDevResource(device, &whole, CU_DEV_RESOURCE_TYPE_SM));
  CU(cuDevSmResourceSplitByCount(&share, &shares, &whole, NULL, 0, 16));
  CU(cuDevResourceGenerateDesc(&description, &share, 1));
  CU(cuGreenCtxCreate(&green.handle, description, device, CU_GREEN_CTX_DEFAULT_STREAM));
  CU(cuCtxFromGreenCtx(&green.context, green.handle));
  return green;
}

CUcontext current_context(void) {
  CUcontext context;
  CU(cuCtxGetCurrent(&context));
  return context;
}

bool has_active_primary(int device) {
  unsigned flags;
  int is_active;
  CU(cuDevicePrimaryCtxGetState(device, &flags, &is_active));
  return is_active;
}

bool stream_is_busy(CUstream stream) {
  CUresult result = cu.cuStreamQuery(stream);
  CHECK(result == CUDA_SUCCESS || result == CUDA_ERROR_NOT_READY);
  return result == CUDA_ERROR_NOT_READY;
}

uint64_t buffer_id(const void *ptr) {
  uint64_t id;
  CU(cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, (CUdeviceptr)ptr));
  return id;
}
