#include "handle_cache.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

enum { CAPACITY = 16 };

static struct {
  CUdeviceptr block;
  uint64_t buffer_id;
} handles[CAPACITY];
static int count;
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* From the driver itself, to which a pool's idle block is still allocated. 0 if it is not. */
static uint64_t buffer_id(CUdeviceptr block) {
  void *own = dlopen("libhandle_cache.so", RTLD_LAZY);
  __typeof__(cuPointerGetAttribute) *ask = dlsym(own, "cuPointerGetAttribute");
  uint64_t id = 0;
  ask(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, block);
  dlclose(own);
  return id;
}

void cache_handle(CUdeviceptr block) {
  CUipcMemHandle handle;
  REQUIRE(count < CAPACITY && !cuIpcGetMemHandle(&handle, block));
  handles[count].block = block;
  handles[count++].buffer_id = buffer_id(block);
}

bool has_stale_handle(void) {
  for (int i = 0; i < count; i++) {
    if (handles[i].block && buffer_id(handles[i].block) != handles[i].buffer_id) return true;
  }
  return false;
}

/* Both wrappers keep the one lock while they free, so a call from one to the other would deadlock. */
CUresult wrap_free(CUresult (*next)(CUdeviceptr), CUdeviceptr block) {
  REQUIRE(pthread_mutex_lock(&lock) == 0);
  for (int i = 0; i < count; i++) {
    if (handles[i].block == block) handles[i].block = 0;
  }
  CUresult result = next(block);
  pthread_mutex_unlock(&lock);
  return result;
}

/* What the driver's 32-bit cuMemFree does, which is the one that MPICH looks up. */
static CUresult refuse(CUdeviceptr block) {
  (void)block;
  return CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuMemFree_v2(CUdeviceptr block) {
  if (strcmp(getenv("WRAPPER_CALLS"), "32-bit") == 0) return wrap_free(refuse, block);
  return wrap_free(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemFree_v2"), block);
}
