/* Controls for the simulated libcuda.so.1. Every function is thread-safe, and none counts as a driver call.
 *
 * The environment is read at the first call of any function:
 *   CUSIM_DEVICES          number of devices (1)
 *   CUSIM_CAPACITY         bytes of each device (1G); K, M and G are powers of 1024
 *   CUSIM_USED_BY_OTHERS   bytes that other processes hold (0)
 *   CUSIM_WITHHELD         bytes that count as free and cannot be had, as on a real card (0)
 *   CUSIM_COMPUTE_MODE     default, prohibited, exclusive, or busy (exclusive, and taken by another process)
 *   CUSIM_LOCK_FOLDER      processes that name the same folder share the exclusive devices: one context on each
 *   CUSIM_CARD_FOLDER      processes that name the same folder share each device's capacity and UUID
 *   CUSIM_VERSION          driver version (13000); calls newer than it are missing
 *   CUSIM_NO_VMM           1: no virtual memory management
 *   CUSIM_NO_POOLS         1: no cuMemAllocAsync
 *   CUSIM_HOST_CAPACITY    the most host memory that cuMemCreate gives (no limit); 0: devices cannot map any
 *   CUSIM_NO_CONCURRENT_MANAGED  1: the devices cannot page managed memory in on demand
 *   CUSIM_MAX_RESERVATION  the largest address reservation that succeeds (no limit)
 *   CUSIM_DEADLOCK_MS      how long a call may block before it is reported as a deadlock (20000)
 * CAPACITY, USED_BY_OTHERS and COMPUTE_MODE take a list, one item a device; the last serves the rest.
 *
 * Device memory is host memory at the same address, so a test may read it once its work has finished. */
#ifndef CUDA_SIM_H
#define CUDA_SIM_H

#include "cuda_driver_subset.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Kernels. Both can be captured, and need a current context if the stream is 0, legacy or per-thread.
 * Byte i of the range is byte i % 4 of the little-endian pattern. The range is device, managed or pinned
 * memory. Work runs at once unless it is behind a stall, but races are found whether or not it was. */
CUresult cusim_fill(CUstream stream, CUdeviceptr ptr, size_t bytes, uint32_t pattern);
/* Adds the number of 32-bit words that differ to *mismatches, which must live until the work has run. */
CUresult cusim_check(CUstream stream, CUdeviceptr ptr, size_t bytes, uint32_t pattern, uint64_t *mismatches);
/* A kernel that faults: once it has run, its context gives CUDA_ERROR_ILLEGAL_ADDRESS until it is reset. */
CUresult cusim_fault(CUstream stream);

/* Holds back the stream's later work, and whatever waits for that, until the gate is released. */
typedef uint64_t cusim_gate;
CUresult cusim_stall(CUstream stream, cusim_gate *gate);
/* Runs the work that the gate held before it returns. Needs no context. */
void cusim_release(cusim_gate gate);
/* Threads now blocked inside a driver call. */
uint64_t cusim_blocked_threads(void);

/* Calls so far of the function with this exported name ("cuMemAlloc_v2"), or of all if name is NULL.
 * A _ptsz variant counts under the name without that suffix. */
uint64_t cusim_calls(const char *name);
/* Makes the nth call from now (1 is the next) of the named function, or of any if name is NULL, return code
 * and do nothing. It fires once and replaces any earlier request; nth = 0 cancels. */
void cusim_fail_call(const char *name, uint64_t nth, CUresult code);
/* 1 while the failure last asked for has yet to fire. */
int cusim_failure_pending(void);
/* Has this thread call run once its nth call from now of the named function, or of any, has done its work and before it
 * returns, as if it had lost the CPU there. It fires once and replaces any earlier request; nth = 0 cancels. */
void cusim_after_call(const char *name, uint64_t nth, void (*run)(void));
/* From now on every driver call gives CUDA_ERROR_DEINITIALIZED, as it does late in a process's exit. */
void cusim_deinitialize(void);

/* Device memory that this process holds, after the driver's rounding. Managed memory is not counted. */
uint64_t cusim_used_bytes(int device);
/* Host memory from cuMemCreate. */
uint64_t cusim_host_bytes(void);
/* How many kinds of advice the managed block at ptr has, plus 1 unless it is attached globally. */
uint64_t cusim_managed_marks(CUdeviceptr ptr);
void cusim_set_used_by_others(int device, uint64_t bytes);
/* 1 if a context or physical memory was ever created on the device. */
int cusim_device_touched(int device);

typedef enum cusim_object {
  CUSIM_DEVICE_ALLOCATIONS = 0, /* from cuMemAlloc, cuMemAllocPitch and cuMemAllocAsync */
  CUSIM_MANAGED_ALLOCATIONS = 1,
  CUSIM_PINNED_ALLOCATIONS = 2, /* allocated or registered */
  CUSIM_HANDLES = 3,            /* from cuMemCreate, until both released and unmapped */
  CUSIM_MAPPINGS = 4,
  CUSIM_RESERVATIONS = 5,
  CUSIM_EVENTS = 6,
  CUSIM_STREAMS = 7, /* from cuStreamCreate */
  CUSIM_CONTEXTS = 8,
  CUSIM_USER_OBJECTS = 9
} cusim_object;
/* How many objects of a kind exist, over all devices. */
uint64_t cusim_live(cusim_object kind);

/* A violation is a misuse that a real driver might let pass. By default it is printed, and the process
 * aborts. With count_only set, it is counted instead. */
void cusim_count_violations(int count_only);
uint64_t cusim_violations(void);
/* Copies the latest violation's message, cut to fit and terminated; empty if there has been none. */
void cusim_last_violation(char *buffer, size_t size);

#ifdef __cplusplus
}
#endif

#endif
