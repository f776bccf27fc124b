/* Where the checks meet the limit, locks, scopes and callbacks. Poison makes freed blocks rest before reuse. */
#include <stdatomic.h>
#include <unistd.h>

#include "blocks.h"

static void poison_within(size_t limit) {
  OK(gpumem_set_option("debug", "all"));
  set_limit(limit);
}

typedef struct {
  void *blocks[10];
  size_t count;
} tiles;

static int32_t evict_one(void *user, size_t bytes, gpumem_kind kind, int32_t device, int32_t attempt) {
  (void)bytes, (void)kind, (void)device, (void)attempt;
  tiles *kept = user;
  if (kept->count == 0) return 0;
  release(PLAIN, kept->blocks[--kept->count], NULL);
  return 1;
}

CASE(what_a_callback_frees_is_usable_at_once, ON_CPU) {
  const size_t tile = 6 * MIB - 4 * KIB;
  poison_within(64 * MIB);
  tiles kept = {0};
  while (kept.count < COUNT_OF(kept.blocks)) kept.blocks[kept.count++] = allocate(PLAIN, tile, NULL);
  OK(gpumem_set_oom_callback(evict_one, &kept));
  allocate(PLAIN, tile, NULL);
  CHECK_THAT(kept.count, ==, COUNT_OF(kept.blocks) - 1);
}

CASE(resting_blocks_make_way_for_native_memory, ON_CPU) {
  poison_within(64 * MIB);
  leave_idle(PLAIN, 1, 40 * MIB, NULL);
  void *block;
  OK(gpumem_native_malloc(&block, 40 * MIB));
}

CASE(resting_blocks_count_as_free, ON_CPU) {
  poison_within(64 * MIB);
  size_t before = free_bytes();
  leave_idle(PLAIN, 1, 40 * MIB, NULL);
  CHECK_THAT(free_bytes(), ==, before);
}

static void *churn(void *unused) {
  use_device(0);
  for (int step = 0; step < 100; step++) leave_idle(PLAIN, 1, 2 * MIB, NULL);
  return unused;
}

CASE(other_threads_resting_blocks_never_fail_an_allocation, ON_CPU) {
  poison_within(16 * MIB);
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT_OF(threads); i++) threads[i] = thread_start(churn, NULL);
  for (size_t i = 0; i < COUNT_OF(threads); i++) thread_join(threads[i]);
}

static atomic_bool churned;

static void *check_until_churned(void *unused) {
  use_device(0);
  while (!churned) OK(gpumem_check());
  return unused;
}

CASE(a_check_on_another_thread_never_fails_an_allocation, ON_CPU) {
  poison_within(16 * MIB);
  pthread_t checker = thread_start(check_until_churned, NULL);
  churn(NULL);
  churned = true;
  thread_join(checker);
}

CASE(a_double_free_of_a_locked_block_is_reported, ON_CPU) {
  OK(gpumem_set_option("debug", "track"));
  OK(GPUMEM_HERE("lent"));
  void *block = allocate(PLAIN, KIB, NULL);
  OK(gpumem_lock(block));
  release(PLAIN, block, NULL);
  recording errors = recording_start(STDERR_FILENO);
  FAILS_WITH(GPUMEM_ERROR_INVALID_POINTER, gpumem_free(block));
  const char *report = recording_end(errors);
  CHECK_MENTIONS(report, "double free");
  CHECK_MENTIONS(report, "lent");
  OK(gpumem_unlock(block));
}

static int32_t check_unlabelled(void *wanted, const gpumem_block *block) {
  if (block->ptr == wanted && block->label && *block->label) FAIL("it is labelled '%s'", block->label);
  return 0;
}

static void check_annotation_is_spent(void) {
  OK(gpumem_for_each_block(check_unlabelled, allocate(PLAIN, KIB, NULL)));
}

CASE(a_call_that_tracks_nothing_still_spends_its_annotation, ON_CPU) {
  OK(gpumem_set_option("debug", "track"));
  void *block = allocate(PLAIN, KIB, NULL);
  OK(GPUMEM_HERE("a free of NULL"));
  OK(gpumem_free(NULL));
  check_annotation_is_spent();

  OK(gpumem_lock(block));
  OK(GPUMEM_HERE("a locked free"));
  OK(gpumem_free(block));
  check_annotation_is_spent();

  gpumem_scratch *scope;
  OK(gpumem_scratch_create(&scope, NULL, 10));
  OK(GPUMEM_HERE("a refusal"));
  FAILS_WITH(GPUMEM_ERROR_SCRATCH_LIMIT, gpumem_scratch_malloc(scope, &block, KIB));
  check_annotation_is_spent();

  OK(GPUMEM_HERE("native memory"));
  OK(gpumem_native_malloc(&block, KIB));
  check_annotation_is_spent();
}
