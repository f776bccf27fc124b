/* Which calls wait for a stalled stream. */
#include "gate.h"
#include "graph.h"
#include "mapping.h"

static void check_free_waits(CUdeviceptr block) {
  stream_t stream = stream_create();
  gate *stalled = gate_close(stream);
  gate_open_soon(stalled);
  CU(cuMemFree_v2(block));
  CHECK(stalled->open);
  CHECK(!stream_is_busy(stream));
  gate_join(stalled);
}

/* With a neighbour live, the free returns no page to the system: the cheapest free there is must still wait.
 */
CASE(freeing_a_tiny_block_waits_for_non_blocking_streams, ON_DRIVER) {
  CUdeviceptr neighbour, tiny;
  CU(cuMemAlloc_v2(&neighbour, 1));
  CU(cuMemAlloc_v2(&tiny, 1));
  check_free_waits(tiny);
}

/* Such a free stands in for the library's own wait. */
CASE(so_does_freeing_a_large_or_an_exported_block, ON_DRIVER) {
  CUdeviceptr large, exported;
  CUipcMemHandle handle;
  CU(cuMemAlloc_v2(&large, 64 * MIB));
  check_free_waits(large);
  CU(cuMemAlloc_v2(&exported, 64 * MIB));
  CU(cuIpcGetMemHandle(&handle, exported));
  check_free_waits(exported);
}

CASE(allocating_mapping_and_unmapping_do_not_wait, ON_DRIVER) {
  stream_t stuck = stream_create(), worker = stream_create();
  gate *stalled = gate_close(stuck);
  CUdeviceptr block;
  CU(cuMemAlloc_v2(&block, 8 * MIB));
  CHECK(stream_is_busy(stuck));
  mapping mapped = map_granule();
  CHECK(stream_is_busy(stuck));
  launch_fill(worker, (void *)mapped.address, GRANULE, 7);
  CHECK_PATTERN(worker, (void *)mapped.address, GRANULE, 7);
  unmap_granule(mapped);
  CHECK(stream_is_busy(stuck));
  gate_open(stalled);
}

CASE(an_event_outlives_its_destroyed_stream, ON_DRIVER) {
  stream_t stream = stream_create();
  CUevent event;
  CU(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  gate *stalled = gate_close(stream);
  CU(cuEventRecord(event, stream));
  stream_destroy(stream);
  CHECK_THAT(cu.cuEventQuery(event), ==, CUDA_ERROR_NOT_READY);
  gate_open(stalled);
  CHECK_EVENTUALLY(cu.cuEventQuery(event) == CUDA_SUCCESS);
}

static void set_flag(void *flag) { *(atomic_bool *)flag = true; }

static void give_capture_a_user_object(stream_t stream, atomic_bool *destroyed) {
  CUstreamCaptureStatus status;
  CUgraph definition;
  CUuserObject object;
  CU(cuStreamGetCaptureInfo_v2(stream, &status, NULL, &definition, NULL, NULL));
  CU(cuUserObjectCreate(&object, destroyed, set_flag, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
  CU(cuGraphRetainUserObject(definition, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
}

CASE(a_user_objects_destructor_waits_for_pending_launches, ON_DRIVER) {
  static atomic_bool destroyed;
  stream_t stream = stream_create();
  CUdeviceptr block;
  CU(cuMemAlloc_v2(&block, 4096));
  capture_begin(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  launch_fill(stream, (void *)block, 4096, 7);
  give_capture_a_user_object(stream, &destroyed);
  graph captured = capture_end(stream);
  graph_launch(&captured, stream); /* The first launch uploads the graph, which may wait. */
  stream_sync(stream);

  gate *stalled = gate_close(stream);
  graph_launch(&captured, stream);
  graph_destroy(&captured);
  sleep_ms(100);
  CHECK(!destroyed);
  gate_open(stalled);
  stream_sync(stream);
  CHECK_EVENTUALLY(destroyed);
}
