/* A wrapper whose functions are first looked for while early_user.c starts, and while it finishes. */
#include <dlfcn.h>

#include "allocator.h"

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

__attribute__((constructor)) static void begin(void) { puts("the wrapper has started"); }

CUresult cuMemFree_v2(CUdeviceptr block) { return NEXT(cuMemFree_v2)(block); }

CUresult cuCtxDestroy_v2(CUcontext context) { return NEXT(cuCtxDestroy_v2)(context); }
