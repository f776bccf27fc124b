/* A program that calls libgpumem itself. It gives its file and line if PLANTER_ANNOTATES is set. */
#include <gpumem.h>
#include <stdlib.h>

#include "planter.h"

static gpumem_arena *arena;

static int stream_malloc(void **ptr, size_t bytes) { return gpumem_malloc_async(ptr, bytes, NULL); }
static int stream_free(void *ptr) { return gpumem_free_async(ptr, NULL); }
static int handle_malloc(void **ptr, size_t bytes) { return gpumem_arena_malloc(arena, ptr, bytes); }
static int handle_free(void *ptr) { return gpumem_arena_free(arena, ptr); }

const family FAMILIES[] = {{"plain", gpumem_malloc, gpumem_free},
                           {"stream", stream_malloc, stream_free},
                           {"handle", handle_malloc, handle_free},
                           {"managed", gpumem_malloc_managed, gpumem_free},
                           {"pinned", gpumem_malloc_pinned, gpumem_free_pinned},
                           {"cpu", gpumem_malloc_cpu, gpumem_free_cpu},
                           {NULL, NULL, NULL}};

void caller_start(void) {
  if (gpumem_arena_create(&arena, NULL) != GPUMEM_SUCCESS) abort();
}

void caller_is_at(const char *file, int line) {
  if (getenv("PLANTER_ANNOTATES") && gpumem_annotate("planted", file, line) != GPUMEM_SUCCESS) abort();
}
