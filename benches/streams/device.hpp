// What the workloads need from a GPU, real or simulated. Any failure ends the process through fail().
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

struct CUstream_st;
struct CUevent_st;

namespace streams {

using Stream = CUstream_st *;
using Event = CUevent_st *;

struct Block {
  void *ptr;
  size_t bytes;
  uint32_t tag;  // what its owner writes into it
};

// Prints an error record and exits at once, from any thread.
[[noreturn]] void fail(const std::string &message);

namespace device {

void open();
void use_on_this_thread();
void synchronize();
// By the driver's count, so it includes whatever an allocator does not own up to.
size_t used_bytes();

Stream create_stream();
void destroy(Stream stream);
Event create_event();
void destroy(Event event);
void record(Event event, Stream stream);
void wait(Stream stream, Event event);
void synchronize(Event event);

// Short kernels, which write and check the block's tag at a sample of its addresses.
void stamp(const Block &block, Stream stream);
void verify(const Block &block, Stream stream);
// The words that verify() has found wrong so far. The device must be idle.
uint64_t mismatches();

// cudaMallocAsync and cudaFreeAsync, on a pool that never shrinks.
void *pool_allocate(size_t bytes, Stream stream);
void pool_free(void *ptr, Stream stream);

}  // namespace device
}  // namespace streams
