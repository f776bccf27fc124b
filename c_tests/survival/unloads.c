/* Loads the library as a plug-in's dependency would be, and closes it while a block is live and a thread that
 * used it is still running. That thread's end and the process's must not call into unmapped code. */
#include <dlfcn.h>
#include <gpumem.h>

#include "harness.h"

#define CALL(function, ...) \
  CHECK_THAT(((__typeof__(function) *)dlsym(library, #function))(__VA_ARGS__), ==, GPUMEM_SUCCESS)

static void *library;
static pthread_barrier_t step;

static void *use_library(void *unused) {
  void *block;
  CALL(gpumem_malloc, &block, MIB);
  CALL(gpumem_free, block);
  CALL(gpumem_malloc_async, &block, MIB, NULL);
  CALL(gpumem_free_async, block, NULL);
  CALL(gpumem_malloc_pinned, &block, KIB);
  return unused;
}

static void *outlive_library(void *unused) {
  use_library(NULL);
  pthread_barrier_wait(&step);
  pthread_barrier_wait(&step);
  return unused;
}

int main(void) {
  CHECK(pthread_barrier_init(&step, NULL, 2) == 0);
  for (int round = 0; round < 2; round++) {
    library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library) FAIL("%s", dlerror());
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, outlive_library, NULL) == 0);
    pthread_barrier_wait(&step);
    CHECK(dlclose(library) == 0);
    pthread_barrier_wait(&step);
    CHECK(pthread_join(thread, NULL) == 0);
  }
  /* With no user left, nothing else keeps the library mapped. */
  library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
  CHECK(library && dlclose(library) == 0);
  return 0;
}
