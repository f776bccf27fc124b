/* A quota of 256 MiB, hooked in as HAMi's is: by exported names, by cuGetProcAddress, and by a dlsym of its own. */
#include <dlfcn.h>
#include <string.h>

#include "allocator.h"

#ifdef __aarch64__
#define DLSYM_VERSION "GLIBC_2.17"
#else
#define DLSYM_VERSION "GLIBC_2.2.5"
#endif
#define REAL(name) ((__typeof__(name) *)real_dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))

size_t quota_used;

static void *real_dlsym(void *handle, const char *name) {
  __typeof__(dlsym) *real = dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
  return real(handle, name);
}

CUresult cuMemAlloc_v2(CUdeviceptr *block, size_t bytes) {
  if (quota_used + bytes > 256 * MIB) return CUDA_ERROR_OUT_OF_MEMORY;
  CUresult result = REAL(cuMemAlloc_v2)(block, bytes);
  if (result == CUDA_SUCCESS) quota_used += bytes;
  return result;
}

CUresult cuMemFree_v2(CUdeviceptr block) {
  size_t bytes = 0;
  REAL(cuMemGetAddressRange_v2)(NULL, &bytes, block);
  CUresult result = REAL(cuMemFree_v2)(block);
  if (result == CUDA_SUCCESS) quota_used -= bytes;
  return result;
}

static void *hook_for(void *function) {
  if (function == REAL(cuMemAlloc_v2)) return cuMemAlloc_v2;
  if (function == REAL(cuMemFree_v2)) return cuMemFree_v2;
  return function == REAL(cuGetProcAddress_v2) ? cuGetProcAddress_v2 : function;
}

CUresult cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *status) {
  CUresult result = REAL(cuGetProcAddress_v2)(name, function, version, flags, status);
  if (result == CUDA_SUCCESS) *function = hook_for(*function);
  return result;
}

void *dlsym(void *handle, const char *name) {
  void *found = real_dlsym(handle, name);
  return strncmp(name, "cu", 2) == 0 ? hook_for(found) : found;
}
