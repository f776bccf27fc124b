/* Another preloaded library, of the usual kind: it wraps a function, and finds the real one with RTLD_NEXT.
 * If dlsym took the preload for its caller, the wrapper would find itself. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

pid_t getppid(void) {
  __typeof__(getppid) *next = dlsym(RTLD_NEXT, "getppid");
  if (!next || next == getppid || dlsym(RTLD_DEFAULT, "getppid") != (void *)getppid) abort();
  puts("interposed");
  return next();
}

/* A wrapper of malloc looks up the real one before any library's constructor has run, and must not recur. */
void *malloc(size_t bytes) {
  static __typeof__(malloc) *next;
  if (!next) next = dlsym(RTLD_NEXT, "malloc");
  return next(bytes);
}
