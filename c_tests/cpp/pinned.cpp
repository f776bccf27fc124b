#include <list>

#include "checks.hpp"

CASE(standard_containers_live_in_pinned_memory, ANYWHERE) {
  {
    std::vector<int, gpumem::pinned_allocator<int>> values(100, 7);
    CHECK_THAT(live_bytes(GPUMEM_KIND_PINNED), ==, 100 * sizeof(int));
    const std::list<int, gpumem::pinned_allocator<int>> nodes(3, 1, values.get_allocator());
    const std::pmr::vector<int> more(5, 2, gpumem::pinned_resource());
    CHECK_THAT(live_blocks(GPUMEM_KIND_PINNED), ==, 5);
    gpumem::device_buffer<int>(more).resize_and_copy_to(values);
    CHECK(values.size() == 5 && values.back() == 2);
  }
  CHECK_THAT(live_blocks(GPUMEM_KIND_PINNED), ==, 0);
}

CASE(any_alignment_is_met, ANYWHERE) {
  std::pmr::memory_resource &resource = *gpumem::pinned_resource();
  for (std::size_t alignment = 1; alignment <= 4 * MIB; alignment *= 2) {
    for (const std::size_t bytes : {0, 1000}) {
      trying("%zu bytes aligned to %zu", bytes, alignment);
      void *block = resource.allocate(bytes, alignment);
      CHECK(aligned(block, alignment));
      gpumem::check(gpumem_memset(block, 1, bytes));
      resource.deallocate(block, bytes, alignment);
      CHECK_THAT(live_blocks(GPUMEM_KIND_PINNED), ==, 0);
    }
  }
  struct alignas(4096) page {
    char bytes[4096];
  };
  CHECK(aligned(std::vector<page, gpumem::pinned_allocator<page>>(3).data(), 4096));
  CHECK_THAT(live_blocks(GPUMEM_KIND_PINNED), ==, 0);
}

CASE(sizes_cannot_wrap, ANYWHERE) {
  volatile std::size_t huge = SIZE_MAX - 100;  // Hidden from the compiler, which warns of it.
  CHECK_THROWS(gpumem::error, "overflow", (void)gpumem::pinned_allocator<int>().allocate(SIZE_MAX / 4 + 2));
  CHECK_THROWS(gpumem::error, "overflow", (void)gpumem::pinned_resource()->allocate(huge, 4096));
}
