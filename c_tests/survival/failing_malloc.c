#include "failing_malloc.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

/* glibc's own allocator. Reaching it through dlsym would itself allocate. */
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *ptr, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);

struct malloc_plan malloc_plan;
void (*_Atomic in_next_malloc)(void);

static bool refused(size_t bytes) {
  void (*interruption)(void) = atomic_exchange(&in_next_malloc, NULL);
  if (interruption) interruption();
  if (!malloc_plan.armed || bytes < malloc_plan.least_bytes) return false;
  long left = --malloc_plan.calls_to_failure;
  if (left > 0 || (left < 0 && !malloc_plan.keeps_failing)) return false;
  errno = ENOMEM;
  return true;
}

void *malloc(size_t bytes) { return refused(bytes) ? NULL : __libc_malloc(bytes); }
void *calloc(size_t count, size_t bytes) { return refused(count * bytes) ? NULL : __libc_calloc(count, bytes); }
void *realloc(void *ptr, size_t bytes) { return refused(bytes) ? NULL : __libc_realloc(ptr, bytes); }

int posix_memalign(void **ptr, size_t alignment, size_t bytes) {
  void *block = refused(bytes) ? NULL : __libc_memalign(alignment, bytes);
  if (block) *ptr = block;
  return block ? 0 : ENOMEM;
}
