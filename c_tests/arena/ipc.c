/* Legacy IPC on the arena's blocks, under the preload. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "peer.h"

#define GIB (1024 * MIB)
#define BLOCK (6 * MIB)

/* The peer reads a block that lies between two others, and writes it. */
static void share_each_size(void) {
  static const size_t sizes[] = {4, 1000, MIB, MIB + 4, 2 * MIB, 37 * MIB + 516};
  FOR_DEVICE_FAMILIES(each) {
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
      const size_t bytes = sizes[i];
      char *blocks[] = {filled(each, bytes, 1), filled(each, bytes, OLD_PATTERN), filled(each, bytes, 1)};
      CUdeviceptr there = opened_by_peer(blocks[1] + bytes - 1), start;
      CHECK_THAT(peer_range(there + bytes - 1, &start), ==, bytes);
      CHECK_THAT(start, ==, there);
      peer_checks(there, bytes, OLD_PATTERN);
      peer_fills(there, bytes, NEW_PATTERN);
      closed_by_peer(there);
      for (int at = 0; at < 3; at++) {
        CHECK_PATTERN(NULL, blocks[at], bytes, at == 1 ? NEW_PATTERN : 1);
        release(each, blocks[at], NULL);
      }
    }
  }
}

CASE(blocks_of_any_size_are_shared, ON_DRIVER | COLD) {
  start_with_peer(NULL);
  share_each_size();
}

CASE(the_importer_may_use_the_cache, ON_SIM | COLD) {
  start_with_peer("GPUMEM_POOL=cache");
  share_each_size();
}

CASE(the_importer_may_have_no_pool, ON_SIM | COLD) {
  start_with_peer("GPUMEM_POOL=off");
  share_each_size();
}

CASE(the_importer_may_have_no_thread, ON_SIM | COLD) {
  start_with_peer("GPUMEM_BACKGROUND=no");
  share_each_size();
  CHECK_THAT(held_after_trim(), ==, 0);
  CHECK_THAT(sim.cusim_used_bytes(0), <=, 2 * MIB);
}

CASE(guarded_blocks_are_shared, ON_SIM | COLD) {
  setenv("GPUMEM_DEBUG", "all,underruns", 1);
  start_with_peer(NULL);
  share_each_size();
}

/* Less than a chunk is left, so the arena takes a whole block, which only the driver can export. */
CASE(a_guarded_block_on_a_full_card_shows_its_own_bytes_or_is_not_exported, ON_SIM | COLD) {
  setenv("GPUMEM_DEBUG", "guards", 1);
  setenv("GPUMEM_LOG", "off", 1);
  start_with_peer(NULL);
  allocate(PINNED, KIB, NULL);
  held_after_trim();
  sim.cusim_set_used_by_others(0, free_bytes());
  void *block = filled(PLAIN, KIB, OLD_PATTERN);
  peer_checks(opened_by_peer(block), KIB, OLD_PATTERN);
  CHECK_THAT(cu.cuIpcGetMemHandle(&(CUipcMemHandle){{0}}, (CUdeviceptr)allocate(STREAM, KIB, NULL)), ==,
             CUDA_ERROR_INVALID_VALUE);
}

static void check_counted_opens(void) {
  void *block = filled(PLAIN, BLOCK, OLD_PATTERN);
  CUipcMemHandle first = handle_of(block), second = handle_of((char *)block + 4096);
  CHECK(memcmp(&first, &second, sizeof first) == 0);
  unsigned is_synchronous = 1;
  CU(cuPointerGetAttribute(&is_synchronous, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)block));
  CHECK(!is_synchronous);
  CUdeviceptr there = opened_by_peer(block), start;
  CHECK_THAT(opened_by_peer(block), ==, there);
  closed_by_peer(there);
  peer_checks(there, BLOCK, OLD_PATTERN);
  closed_by_peer(there);
  CHECK_THAT(peer_range(there, &start), ==, 0);
  CHECK_THAT(peer_closes(there), ==, CUDA_ERROR_INVALID_VALUE);
  CHECK_THAT(cu.cuIpcOpenMemHandle_v2(&there, first, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS), ==,
             CUDA_ERROR_INVALID_CONTEXT);
}

CASE(opens_are_counted, ON_DRIVER | COLD) {
  start_with_peer(NULL);
  check_counted_opens();
}

CASE(the_driver_counts_opens_likewise, ON_GPU | COLD) {
  OK(gpumem_set_option("pool", "cache"));
  start_with_peer(NULL);
  check_counted_opens();
}

