/* The calls that look at a running program: the walk, the check, the listing and the out-of-memory message. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "blocks.h"

enum { BYTES = 1000 };

static void debug(const char *modes) { OK(gpumem_set_option("debug", modes)); }

static char *labelled(const family *from, const char *label, size_t bytes, gpumem_stream stream) {
  OK(gpumem_annotate(label, "owner.c", 7));
  return allocate(from, bytes, stream);
}

typedef struct {
  int visits;
  gpumem_block last;
  char label[100], site[4096];
} walk;

static int32_t remember(void *user, const gpumem_block *block) {
  walk *seen = user;
  seen->visits++;
  seen->last = *block;
  snprintf(seen->label, sizeof seen->label, "%s", block->label ? block->label : "");
  snprintf(seen->site, sizeof seen->site, "%s", block->site ? block->site : "");
  return 0;
}

static walk walk_blocks(void) {
  walk seen = {0};
  OK(gpumem_for_each_block(remember, &seen));
  return seen;
}

CASE(the_walk_and_the_pointer_query_describe_the_block_that_was_asked_for, ON_CPU) {
  debug("guards,poison,underruns");
  stream_t stream = stream_create();
  FOR_ALL_FAMILIES(each) {
    char *block = labelled(each, each->name, BYTES, stream);
    walk seen = walk_blocks();
    CHECK(seen.visits == 1 && seen.last.struct_size == sizeof seen.last);
    CHECK(seen.last.ptr == block && seen.last.bytes == BYTES && seen.last.kind == each->kind);
    CHECK(seen.last.device == (each == CPU ? -1 : 0));
    CHECK(seen.last.stream == (each == STREAM ? stream : NULL));
    CHECK(strcmp(seen.label, each->name) == 0 && strcmp(seen.site, "owner.c:7") == 0);
    CHECK(info_of(block + BYTES - 1).base == block && info_of(block).bytes == BYTES);
    release(each, block, stream);
    gpumem_pointer_info info = {.struct_size = sizeof info};
    FAILS_WITH(GPUMEM_ERROR_INVALID_POINTER, gpumem_get_pointer_info(block, &info));
  }
  CHECK(walk_blocks().visits == 0);
}

static int32_t free_and_stop(void *user, const gpumem_block *block) {
  ++*(int *)user;
  release(PLAIN, block->ptr, NULL);
  return 1;
}

CASE(a_visitor_may_call_the_library_and_stop, ON_CPU) {
  debug("track");
  for (int i = 0; i < 3; i++) allocate(PLAIN, BYTES, NULL);
  int visits = 0;
  OK(gpumem_for_each_block(free_and_stop, &visits));
  CHECK(visits == 1 && walk_blocks().visits == 2);
  FAILS_WITH(GPUMEM_ERROR_INVALID_VALUE, gpumem_for_each_block(NULL, NULL));
}

static void *allocate_unlabelled(void *unused) {
  void *block = allocate(CPU, BYTES, NULL);
  CHECK(!walk_blocks().label[0]);
  release(CPU, block, NULL);
  return unused;
}

CASE(an_annotation_is_copied_and_serves_one_call_of_its_own_thread, ON_CPU) {
  debug("track");
  char label[] = "first";
  OK(GPUMEM_HERE(label));
  label[0] = 'w';
  on_another_thread(allocate_unlabelled, NULL);
  void *block = allocate(PLAIN, BYTES, NULL);
  CHECK(strcmp(walk_blocks().label, "first") == 0);
  CHECK_MENTIONS(walk_blocks().site, "inspection.c:");
  release(PLAIN, block, NULL);
  allocate_unlabelled(NULL);
}

__attribute__((noinline)) static void cudaMatMul(void) {
  void *block;
  OK(gpumem_malloc(&block, BYTES));
}

CASE(a_site_keeps_a_function_that_is_merely_named_like_the_runtimes, ON_CPU) {
  debug("track");
  cudaMatMul();
  walk seen = walk_blocks();
  CHECK_MENTIONS(seen.site, "cudaMatMul");
}

CASE(inspection_says_that_it_needs_tracking, ON_CPU) {
  OK(gpumem_annotate(NULL, NULL, 0));
  allocate(PLAIN, BYTES, NULL);
  CHECK(gpumem_check() != GPUMEM_SUCCESS && gpumem_print_blocks() != GPUMEM_SUCCESS);
  CHECK(gpumem_for_each_block(remember, NULL) != GPUMEM_SUCCESS);
  CHECK_MENTIONS(gpumem_last_error(), "track");
  FAILS_WITH(GPUMEM_ERROR_OPTION_FIXED, gpumem_set_option("debug", "track"));
}

CASE(a_check_finds_damage_in_a_live_block, ON_CPU) {
  debug("all");
  FOR_ALL_FAMILIES(each) {
    char *block = labelled(each, "victim", BYTES, NULL);
    OK(gpumem_check());
    block[BYTES + 5] = 1;
    recording errors = recording_start(STDERR_FILENO);
    FAILS_WITH(GPUMEM_ERROR_CORRUPTION, gpumem_check());
    const char *report = recording_end(errors);
    CHECK_MENTIONS(report, "offset 1005");
    CHECK_MENTIONS(report, "victim");
    release(each, block, NULL);
    gpumem_check();
  }
}

CASE(a_check_remembers_damage_found_at_a_free_once, ON_CPU) {
  debug("guards");
  char *block = allocate(STREAM, BYTES, NULL);
  block[-1] = 1;
  release(STREAM, block, NULL);
  FAILS_WITH(GPUMEM_ERROR_CORRUPTION, gpumem_check());
  OK(gpumem_check());
}

CASE(a_trim_checks_resting_blocks_and_gives_them_back, ON_CPU) {
  debug("poison");
  char *block = allocate(PLAIN, BYTES, NULL);
  release(PLAIN, block, NULL);
  block[BYTES - 1] = 1;
  recording errors = recording_start(STDERR_FILENO);
  CHECK_THAT(held_after_trim(), ==, 0);
  const char *report = recording_end(errors);
  CHECK_MENTIONS(report, "offset 999");
}

CASE(resting_blocks_make_way_when_memory_is_short, ON_CPU) {
  debug("all");
  set_limit(64 * MIB);
  FOR_DEVICE_FAMILIES(each) {
    for (int i = 0; i < 3; i++) leave_idle(each, 1, 40 * MIB, NULL);
  }
}

static void check_owners_are_in_order(const char *text) {
  CHECK_MENTIONS(text, "modest");
  CHECK_MENTIONS(text, "greedy");
  CHECK(strstr(text, "greedy") < strstr(text, "modest"));
  CHECK_MENTIONS(text, "owner.c:7");
}

CASE(the_listing_and_an_out_of_memory_message_name_the_largest_owners, ON_CPU) {
  debug("track");
  set_limit(64 * MIB);
  labelled(PLAIN, "modest", 12 * MIB, NULL);
  for (int i = 0; i < 3; i++) labelled(PLAIN, "greedy", 10 * MIB, NULL);
  recording errors = recording_start(STDERR_FILENO);
  OK(gpumem_print_blocks());
  check_owners_are_in_order(recording_end(errors));
  FOR_DEVICE_FAMILIES(each) {
    void *block;
    FAILS_WITH(GPUMEM_ERROR_OUT_OF_MEMORY, each->allocate(&block, 40 * MIB, NULL));
    check_owners_are_in_order(gpumem_last_error());
  }
}

CASE(pooling_steps_aside_for_the_sanitizer, ON_CPU) {
  setenv("NV_SANITIZER_INJECTION_PORT_BASE", "49152", 1);
  recording errors = recording_start(STDERR_FILENO);
  FOR_DEVICE_FAMILIES(each) leave_idle(each, 2, BYTES, NULL);
  const char *said = recording_end(errors);
  CHECK_MENTIONS(said, "sanitizer");
  CHECK_THAT(count_lines(said), ==, 1);
  CHECK_THAT(device_stats().held_bytes, ==, 0);
}

CASE(pooling_stays_under_the_sanitizer_when_asked, ON_CPU) {
  setenv("NV_SANITIZER_INJECTION_PORT_BASE", "49152", 1);
  setenv("GPUMEM_SANITIZER_POOLING", "yes", 1);
  leave_idle(STREAM, 2, BYTES, NULL);
  CHECK_THAT(device_stats().idle_bytes, >, 0);
}
