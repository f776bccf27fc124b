/* Green contexts share their memory with the primary context, but not their streams. */
#include <stdlib.h>

#include "way.h"

#define BYTES (MIB + KIB)

typedef struct {
  CUcontext context;
  stream_t stream;
} place;

/* Also loads the kernels there, which may wait. */
static place enter(CUcontext context) {
  CU(cuCtxSetCurrent(context));
  place entered = {context, stream_create()};
  gate_open(gate_close(entered.stream));
  launch_fill(entered.stream, NULL, 0, 0);
  CHECK_PATTERN(entered.stream, NULL, 0, 0);
  return entered;
}

static void go_to(const place *there) { CU(cuCtxSetCurrent(there->context)); }

/* The old owner's write is held back until the next owner has made its own. */
static void check_handing_on(const memory_kind *kind, const place *user, const place *freer, const place *next) {
  go_to(user);
  CUdeviceptr block = block_of(kind, BYTES);
  gate *stalled = gate_close(user->stream);
  launch_fill(user->stream, (void *)block, BYTES, OLD_PATTERN);
  gate_open_after(stalled, 20);
  go_to(freer);
  free_block(kind, block);
  CHECK(current_context() == freer->context);
  go_to(next);
  block = block_of(kind, BYTES);
  launch_fill(next->stream, (void *)block, BYTES, NEW_PATTERN);
  gate_join(stalled);
  stream_sync(user->stream);
  CHECK_PATTERN(next->stream, (void *)block, BYTES, NEW_PATTERN);
  free_block(kind, block);
}

static void blocks_pass_between_contexts(void) {
  green_context greens[] = {green_context_create(0), green_context_create(0)};
  place places[3] = {enter(current_context())};
  for (int i = 0; i < 2; i++) places[i + 1] = enter(greens[i].context);
  static const int TRIPS[][3] = {{1, 1, 1}, {1, 0, 0}, {0, 1, 1}, {1, 1, 0}, {0, 0, 1}, {1, 1, 2}, {1, 2, 2}};
  for (size_t i = 0; i < COUNT_OF(TRIPS); i++) {
    const int *trip = TRIPS[i];
    FOR_KINDS(kind) {
      trying("%s, used in context %d, freed in %d, and taken in %d", kind->name, trip[0], trip[1], trip[2]);
      check_handing_on(kind, &places[trip[0]], &places[trip[1]], &places[trip[2]]);
    }
  }
  go_to(&places[0]);
}

static void check_and_free(const memory_kind *kind, CUdeviceptr block) {
  CHECK_PATTERN(NULL, (void *)block, BYTES, OLD_PATTERN);
  free_block(kind, block);
}

/* Several rounds, since a new context may get the last one's handle. */
static void blocks_outlive_a_green_context(void) {
  CUcontext primary = current_context();
  for (int round = 0; round < 2; round++) {
    FOR_KINDS(kind) {
      green_context green = green_context_create(0);
      place there = enter(green.context);
      CUdeviceptr kept = block_of(kind, BYTES);
      launch_fill(there.stream, (void *)kept, BYTES, OLD_PATTERN);
      warm_up(kind, BYTES);
      free_on_stream(device_block(BYTES), there.stream);
      stream_sync(there.stream);
      stream_destroy(there.stream);
      CU(cuCtxSetCurrent(primary));
      CU(cuGreenCtxDestroy(green.handle));
      CUdeviceptr later = block_of(kind, BYTES);
      launch_fill(NULL, (void *)later, BYTES, OLD_PATTERN);
      check_and_free(kind, kept);
      check_and_free(kind, later);
    }
  }
}

static void use_green_contexts(const char *option, const char *value) {
  setenv(option, value, 1);
  platform_start();
  blocks_outlive_a_green_context();
  blocks_pass_between_contexts();
}

CASE(green_contexts_work, ON_DRIVER | COLD) { use_green_contexts("GPUMEM_FREE", "sync"); }
CASE(and_with_deferred_frees, ON_DRIVER | COLD) { use_green_contexts("GPUMEM_FREE", "deferred"); }
CASE(and_with_the_arena, ON_DRIVER | COLD) { use_green_contexts("GPUMEM_POOL", "arena"); }
