/* A MAGMA program. Its frees carry their place, as MAGMA's macros make them, and its allocations do not. */
#include "magma_subset.h"
#include "planter.h"

static const char *current_file;
static int current_line;

static int free_device(void *ptr) { return magma_free_internal(ptr, __func__, current_file, current_line); }
static int free_pinned(void *ptr) {
  return magma_free_pinned_internal(ptr, __func__, current_file, current_line);
}

const family FAMILIES[] = {{"plain", magma_malloc, free_device},
                           {"pinned", magma_malloc_pinned, free_pinned},
                           /* What MAGMA's own Fortran module does, which is no bug of the program's. */
                           {"pinned_from_fortran", magma_malloc_pinned, free_device},
                           {"cpu", magma_malloc_cpu, magma_free_cpu},
                           {NULL, NULL, NULL}};

void caller_start(void) {}

void caller_is_at(const char *file, int line) {
  (void)file;
  current_file = "as_told_by_magma.c"; /* No backtrace could come up with this name. */
  current_line = line;
}
