// Uses the driver API alone, linked directly: in a context that it destroys, then in the primary one.
#include <cuda.h>

#include <algorithm>
#include <initializer_list>

#include "program.hpp"

// Each thread adds one to its own word.
static const char increment_ptx[] = R"(
.version 7.0
.target sm_52
.address_size 64
.visible .entry increment(.param .u64 words) {
  .reg .u32 %index, %value;
  .reg .u64 %base, %address;
  ld.param.u64 %base, [words];
  mov.u32 %index, %tid.x;
  mad.wide.u32 %address, %index, 4, %base;
  ld.u32 %value, [%address];
  add.u32 %value, %value, 1;
  st.u32 [%address], %value;
  ret;
})";

constexpr unsigned threads = 256;
constexpr size_t used_bytes = threads * sizeof(uint32_t);

static bool increments(CUfunction kernel, CUdeviceptr block, uint32_t value) {
  void *pinned = nullptr, *arguments[] = {&block};
  CHECK(cuMemAllocHost(&pinned, used_bytes));
  CHECK(cuMemsetD32(block, value, threads));
  CHECK(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments, nullptr));
  CHECK(cuMemcpyDtoH(pinned, block, used_bytes));
  const auto *words = static_cast<const uint32_t *>(pinned);
  const bool right = std::count(words, words + threads, value + 1) == threads;
  CHECK(cuMemFreeHost(pinned));
  return right;
}

// The second size fits in a block kept from the first.
static void show_ranges() {
  for (const size_t asked : {300'000, 290'000}) {
    CUdeviceptr block = 0, base = 0;
    size_t size = 0, attribute_size = 0;
    CHECK(cuMemAlloc(&block, asked));
    CHECK(cuMemGetAddressRange(&base, &size, block + 100));
    CHECK(cuPointerGetAttribute(&attribute_size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, block));
    SHOW(base == block);
    SHOW(size);
    SHOW(attribute_size);
    CHECK(cuMemFree(block));
  }
}

static void use_the_current_context() {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  CHECK(cuModuleLoadData(&module, increment_ptx));
  CHECK(cuModuleGetFunction(&kernel, module, "increment"));

  CUdeviceptr block = 0;
  bool right = true;
  for (uint32_t round = 0; round < 12; ++round) {
    CHECK(cuMemAlloc(&block, used_bytes << (round % 3 * 6)));
    right &= increments(kernel, block, round);
    CHECK(cuMemFree(block));
  }
  expect("the kernel's results arrive", right);
  SHOW(cuMemFree(block));
  SHOW(cuMemFree(0));
  SHOW(cuMemAlloc(&block, 0));
  show_ranges();

  for (const unsigned element_bytes : {4u, 16u, 3u}) {
    size_t pitch = 0;
    const CUresult pitched = cuMemAllocPitch(&block, &pitch, used_bytes + 16, 7, element_bytes);
    SHOW(pitched);
    if (pitched != CUDA_SUCCESS) continue;
    SHOW(pitch);
    expect("the last row is usable", increments(kernel, block + 6 * pitch, element_bytes));
    CHECK(cuMemFree(block));
  }
}

int main() {
  CUdevice device = 0;
  if (cuInit(0) != CUDA_SUCCESS || cuDeviceGet(&device, 0) != CUDA_SUCCESS) skip("no GPU");
  CUdeviceptr without_context = 0;
  SHOW(cuMemAlloc(&without_context, used_bytes));

  CUcontext context = nullptr;
#if CUDA_VERSION >= 13000
  CHECK(cuCtxCreate(&context, nullptr, 0, device));
#else
  CHECK(cuCtxCreate(&context, 0, device));
#endif
  use_the_current_context();
  CHECK(cuCtxDestroy(context));

  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxSetCurrent(context));
  use_the_current_context();
  CHECK(cuDevicePrimaryCtxRelease(device));
  return exit_status();
}
