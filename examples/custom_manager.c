/* A program's own manager behind gpumem_malloc: a bump allocator over one slab of native memory.
 *
 * It suits a phase whose blocks all die together. The code that allocates does not know that it is there. */
#include <gpumem.h>
#include <stdio.h>
#include <stdlib.h>

enum { SLAB_BYTES = 1 << 20, ALIGNMENT = 512, BLOCKS = 8, BLOCK_BYTES = 1000 };

/* For one thread and one device. */
typedef struct {
  char *slab;
  size_t used, live_blocks;
} bump;

static void check(gpumem_status status) {
  if (status == GPUMEM_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", gpumem_status_name(status), gpumem_last_error());
  exit(EXIT_FAILURE);
}

static gpumem_status bump_allocate(void *user, void **ptr, size_t bytes, int32_t device) {
  (void)device;
  bump *self = user;
  if (bytes >= SLAB_BYTES - self->used) return GPUMEM_ERROR_OUT_OF_MEMORY;
  if (!self->slab) {
    gpumem_status status = gpumem_native_malloc((void **)&self->slab, SLAB_BYTES);
    if (status != GPUMEM_SUCCESS) return status;
  }
  *ptr = self->slab + self->used;
  self->used += (bytes / ALIGNMENT + 1) * ALIGNMENT;
  self->live_blocks++;
  return GPUMEM_SUCCESS;
}

/* The library does not wait before this call. No address is reused until the native free, which does. */
static gpumem_status bump_deallocate(void *user, void *ptr, size_t bytes, int32_t device) {
  (void)ptr, (void)bytes, (void)device;
  bump *self = user;
  if (--self->live_blocks > 0) return GPUMEM_SUCCESS;
  char *slab = self->slab;
  *self = (bump){0};
  return gpumem_native_free(slab);
}

int main(void) {
  bump state = {0};
  const gpumem_allocator manager = {.struct_size = sizeof manager,
                                    .user = &state,
                                    .allocate = bump_allocate,
                                    .deallocate = bump_deallocate};

  check(gpumem_set_manager(&manager));
  void *blocks[BLOCKS];
  for (int i = 0; i < BLOCKS; i++) {
    check(gpumem_malloc(&blocks[i], BLOCK_BYTES));
    check(gpumem_memset(blocks[i], i, BLOCK_BYTES));
  }
  check(gpumem_set_manager(NULL));
  printf("the manager made %zu blocks from %zu bytes\n", state.live_blocks, state.used);
  int wrong = state.live_blocks != BLOCKS;

  /* The manager has been removed, yet its blocks find their way back to it. */
  for (int i = 0; i < BLOCKS; i++) {
    char host[BLOCK_BYTES];
    check(gpumem_memcpy(host, blocks[i], BLOCK_BYTES));
    for (int at = 0; at < BLOCK_BYTES; at++) wrong += host[at] != i;
    check(gpumem_free(blocks[i]));
  }
  printf("%zu are left, and the slab is %s\n", state.live_blocks, state.slab ? "still held" : "gone");
  return wrong || state.slab ? EXIT_FAILURE : EXIT_SUCCESS;
}
