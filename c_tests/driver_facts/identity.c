/* How streams, contexts and allocations can be told apart when their handles are reused. */
#include "driver.h"
#include "platform.h"

static unsigned long long stream_id(stream_t stream) {
  unsigned long long id;
  CU(cuStreamGetId(stream, &id));
  return id;
}

static void check_id_is_new(stream_t stream) {
  static unsigned long long seen[64];
  static size_t count;
  unsigned long long id = stream_id(stream);
  for (size_t i = 0; i < count; i++) CHECK_THAT(id, !=, seen[i]);
  CHECK(count < COUNT_OF(seen));
  seen[count++] = id;
}

static void *check_per_thread_id_is_new(void *context) {
  CU(cuCtxSetCurrent(context));
  check_id_is_new(CU_STREAM_PER_THREAD);
  return NULL;
}

static void check_ids_are_new(const char *where) {
  trying("the default streams %s", where);
  CHECK_THAT(stream_id(NULL), ==, stream_id(CU_STREAM_LEGACY));
  check_id_is_new(CU_STREAM_LEGACY);
  check_id_is_new(CU_STREAM_PER_THREAD);
  for (int i = 0; i < 3; i++) on_another_thread(check_per_thread_id_is_new, current_context());
  trying("recycled handles %s", where);
  for (int i = 0; i < 4; i++) {
    stream_t stream = stream_create();
    check_id_is_new(stream);
    stream_destroy(stream);
  }
}

CASE(stream_ids_are_unique_across_handles_threads_contexts_and_resets, ON_DRIVER | WITH_STREAM_IDS) {
  CUcontext second;
  check_ids_are_new("in the primary context");
  CU(cuCtxCreate_v2(&second, 0, 0));
  check_ids_are_new("in a second context");
  CU(cuCtxDestroy_v2(second));
  platform_reset();
  platform_start();
  check_ids_are_new("after a reset");
}

typedef struct {
  stream_t stream;
  CUcontext context;
  unsigned long long id;
} stream_facts;

static void *ask_without_a_context(void *argument) {
  stream_facts *facts = argument;
  CUstreamCaptureStatus status;
  CU(cuStreamIsCapturing(facts->stream, &status));
  CHECK_THAT(status, ==, CU_STREAM_CAPTURE_STATUS_NONE);
  CU(cuStreamGetCtx(facts->stream, &facts->context));
  facts->id = stream_id(facts->stream);
  CHECK(current_context() == NULL);
  return NULL;
}

CASE(stream_queries_work_from_a_thread_with_no_context, ON_DRIVER | WITH_STREAM_IDS) {
  stream_facts facts = {stream_create(), NULL, 0};
  on_another_thread(ask_without_a_context, &facts);
  CHECK(facts.context == current_context());
  CHECK_THAT(facts.id, ==, stream_id(facts.stream));
}

CASE(a_reset_keeps_the_context_handle_and_changes_context_and_buffer_ids, ON_DRIVER | WITH_STREAM_IDS) {
  CUcontext context = current_context();
  CUdeviceptr block;
  unsigned long long old_id, id = 0;
  CU(cuCtxGetId(context, &old_id));
  CU(cuMemAlloc_v2(&block, 1));
  uint64_t old_buffer = buffer_id((void *)block), buffer = 0;

  platform_reset();
  CHECK_THAT(cu.cuCtxGetId(context, &id), ==, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  CHECK(cu.cuPointerGetAttribute(&buffer, CU_POINTER_ATTRIBUTE_BUFFER_ID, block) != CUDA_SUCCESS);

  platform_start();
  CHECK(current_context() == context);
  CU(cuCtxGetId(context, &id));
  CHECK_THAT(id, !=, old_id);
  CU(cuMemAlloc_v2(&block, 1));
  CHECK_THAT(buffer_id((void *)block), !=, old_buffer);
}

static CUcontext retain_primary(void) {
  CUcontext context;
  CU(cuDevicePrimaryCtxRetain(&context, 0));
  return context;
}

static void make_last_release(void) {
  CU(cuDevicePrimaryCtxRelease_v2(0));
  CHECK(!has_active_primary(0));
}

CASE(a_primary_context_keeps_its_handle_after_its_last_release, ON_DRIVER | COLD) {
  CUcontext other;
  CU(cuInit(0));
  CUcontext first = retain_primary();
  make_last_release();
  CU(cuCtxCreate_v2(&other, 0, 0));
  CHECK(other != first && retain_primary() == first);
}

/* The runtime uses this one, and makes no release after it. */
CASE(the_older_reset_drops_one_reference_and_the_newer_none, ON_DRIVER | COLD) {
  CU(cuInit(0));
  retain_primary();
  retain_primary();
  CU(cuDevicePrimaryCtxReset(0));
  CU(cuDevicePrimaryCtxReset_v2(0));
  retain_primary();
  CU(cuDevicePrimaryCtxRelease_v2(0));
  make_last_release();
  CHECK_THAT(cu.cuDevicePrimaryCtxRelease_v2(0), ==, CUDA_ERROR_INVALID_CONTEXT);
  CU(cuDevicePrimaryCtxRelease(0));
}
