// Work here is done as soon as it is queued, so freed memory is ready for reuse sooner than on a GPU.
#include <cuda_sim.h>

#include <array>

#include "device.hpp"

#define CHECK(call) \
  if (CUresult code = (call)) fail(#call ": error " + std::to_string(code))

namespace streams::device {
namespace {

constexpr unsigned NON_BLOCKING = 1, DISABLE_TIMING = 2;

CUcontext context;
uint64_t wrong_words;

// Only the ends are touched, since each touched page costs host memory.
std::array<CUdeviceptr, 2> samples(const Block &block) {
  const auto start = reinterpret_cast<CUdeviceptr>(block.ptr);
  return {start, start + block.bytes - sizeof block.tag};
}

}  // namespace

void open() {
  CHECK(cuInit(0));
  CHECK(cuDevicePrimaryCtxRetain(&context, 0));
  use_on_this_thread();
}

void use_on_this_thread() { CHECK(cuCtxSetCurrent(context)); }
void synchronize() { CHECK(cuCtxSynchronize()); }
size_t used_bytes() { return cusim_used_bytes(0); }

Stream create_stream() {
  Stream stream;
  CHECK(cuStreamCreate(&stream, NON_BLOCKING));
  return stream;
}

Event create_event() {
  Event event;
  CHECK(cuEventCreate(&event, DISABLE_TIMING));
  return event;
}

void destroy(Stream stream) { CHECK(cuStreamDestroy_v2(stream)); }
void destroy(Event event) { CHECK(cuEventDestroy_v2(event)); }
void record(Event event, Stream stream) { CHECK(cuEventRecord(event, stream)); }
void wait(Stream stream, Event event) { CHECK(cuStreamWaitEvent(stream, event, 0)); }
void synchronize(Event event) { CHECK(cuEventSynchronize(event)); }

void stamp(const Block &block, Stream stream) {
  if (!block.bytes) return;
  for (CUdeviceptr word : samples(block)) CHECK(cusim_fill(stream, word, sizeof block.tag, block.tag));
}

void verify(const Block &block, Stream stream) {
  if (!block.bytes) return;
  for (CUdeviceptr word : samples(block)) {
    CHECK(cusim_check(stream, word, sizeof block.tag, block.tag, &wrong_words));
  }
}

uint64_t mismatches() { return wrong_words; }

void *pool_allocate(size_t, Stream) { fail("the simulated driver has no pool to compare with"); }
void pool_free(void *, Stream) { fail("the simulated driver has no pool to compare with"); }

}  // namespace streams::device