CASE(a_stale_handle_does_not_open, ON_DRIVER | COLD) {
  start_with_peer(NULL);
  FOR_DEVICE_FAMILIES(each) {
    CUdeviceptr there;
    void *block = allocate(each, BLOCK, NULL);
    CUipcMemHandle stale = handle_of(block);
    closed_by_peer(opened_by_peer(block));
    release(each, block, NULL);
    CHECK_THAT(peer_opens(stale, &there), ==, CUDA_ERROR_INVALID_VALUE);
    void *next = allocate(each, BLOCK, NULL);
    closed_by_peer(opened_by_peer(next));
    CHECK(next == block);
    CHECK_THAT(peer_opens(stale, &there), ==, CUDA_ERROR_INVALID_VALUE);
  }
}

CASE(a_stale_handle_does_not_open_again, ON_SIM | COLD) {
  start_with_peer("GPUMEM_LOG=off");
  void *block = allocate(PLAIN, BLOCK, NULL);
  const CUipcMemHandle stale = handle_of(block);
  CUdeviceptr there = opened_by_peer(block);
  release(PLAIN, block, NULL);
  CHECK(allocate(PLAIN, BLOCK, NULL) == block);
  CHECK_THAT(peer_opens(stale, &(CUdeviceptr){0}), ==, CUDA_ERROR_INVALID_VALUE);
  closed_by_peer(there);
  CHECK_THAT(peer_closes(there), ==, CUDA_ERROR_INVALID_VALUE);
}

static CUipcMemHandle contested;

