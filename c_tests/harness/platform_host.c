/* The host backend: a stream is only a name, and its work is done before the launch returns. */
#include <stdatomic.h>
#include <stdlib.h>

#include "platform.h"

const unsigned PLATFORM_OFFERS = ON_HOST | ON_CPU;

static atomic_bool mismatch;

bool platform_open(void) { return setenv("GPUMEM_GPU", "no", 1) == 0; }
void platform_start(void) {}
void use_device(int device) { CHECK(device == 0); }

stream_t stream_create(void) { return malloc(1); }
void stream_destroy(stream_t stream) { free(stream); }
void stream_sync(stream_t stream) { (void)stream; }
void stream_follow(stream_t waiter, stream_t leader) { (void)waiter, (void)leader; }
void device_sync(void) {}

void launch_fill(stream_t stream, void *ptr, size_t bytes, uint32_t pattern) {
  (void)stream;
  uint32_t *words = ptr;
  for (size_t i = 0; i < bytes / 4; i++) words[i] = pattern;
}

void launch_check(stream_t stream, const void *ptr, size_t bytes, uint32_t pattern) {
  (void)stream;
  const uint32_t *words = ptr;
  for (size_t i = 0; i < bytes / 4; i++) {
    if (words[i] != pattern) mismatch = true;
  }
}

bool mismatch_seen(void) { return mismatch; }

void platform_reset(void) { FAIL("a case that resets the device must be ON_DRIVER"); }
uint64_t platform_stall(stream_t stream) {
  FAIL("a case that stalls a stream (%p) must be ON_DRIVER", (void *)stream);
}
void platform_resume(uint64_t stall) { (void)stall; }
