/* Blocks that pass between contexts, or outlive theirs. */
#include "parts.h"

enum { BYTES = 11000 };

typedef struct {
  const char *name;
  CUcontext context;
  stream_t stream;
} place;

/* Also loads the stalling kernel there, which may wait. */
static place enter(const char *name, CUcontext context) {
  CU(cuCtxSetCurrent(context));
  place entered = {name, context, stream_create()};
  gate_open(gate_close(entered.stream));
  stream_sync(entered.stream);
  return entered;
}

static void go_to(const place *there) { CU(cuCtxSetCurrent(there->context)); }

static void note_while_busy(const place *busy, const place *caller, forecast expected, const char *question,
                            CUresult (*call)(CUdeviceptr), CUdeviceptr block) {
  go_to(busy);
  gate *watched = watch_start(busy->stream, expected);
  go_to(caller);
  CUresult code = call(block);
  note(question, "%d, %s", code, watch_end(watched) ? "waits" : "returns");
  CHECK(current_context() == caller->context);
  stream_sync(busy->stream);
}

static void try_free(const place *maker, const place *freer, const place *busy, forecast expected) {
  topic("made in %s, freed in %s, with a kernel in %s", maker->name, freer->name, busy->name);
  FOR_ALL_KINDS(kind) {
    if (kind == ORDERED_MEMORY) continue;
    go_to(maker);
    note_while_busy(busy, freer, expected, kind->name, kind->release, block_of(kind, BYTES));
  }
}

static void try_queries_across(const place *maker, const place *other) {
  FOR_MAIN_KINDS(kind) {
    go_to(other);
    warm_up(kind, BYTES);
    go_to(maker);
    CUdeviceptr block = block_of(kind, BYTES);
    topic("%s made in %s, asked there", kind->name, maker->name);
    note_queries(block, block);
    go_to(other);
    topic("%s made in %s, asked in %s", kind->name, maker->name, other->name);
    note_queries(block, block);
    free_block(kind, block);
  }
}

typedef struct {
  CUdeviceptr of_kind[KIND_COUNT];
} survivors;

static survivors leave_blocks(void) {
  survivors left;
  FOR_MAIN_KINDS(kind) {
    left.of_kind[kind - KINDS] = block_of(kind, 3 * MIB);
    warm_up(kind, BYTES);
  }
  return left;
}

static void try_survivors(const char *event, survivors left) {
  FOR_MAIN_KINDS(kind) {
    CUdeviceptr block = left.of_kind[kind - KINDS];
    topic("%s, after %s", kind->name, event);
    note_queries(block, block);
    note_code("free", kind->release(block));
  }
}

static void try_new_blocks(const char *event) {
  FOR_MAIN_KINDS(kind) {
    CUdeviceptr block = block_of(kind, BYTES);
    topic("new %s, after %s", kind->name, event);
    note_queries(block, block);
    launch_fill(NULL, (void *)block, BYTES, 7);
    CHECK_PATTERN(NULL, (void *)block, BYTES, 7);
    free_block(kind, block);
  }
}

void try_a_second_context(void) {
  CUcontext created;
  place primary = enter("the primary", current_context());
  CU(cuCtxCreate_v2(&created, 0, 0));
  place second = enter("a second", created);
  try_queries_across(&second, &primary);
  try_free(&primary, &second, &primary, LIKELY_TO_WAIT);
  try_free(&primary, &second, &second, UNLIKELY_TO_WAIT);
  try_free(&primary, &primary, &second, UNLIKELY_TO_WAIT);
  try_free(&second, &primary, &second, LIKELY_TO_WAIT);
  go_to(&second);
  survivors left = leave_blocks();
  go_to(&primary);
  CU(cuCtxDestroy_v2(second.context));
  try_survivors("its context's end", left);
  try_new_blocks("a context's end");
  stream_destroy(primary.stream);
}

static CUresult synchronize(CUdeviceptr unused) {
  (void)unused;
  return cu.cuCtxSynchronize();
}

