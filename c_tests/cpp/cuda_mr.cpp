// Built once with the toolkit's CCCL and once with RMM's. It goes through CCCL's own type-erased reference.
#include <gpumem/cuda_mr.hpp>

#include "checks.hpp"

using cuda::mr::device_accessible;

CASE(cccl_accepts_the_resource, ANYWHERE) {
  gpumem::device_resource resource;
  const cuda::stream_ref stream(stream_create());
#if CCCL_VERSION >= 3001000
  static_assert(!cuda::mr::resource_with<gpumem::device_resource, cuda::mr::host_accessible>);
  cuda::mr::resource_ref<device_accessible> erased(resource);
  void *ordered = erased.allocate(stream, 100, 512), *plain = erased.allocate_sync(20, 8);
  CHECK_THAT(live_bytes(), ==, 120);
  erased.deallocate(stream, ordered, 100, 512);
  erased.deallocate_sync(plain, 20, 8);
#else
  static_assert(!cuda::mr::async_resource_with<gpumem::device_resource, cuda::mr::host_accessible>);
  cuda::mr::async_resource_ref<device_accessible> erased(resource);
  void *ordered = erased.allocate_async(100, 512, stream), *plain = erased.allocate(20, 8);
  CHECK_THAT(live_bytes(), ==, 120);
  erased.deallocate_async(ordered, 100, 512, stream);
  erased.deallocate(plain, 20, 8);
#endif
  CHECK_THROWS(gpumem::error, "alignment 1024", resource.allocate(stream, 8, 1024));
  CHECK_THROWS(gpumem::error, "alignment 24", resource.allocate_sync(8, 24));
  CHECK_THAT(live_blocks(), ==, 0);
}
