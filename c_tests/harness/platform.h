/* What differs between the host backend, the simulated driver and a GPU. Any error fails the case. */
#ifndef PLATFORM_H
#define PLATFORM_H

#include "harness.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct CUstream_st *stream_t;

/* The ON_* needs that this platform meets. */
extern const unsigned PLATFORM_OFFERS;

/* Sets the environment and finds the driver. False if this machine cannot run the platform. */
bool platform_open(void);
/* Makes device 0's primary context current and readies the kernels. */
void platform_start(void);
/* As cudaDeviceReset. Call platform_start before using the platform again. */
void platform_reset(void);
/* Makes a device's primary context current on this thread. */
void use_device(int device);

/* A stream that does not synchronise with the legacy stream. */
stream_t stream_create(void);
void stream_destroy(stream_t stream);
void stream_sync(stream_t stream);
/* Orders `waiter` after the work that `leader` has now. */
void stream_follow(stream_t waiter, stream_t leader);
void device_sync(void);

/* Kernels over the whole 32-bit words of a range. */
void launch_fill(stream_t stream, void *ptr, size_t bytes, uint32_t pattern);
void launch_check(stream_t stream, const void *ptr, size_t bytes, uint32_t pattern);
/* Whether any check that has run found another value. */
bool mismatch_seen(void);

/* Holds back the stream's later work until it is resumed. Cases use these through gate.h. On a GPU, a stall that
 * lasts longer than this gives up and fails the case. */
enum { LONGEST_GPU_STALL_MS = 5000 };
uint64_t platform_stall(stream_t stream);
void platform_resume(uint64_t stall);

#define CHECK_PATTERN(stream, ptr, bytes, pattern) \
  (launch_check(stream, ptr, bytes, pattern), stream_sync(stream), CHECK(!mismatch_seen()))

#ifdef __cplusplus
}
#endif

#endif
