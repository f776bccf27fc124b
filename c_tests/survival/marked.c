#include "marked.h"

void mark(marked *block, stream_t stream) {
  static atomic_uint patterns;
  block->pattern = ++patterns;
  launch_fill(stream, block->ptr, block->bytes, block->pattern);
}

void check_mark(const marked *block, stream_t stream) {
  if (block->ptr && block->pattern) launch_check(stream, block->ptr, block->bytes, block->pattern);
}

marked allocate_marked(const family *from, size_t bytes, stream_t stream) {
  marked block = {from, allocate(from, bytes, stream), bytes, 0};
  mark(&block, stream);
  return block;
}

void retire(marked *block, stream_t stream) {
  if (!block->ptr) return;
  check_mark(block, stream);
  release(block->from, block->ptr, stream);
  block->ptr = NULL;
}

void check_all_returned(void) {
  device_sync();
  CHECK(!mismatch_seen());
  OK(gpumem_trim(0));
  for (gpumem_kind kind = GPUMEM_KIND_DEVICE; kind <= GPUMEM_KIND_CPU; kind++) {
    gpumem_stats stats = stats_of(kind);
    CHECK_THAT(stats.live_bytes, ==, 0);
    CHECK_THAT(stats.held_bytes, ==, 0);
    CHECK_THAT(stats.frees, ==, stats.allocations);
  }
}
