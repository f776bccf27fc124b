/* A plug-in that allocates while it is being loaded, and so holds the loader's lock. */
#include <gpumem.h>

int constructor_status = -1;

__attribute__((constructor)) static void allocate_at_load(void) {
  void *block;
  constructor_status = gpumem_malloc_pinned(&block, (size_t)64 << 20) || gpumem_free_pinned(block);
}
