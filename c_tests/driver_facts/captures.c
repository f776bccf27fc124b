/* Which calls harm a capture in global mode, the strictest. */
#include <stdio.h>

#include "gate.h"
#include "graph.h"
#include "mapping.h"

static stream_t other_stream;

static void allocate_and_free(void) {
  CUdeviceptr tiny;
  CU(cuMemAlloc_v2(&tiny, 1));
  CU(cuMemFree_v2(tiny));
}

static void use_managed_memory(void) {
  CUdeviceptr managed;
  CU(cuMemAllocManaged(&managed, 4096, CU_MEM_ATTACH_GLOBAL));
  CU(cuMemFree_v2(managed));
}

static void pin_and_unpin(void) {
  void *pinned;
  CU(cuMemHostAlloc(&pinned, 4 * MIB, CU_MEMHOSTALLOC_PORTABLE));
  CU(cuMemFreeHost(pinned));
}

static void map_and_unmap(void) { unmap_granule(map_granule()); }

static void use_an_event(void) {
  CUevent event;
  CU(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  CU(cuEventRecord(event, other_stream));
  CHECK_EVENTUALLY(cu.cuEventQuery(event) == CUDA_SUCCESS);
  CU(cuEventDestroy_v2(event));
}

static void sync_another_stream(void) { stream_sync(other_stream); }

static void ask_about_memory(void) {
  size_t available, total;
  CUdeviceptr block;
  CU(cuMemGetInfo_v2(&available, &total));
  CU(cuMemAlloc_v2(&block, 1));
  CHECK(buffer_id((void *)block) != 0);
}

static void free_behind_a_stall(void) {
  CUdeviceptr tiny;
  CU(cuMemAlloc_v2(&tiny, 1));
  gate *stalled = gate_close(other_stream);
  gate_open_soon(stalled);
  CU(cuMemFree_v2(tiny));
  CHECK(stalled->open);
  gate_join(stalled);
}

static void sync_the_context(void) { (void)cu.cuCtxSynchronize(); }

typedef struct {
  const char *name;
  void (*make)(void);
} calls;
#define CALLS(function) {#function, function}

static void *make_relaxed(void *argument) {
  const calls *chosen = argument;
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  trying("%s", chosen->name);
  use_device(0);
  CU(cuThreadExchangeStreamCaptureMode(&mode));
  chosen->make();
  CU(cuThreadExchangeStreamCaptureMode(&mode));
  return NULL;
}

static bool capture_survives(calls chosen, bool from_another_thread) {
  stream_t stream = stream_create();
  CUdeviceptr block;
  CUgraph definition;
  other_stream = stream_create();
  CU(cuMemAlloc_v2(&block, 4096));
  capture_begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  launch_fill(stream, (void *)block, 4096, 7);
  if (from_another_thread) {
    on_another_thread(make_relaxed, &chosen);
  } else {
    make_relaxed(&chosen);
  }
  return cu.cuStreamEndCapture(stream, &definition) == CUDA_SUCCESS;
}

CASE(the_librarys_calls_are_harmless_in_relaxed_mode, ON_DRIVER) {
  static const calls harmless[] = {CALLS(allocate_and_free),   CALLS(pin_and_unpin),
                                   CALLS(map_and_unmap),       CALLS(use_an_event),
                                   CALLS(sync_another_stream), CALLS(ask_about_memory),
                                   CALLS(free_behind_a_stall), CALLS(use_managed_memory)};
  int broken = 0;
  for (size_t i = 0; i < COUNT_OF(harmless); i++) {
    for (int elsewhere = 0; elsewhere < 2; elsewhere++) {
      if (capture_survives(harmless[i], elsewhere)) continue;
      fprintf(stderr, "%s on %s thread broke the capture\n", harmless[i].name,
              elsewhere ? "another" : "its own");
      broken++;
    }
  }
  CHECK_THAT(broken, ==, 0);
}

/* This is why a plain free waits by freeing a spare block. */
CASE(a_context_sync_breaks_a_capture_even_in_relaxed_mode, ON_DRIVER) {
  CHECK(!capture_survives((calls)CALLS(sync_the_context), true));
}

CASE(asking_a_capturing_stream_for_its_context_is_harmless, ON_DRIVER) {
  stream_t stream = stream_create();
  CUcontext context;
  CUstreamCaptureStatus status;
  capture_begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  CU(cuStreamGetCtx(stream, &context));
  CHECK(context == current_context());
  CU(cuStreamIsCapturing(stream, &status));
  CHECK_THAT(status, ==, CU_STREAM_CAPTURE_STATUS_ACTIVE);
  capture_end(stream);
}