static void *open_and_close(void *unused) {
  use_device(0);
  for (int round = 0; round < 100; round++) {
    CUdeviceptr here;
    CUipcMemHandle stale = contested;
    stale.reserved[32] ^= 1;
    for (int i = 0; i < 4; i++) CHECK(cu.cuIpcOpenMemHandle_v2(&here, stale, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    if (round < 90) continue;
    CU(cuIpcOpenMemHandle_v2(&here, contested, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    CHECK_PATTERN(NULL, (void *)here, BLOCK, OLD_PATTERN);
    CU(cuIpcCloseMemHandle(here));
  }
  return unused;
}

CASE(threads_open_good_and_bad_handles_at_once, ON_SIM | COLD) {
  setenv("GPUMEM_LOG", "off", 1);
  start_with_peer(NULL);
  CUdeviceptr here;
  contested = peer_exports(BLOCK, OLD_PATTERN);
  CU(cuIpcOpenMemHandle_v2(&here, contested, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
  CU(cuIpcCloseMemHandle(here));
  held_after_trim();
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT_OF(threads); i++) threads[i] = thread_start(open_and_close, NULL);
  for (size_t i = 0; i < COUNT_OF(threads); i++) thread_join(threads[i]);
}

/* Some blocks are closed only after their free, as MPI libraries do. */
static void share_at_random(void) {
  struct { const family *from; void *block; size_t bytes; uint32_t pattern; CUdeviceptr there; } slots[24] = {0};
  uint64_t state = 15;
  for (uint32_t step = 1; step <= 300; step++) {
    trying("step %u", step);
    __typeof__(&slots[0]) slot = &slots[random_below(&state, COUNT_OF(slots))];
    if (step % 50 == 0) held_after_trim();
    if (slot->there && slot->block) peer_checks(slot->there, slot->bytes, slot->pattern);
    if (slot->there && (!slot->block || random_below(&state, 2))) {
      closed_by_peer(slot->there);
      slot->there = 0;
    } else if (slot->block) {
      CHECK_PATTERN(NULL, slot->block, slot->bytes, slot->pattern);
      release(slot->from, slot->block, NULL);
      slot->block = NULL;
    } else {
      slot->from = &FAMILIES[random_below(&state, 2)];
      slot->bytes = random_below(&state, 3) ? random_size(&state, 22) : 4 * (1 + random_below(&state, 2 * MIB));
      slot->block = filled(slot->from, slot->bytes, 0);
      CHECK(slot->from != PLAIN || slot->bytes < 2 * MIB || (uintptr_t)slot->block % (64 * KIB) == 0);
      CUdeviceptr start;
      slot->there = opened_by_peer(slot->block);
      CHECK_THAT(peer_range(slot->there + slot->bytes - 1, &start), ==, slot->bytes);
      peer_fills(slot->there, slot->bytes, slot->pattern = step);
    }
  }
}

CASE(blocks_come_and_go_under_the_importer, ON_SIM | COLD) {
  start_with_peer(NULL);
  share_at_random();
}

CASE(blocks_come_and_go_with_deferred_frees, ON_SIM | COLD) {
  setenv("GPUMEM_FREE", "deferred", 1);
  start_with_peer(NULL);
  share_at_random();
}

CASE(blocks_come_and_go_with_every_check, ON_SIM | COLD) {
  setenv("GPUMEM_DEBUG", "all", 1);
  start_with_peer(NULL);
  share_at_random();
}

CASE(a_damaged_handle_does_not_open, ON_SIM | COLD) {
  start_with_peer("GPUMEM_LOG=off");
  const CUipcMemHandle whole = handle_of(allocate(PLAIN, BLOCK, NULL));
  handle_of(allocate(PLAIN, BLOCK, NULL));
  for (size_t byte = 0; byte < 56; byte++) {
    trying("byte %zu", byte);
    CUipcMemHandle damaged = whole;
    damaged.reserved[byte] ^= 1;
    CHECK_THAT(peer_opens(damaged, &(CUdeviceptr){0}), !=, CUDA_SUCCESS);
  }
}

CASE(an_importer_outside_the_preload_gets_an_error, ON_DRIVER | COLD) {
  start_with_peer("LD_PRELOAD=");
  CHECK_THAT(peer_opens(handle_of(allocate(PLAIN, BLOCK, NULL)), &(CUdeviceptr){0}), !=, CUDA_SUCCESS);
}

CASE(a_dead_exporters_blocks_stay_open_and_no_more_open, ON_DRIVER | COLD) {
  start_with_peer(NULL);
  CUipcMemHandle early = peer_exports(BLOCK, OLD_PATTERN), late = peer_exports(BLOCK, NEW_PATTERN);
  CUdeviceptr here, other;
  CU(cuIpcOpenMemHandle_v2(&here, early, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
  peer_dies();
  recording errors = recording_start(STDERR_FILENO);
  CUresult code = cu.cuIpcOpenMemHandle_v2(&other, late, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  const char *message = recording_end(errors);
  CHECK_THAT(code, ==, CUDA_ERROR_INVALID_VALUE);
  CHECK_MENTIONS(message, "has ended");
  CHECK_PATTERN(NULL, (void *)here, BLOCK, OLD_PATTERN);
  CU(cuIpcCloseMemHandle(here));
}

CASE(a_reset_ends_the_exporters_handles_and_it_exports_again, ON_SIM | COLD) {
  start_with_peer("GPUMEM_LOG=off");
  void *old = filled(PLAIN, BLOCK, OLD_PATTERN);
  const CUipcMemHandle stale = handle_of(old);
  CUdeviceptr old_there = opened_by_peer(old);
  platform_reset();
  platform_start();
  peer_checks(opened_by_peer(filled(PLAIN, BLOCK, NEW_PATTERN)), BLOCK, NEW_PATTERN);
  CHECK_THAT(peer_opens(stale, &(CUdeviceptr){0}), ==, CUDA_ERROR_INVALID_VALUE);
  peer_checks(old_there, BLOCK, OLD_PATTERN);
}

CASE(an_exporter_is_dead_though_its_child_lives_on, ON_SIM | COLD) {
  start_with_peer(NULL);
  allocate(PLAIN, KIB, NULL); /* A process's first memory would clear away what dead ones have left. */
  CUipcMemHandle handle = peer_exports(BLOCK, OLD_PATTERN);
  peer_forks();
  peer_dies();
  recording errors = recording_start(STDERR_FILENO);
  CUresult code = cu.cuIpcOpenMemHandle_v2(&(CUdeviceptr){0}, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  const char *message = recording_end(errors);
  CHECK_THAT(code, ==, CUDA_ERROR_INVALID_VALUE);
  CHECK_MENTIONS(message, "has ended");
}

CASE(the_last_close_waits_for_the_importers_work, ON_DRIVER | COLD) {
  start_with_peer(NULL);
  CUdeviceptr here;
  CU(cuIpcOpenMemHandle_v2(&here, peer_exports(BLOCK, OLD_PATTERN), CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
  stream_t stream = stream_create();
  gate *stalled = gate_close(stream);
  launch_fill(stream, (void *)here, BLOCK, NEW_PATTERN);
  gate_open_soon(stalled);
  CU(cuIpcCloseMemHandle(here));
  CHECK(stalled->open);
  gate_join(stalled);
}

CASE(an_open_block_keeps_its_pages_when_the_exporter_remaps, ON_DRIVER | COLD) {
  start_with_peer(NULL);
  allocate(PLAIN, 2 * MIB, NULL); /* It keeps the addresses reserved. */
  void *old = filled(PLAIN, BLOCK, OLD_PATTERN);
  CUdeviceptr old_there = opened_by_peer(old);
  release(PLAIN, old, NULL);
  CHECK_THAT(held_after_trim(), ==, 2 * MIB);
  void *new = filled(PLAIN, BLOCK, NEW_PATTERN);
  CHECK(new == old);
  peer_checks(opened_by_peer(new), BLOCK, NEW_PATTERN);
  peer_checks(old_there, BLOCK, OLD_PATTERN);
}

CASE(chunks_are_imported_once_until_they_are_remapped, ON_SIM | COLD) {
  start_with_peer(NULL);
  allocate(PLAIN, 2 * MIB, NULL);
  for (uint32_t round = 1; round <= 6; round++) {
    void *block = filled(PLAIN, BLOCK, round);
    CUdeviceptr there = opened_by_peer(block);
    peer_checks(there, BLOCK, round);
    closed_by_peer(there);
    release(PLAIN, block, NULL);
    CHECK_THAT(peer_imports(), ==, (round <= 3 ? 1 : 2) * BLOCK / (2 * MIB));
    if (round == 3) held_after_trim();
  }
}

CASE(a_40_gib_block_needs_few_descriptors, ON_DRIVER | COLD | ALONE) {
  const size_t bytes = 40 * GIB;
  setenv("CUSIM_CAPACITY", "80G", 1);
  CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){1024, 1024}) == 0);
  start_with_peer(NULL);
  const size_t fits = bytes < free_bytes() ? bytes : free_bytes() / GIB * GIB;
  char *block = allocate(PLAIN, fits, NULL);
  for (size_t at = 0; at < fits; at += GIB) launch_fill(NULL, block + at + GIB - KIB, KIB, at / GIB + 1);
  device_sync();
  CUdeviceptr there = opened_by_peer(block);
  for (size_t at = 0; at < fits; at += GIB) peer_checks(there + at + GIB - KIB, KIB, at / GIB + 1);
  closed_by_peer(there);
}

static void check_export_fails(const char *variable, const char *value, const char *cause) {
  setenv(variable, value, 1);
  setenv("GPUMEM_POOL", "arena", 1);
  platform_start();
  CUdeviceptr block = (CUdeviceptr)allocate(PLAIN, BLOCK, NULL);
  int is_capable = 1;
  CU(cuPointerGetAttribute(&is_capable, CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE, block));
  CHECK(!is_capable);
  recording errors = recording_start(STDERR_FILENO);
  CUresult code = cu.cuIpcGetMemHandle(&(CUipcMemHandle){{0}}, block);
  const char *message = recording_end(errors);
  CHECK_THAT(code, ==, CUDA_ERROR_INVALID_VALUE);
  CHECK_MENTIONS(message, cause);
}

CASE(without_a_thread_an_export_names_the_option, ON_SIM | COLD) {
  check_export_fails("GPUMEM_BACKGROUND", "no", "GPUMEM_BACKGROUND");
}

CASE(without_virtual_memory_an_export_names_the_option, ON_SIM | COLD) {
  check_export_fails("CUSIM_NO_VMM", "1", "GPUMEM_POOL");
}

static void share_a_block(void) {
  CUdeviceptr there = opened_by_peer(filled(PLAIN, BLOCK, OLD_PATTERN));
  peer_checks(there, BLOCK, OLD_PATTERN);
  closed_by_peer(there);
}

static CUipcMemHandle exported_before_exit;

/* It exports nothing, which would start a stopped thread again. */
static void have_the_earlier_block_read(void) {
  CUdeviceptr there;
  CHECK_THAT(peer_opens(exported_before_exit, &there), ==, CUDA_SUCCESS);
  peer_checks(there, BLOCK, OLD_PATTERN);
  closed_by_peer(there);
}

/* As a static object's destructor does that gathers results over MPI. */
CASE(an_exit_handler_from_before_the_first_export_can_share, ON_DRIVER | COLD) {
  start_with_peer(NULL);
  allocate(PLAIN, KIB, NULL);
  atexit(share_a_block);
  atexit(have_the_earlier_block_read);
  share_a_block();
  exported_before_exit = handle_of(filled(PLAIN, BLOCK, OLD_PATTERN));
}

CASE(an_exit_handler_from_before_the_first_allocation_can_export, ON_DRIVER | COLD) {
  start_with_peer(NULL);
  atexit(share_a_block);
  share_a_block();
}
