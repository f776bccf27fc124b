/* Opens the library that OPEN_EARLY names, in a constructor that runs before the preload's. */
#include <dlfcn.h>
#include <stdlib.h>

void *opened_early;

__attribute__((constructor)) static void begin(void) {
  opened_early = dlopen(getenv("OPEN_EARLY"), RTLD_NOW | RTLD_GLOBAL);
  if (!opened_early) abort();
}