static void try_green_identity(const place *primary, green_context green) {
  unsigned long long primary_id, green_id;
  CUgreenCtx reported = NULL;
  CU(cuCtxGetId(primary->context, &primary_id));
  CU(cuCtxSetCurrent(green.context));
  topic("in a green context");
  note_code("its id", cu.cuCtxGetId(NULL, &green_id));
  note_whether("its id is the primary's", green_id == primary_id);
  note_code("the legacy stream's green context", cu.cuStreamGetGreenCtx(CU_STREAM_LEGACY, &reported));
  note_whether("the legacy stream is its own", reported == green.handle);
}

void try_green_contexts(void) {
  place primary = enter("the primary", current_context());
  green_context greens[2] = {green_context_create(0), green_context_create(0)};
  place green = enter("a green", greens[0].context), sibling = enter("another green", greens[1].context);
  try_green_identity(&primary, greens[0]);
  try_queries_across(&green, &primary);
  topic("cuCtxSynchronize");
  note_while_busy(&green, &primary, LIKELY_TO_WAIT, "in the primary, with a kernel in a green",
                  synchronize, 0);
  note_while_busy(&primary, &green, UNLIKELY_TO_WAIT, "in a green, with a kernel in the primary",
                  synchronize, 0);
  note_while_busy(&sibling, &green, UNLIKELY_TO_WAIT, "in a green, with a kernel in another", synchronize, 0);
  try_free(&green, &green, &green, LIKELY_TO_WAIT);
  try_free(&green, &green, &primary, LIKELY_TO_WAIT);
  try_free(&green, &green, &sibling, LIKELY_TO_WAIT);
  try_free(&primary, &primary, &green, LIKELY_TO_WAIT);
  try_free(&primary, &green, &primary, LIKELY_TO_WAIT);
  go_to(&green);
  survivors left = leave_blocks();
  go_to(&primary);
  stream_destroy(green.stream);
  stream_destroy(sibling.stream);
  for (size_t i = 0; i < COUNT_OF(greens); i++) CU(cuGreenCtxDestroy(greens[i].handle));
  try_survivors("its green context's end", left);
  try_new_blocks("a green context's end");
  stream_destroy(primary.stream);
}

void try_a_reset(void) {
  CUdeviceptr block;
  survivors left = leave_blocks();
  platform_reset();
  topic("straight after a reset");
  FOR_MAIN_KINDS(kind) note_code(kind->name, kind->allocate(&block, BYTES));
  /* Before anything else is allocated, which might get the same addresses. */
  use_device(0);
  try_survivors("a reset", left);
  platform_start();
  try_new_blocks("a reset");
}

void try_after_a_fault(void) {
  stream_t stream = stream_create();
  CUdeviceptr block, ordered = block_of(DEVICE_MEMORY, BYTES);
  survivors left = leave_blocks();
  if (run_has(ON_SIM)) {
    CHECK_THAT(sim.cusim_fault(stream), ==, CUDA_SUCCESS);
  } else {
    launch_fill(stream, (void *)512, 4, 0);
  }
  size_t available, total;
  unsigned long long id;
  CUstreamCaptureStatus status;
  topic("after a fault");
  note_code("wait", cu.cuStreamSynchronize(stream));
  FOR_MAIN_KINDS(kind) note_code(kind->name, kind->allocate(&block, BYTES));
  note_code("free bytes", cu.cuMemGetInfo_v2(&available, &total));
  note_code("cuMemFree of null", cu.cuMemFree_v2(0));
  note_code("cuMemFreeHost of null", cu.cuMemFreeHost(NULL));
  note_code("the context's id", cu.cuCtxGetId(NULL, &id));
  note_code("the stream's id", cu.cuStreamGetId(stream, &id));
  note_code("capture status", cu.cuStreamIsCapturing(stream, &status));
  note_code("cuMemFreeAsync", cu.cuMemFreeAsync(ordered, stream));
  try_survivors("a fault", left);
  topic("a second free after a fault");
  FOR_MAIN_KINDS(kind) note_code(kind->name, kind->release(left.of_kind[kind - KINDS]));
}
