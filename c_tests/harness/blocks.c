#include "blocks.h"

#include <stdio.h>
#include <string.h>

void expect_status(gpumem_status expected, gpumem_status got, const char *call, const char *file, int line) {
  if (got != expected) {
    fail_at(file, line, "%s gave %s, not %s; last error: %s", call, gpumem_status_name(got),
            gpumem_status_name(expected), gpumem_last_error());
  }
  if (got != GPUMEM_SUCCESS && !gpumem_last_error()[0]) fail_at(file, line, "%s left no message", call);
}

#define IGNORING_STREAM(name, malloc_function, free_function)                            \
  static gpumem_status allocate_##name(void **ptr, size_t bytes, gpumem_stream stream) { \
    (void)stream;                                                                        \
    return malloc_function(ptr, bytes);                                                  \
  }                                                                                      \
  static gpumem_status release_##name(void *ptr, gpumem_stream stream) {                 \
    (void)stream;                                                                        \
    return free_function(ptr);                                                           \
  }
IGNORING_STREAM(plain, gpumem_malloc, gpumem_free)
IGNORING_STREAM(pinned, gpumem_malloc_pinned, gpumem_free_pinned)
IGNORING_STREAM(managed, gpumem_malloc_managed, gpumem_free)
IGNORING_STREAM(cpu, gpumem_malloc_cpu, gpumem_free_cpu)

const family FAMILIES[FAMILY_COUNT] = {
    {"plain", GPUMEM_KIND_DEVICE, allocate_plain, release_plain},
    {"stream", GPUMEM_KIND_DEVICE, gpumem_malloc_async, gpumem_free_async},
    {"pinned", GPUMEM_KIND_PINNED, allocate_pinned, release_pinned},
    {"managed", GPUMEM_KIND_MANAGED, allocate_managed, release_managed},
    {"CPU", GPUMEM_KIND_CPU, allocate_cpu, release_cpu},
};

void *allocate(const family *from, size_t bytes, gpumem_stream stream) {
  void *ptr = NULL;
  OK(from->allocate(&ptr, bytes, stream));
  CHECK(ptr);
  CHECK_THAT((uintptr_t)ptr % (from == CPU ? 64 : 512), ==, 0);
  return ptr;
}

void release(const family *from, void *ptr, gpumem_stream stream) { OK(from->release(ptr, stream)); }

void leave_idle(const family *from, size_t count, size_t bytes, gpumem_stream stream) {
  void *blocks[64];
  CHECK(count <= COUNT_OF(blocks));
  for (size_t i = 0; i < count; i++) blocks[i] = allocate(from, bytes, stream);
  for (size_t i = 0; i < count; i++) release(from, blocks[i], stream);
}

void check_usable(const family *from, void *ptr, size_t bytes, gpumem_stream stream) {
  if (from == CPU) {
    memset(ptr, 0x5A, bytes);
    CHECK(((volatile char *)ptr)[bytes - 1] == 0x5A);
  } else if (bytes >= sizeof(uint32_t)) {
    launch_fill(stream, ptr, bytes, NEW_PATTERN);
    CHECK_PATTERN(stream, ptr, bytes, NEW_PATTERN);
  }
}

bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
  return (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

size_t random_size(uint64_t *state, unsigned max_bits) {
  size_t octave = (size_t)4 << random_below(state, max_bits - 2);
  return octave + random_below(state, octave + 1);
}

gpumem_stats stats_on(gpumem_kind kind, int device) {
  gpumem_stats stats = {.struct_size = sizeof stats};
  OK(gpumem_get_stats(kind, device, &stats));
  return stats;
}

gpumem_stats stats_of(gpumem_kind kind) { return stats_on(kind, GPUMEM_CURRENT_DEVICE); }

gpumem_stats device_stats(void) { return stats_of(GPUMEM_KIND_DEVICE); }

uint64_t held_after_trim(void) {
  OK(gpumem_trim(0));
  return device_stats().held_bytes;
}

gpumem_pointer_info info_of(const void *ptr) {
  gpumem_pointer_info info = {.struct_size = sizeof info};
  OK(gpumem_get_pointer_info(ptr, &info));
  return info;
}

size_t free_bytes(void) {
  size_t available, total;
  OK(gpumem_mem_info(&available, &total));
  CHECK_THAT(available, <=, total);
  return available;
}

void set_limit(size_t bytes) {
  char value[32];
  snprintf(value, sizeof value, "%zu", bytes);
  OK(gpumem_set_option("limit", value));
}
