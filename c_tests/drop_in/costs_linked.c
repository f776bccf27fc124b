/* A linked program gets the cheap wait by promising never to capture. */
#include <gpumem.h>
#include <stdlib.h>

#include "way.h"

enum { PAIRS = 50 };

static uint64_t capture_queries(void) {
  return sim.cusim_calls("cuStreamIsCapturing") + sim.cusim_calls("cuStreamGetCaptureInfo_v2");
}

static void *stream_block(size_t bytes, stream_t stream) {
  void *block;
  CHECK_THAT(gpumem_malloc_async(&block, bytes, stream), ==, GPUMEM_SUCCESS);
  return block;
}

static void stream_pairs(stream_t stream) {
  for (int i = 0; i < PAIRS; i++) free_on_stream((CUdeviceptr)stream_block(4 * KIB, stream), stream);
}

static void plain_pairs(void) {
  for (int i = 0; i < PAIRS; i++) warm_up(WAY.device, 4 * KIB);
}

CASE(without_the_promise_no_free_synchronises_the_context, ON_SIM) {
  plain_pairs();
  stream_pairs(stream_create());
  CHECK_THAT(cheap_waits(), ==, 0);
  CHECK_THAT(capture_queries(), >=, 2 * PAIRS);
}

CASE(with_it_frees_do_and_stream_calls_skip_the_capture_query, ON_SIM | COLD) {
  setenv("GPUMEM_GRAPHS", "no", 1);
  platform_start();
  stream_t stream = stream_create();
  plain_pairs();
  stream_pairs(stream);
  uint64_t waits = cheap_waits(), frees = sim.cusim_calls("cuMemFree_v2"), queries = capture_queries();
  plain_pairs();
  CHECK_THAT(cheap_waits() - waits, ==, PAIRS);
  stream_pairs(stream);
  CHECK_THAT(sim.cusim_calls("cuMemFree_v2"), ==, frees);
  CHECK_THAT(capture_queries(), ==, queries);
}

CASE(and_a_free_still_waits, ON_DRIVER | COLD) {
  setenv("GPUMEM_GRAPHS", "no", 1);
  platform_start();
  stream_t busy = stream_create();
  FOR_KINDS(kind) {
    warm_up(kind, 4 * KIB);
    CUdeviceptr block = block_of(kind, 4 * KIB);
    gate *watched = watch_start(busy, LIKELY_TO_WAIT);
    free_block(kind, block);
    CHECK(watch_end(watched));
  }
}

/* Gives the driver calls of one more capture and of some pairs, with that many more graphs that hold memory. */
static uint64_t calls_with_more_graphs(stream_t stream, int graphs) {
  uint64_t before = 0;
  for (int i = 0; i <= graphs; i++) {
    before = sim.cusim_calls(NULL);
    capture_begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    free_on_stream((CUdeviceptr)stream_block(4 * KIB, stream), stream);
    capture_end(stream);
  }
  plain_pairs();
  stream_pairs(stream);
  return sim.cusim_calls(NULL) - before;
}

CASE(calls_do_not_grow_with_graphs, ON_SIM) {
  stream_t stream = stream_create();
  uint64_t with_few = calls_with_more_graphs(stream, 30);
  CHECK_THAT(calls_with_more_graphs(stream, 300), <=, with_few + with_few / 4);
}

static gpumem_status trim_all(void) { return gpumem_trim(0); }
static gpumem_status shut_down(void) { return gpumem_device_shutdown(0); }

CASE(the_calls_that_promise_a_wait_make_it_with_nothing_idle, ON_DRIVER) {
  gpumem_status (*const calls[])(void) = {trim_all, gpumem_arena_release_all, shut_down};
  stream_t busy = stream_create();
  for (size_t i = 0; i < COUNT_OF(calls); i++) {
    warm_up(WAY.device, MIB);
    CHECK_THAT(trim_all(), ==, GPUMEM_SUCCESS);
    gate *watched = watch_start(busy, LIKELY_TO_WAIT);
    CHECK_THAT(calls[i](), ==, GPUMEM_SUCCESS);
    CHECK(watch_end(watched));
  }
}

CASE(a_full_card_waits_for_the_last_launch_of_a_destroyed_graph, ON_SIM) {
  stream_t busy = stream_create();
  void *block;
  device_block(reported_free() - 512 * MIB);
  capture_begin(busy, CU_STREAM_CAPTURE_MODE_RELAXED);
  CHECK_THAT(gpumem_malloc_async(&block, 300 * MIB, busy), ==, GPUMEM_SUCCESS);
  launch_fill(busy, block, MIB, OLD_PATTERN);
  CHECK_THAT(gpumem_free_async(block, busy), ==, GPUMEM_SUCCESS);
  graph captured = capture_end(busy);
  gate *watched = watch_start(busy, LIKELY_TO_WAIT);
  graph_launch(&captured, busy);
  graph_destroy(&captured);
  device_block(400 * MIB);
  watch_end(watched);
}
