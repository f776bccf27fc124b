#include "checks.hpp"

CASE(a_workspace_lasts_as_long_as_its_owner, ANYWHERE) {
  const stream_t stream = stream_create();
  {
    gpumem::workspace first(stream, 1000), second(stream, 0);
    CHECK_THAT(live_blocks(), ==, 2);
    second = std::move(first);
    CHECK(first.data() == nullptr && second.size_bytes() == 1000);
    CHECK_THAT(live_blocks(), ==, 1);
  }
  CHECK_THAT(live_blocks(), ==, 0);
}

CASE(carved_arrays_are_aligned_and_apart, ANYWHERE) {
  struct alignas(512) tile {
    char bytes[512];
  };
  const stream_t stream = stream_create();
  {
    auto [owner, flags, none, tiles, sums] = gpumem::carve<char, int, tile, double>(stream, 4, 0, 2, 3);
    CHECK(flags.size() == 4 && none.empty() && tiles.size() == 2 && sums.size() == 3);
    CHECK(aligned(tiles.data(), 512) && aligned(sums.data(), 512));
    CHECK(static_cast<char *>(owner.data()) + owner.size_bytes() == reinterpret_cast<char *>(sums.end()));
    CHECK_THAT(live_blocks(), ==, 1);
    launch_fill(stream, sums.data(), sums.size_bytes(), 3);
    launch_fill(stream, tiles.data(), tiles.size_bytes(), 2);
    launch_fill(stream, flags.data(), flags.size_bytes(), 1);
    CHECK_PATTERN(stream, tiles.data(), tiles.size_bytes(), 2);
    CHECK_PATTERN(stream, sums.data(), sums.size_bytes(), 3);
  }
  CHECK_THROWS(gpumem::error, "overflow", (void)gpumem::carve<char, double>(stream, 1, SIZE_MAX / 8 + 2));
  CHECK_THROWS(gpumem::error, "overflow", (void)gpumem::carve<char, char>(stream, SIZE_MAX - 600, 1000));
  CHECK_THAT(live_blocks(), ==, 0);
}

// A free on any other stream would not put the block back for this one while it is stalled.
CASE(scopes_end_in_stream_order_without_waiting, ON_DRIVER) {
  const stream_t stream = stream_create();
  void *const block = gpumem::workspace(stream, MIB).data();
  const std::uint64_t stall = platform_stall(stream);
  CHECK(std::get<1>(gpumem::carve<char>(stream, MIB)).data() == block);
  CHECK(gpumem::scratch(stream).allocate(MIB).data() == block);
  CHECK(gpumem::workspace(stream, MIB).data() == block);
  platform_resume(stall);
}

CASE(a_scratch_limit_is_told_and_enforced, ANYWHERE) {
  gpumem::scratch scratch(stream_create(), 1000);
  CHECK_THAT(scratch.allocate<double>(100).size(), ==, 100);
  CHECK(!scratch.try_allocate(201));
  CHECK_THROWS(gpumem::out_of_memory, "limit", (void)scratch.allocate<int>(51));
  CHECK_THROWS(gpumem::error, "overflow", (void)scratch.try_allocate<int>(SIZE_MAX / 4 + 2));
  CHECK(scratch.try_allocate<int>(50) && scratch.try_allocate(0));
  CHECK(scratch.used_bytes() == 1000 && scratch.limit_bytes() == 1000);
  scratch.reset();
  CHECK(scratch.used_bytes() == 0 && live_blocks() == 0);
  CHECK(scratch.try_allocate(1000));
}

CASE(scratch_blocks_follow_their_scope, ANYWHERE) {
  const stream_t stream = stream_create();
  const auto move_and_throw = [&] {
    gpumem::scratch first(stream), second(stream, 10);
    CHECK(first.try_allocate(100) && second.try_allocate(10));
    second = std::move(first);
    CHECK(second.limit_bytes() == GPUMEM_NO_LIMIT && live_bytes() == 100);
    CHECK_THROWS(gpumem::error, "scratch", (void)first.try_allocate(1));
    throw std::logic_error("unwinding");
  };
  CHECK_THROWS(std::logic_error, "unwinding", move_and_throw());
  CHECK_THAT(live_blocks(), ==, 0);
}

CASE(destructors_survive_a_block_that_is_gone, ANYWHERE) {
  {
    gpumem::device_buffer<int> buffer(1);
    gpumem::workspace workspace(nullptr, 1);
    gpumem::check(gpumem_free(buffer.data()));
    gpumem::check(gpumem_free(workspace.data()));
  }
  CHECK_THAT(stats_of(GPUMEM_KIND_DEVICE).frees, ==, 2);
}

gpumem::stream_ref null_stream_of_a_per_thread_file();
gpumem::workspace workspace_of_a_per_thread_file(std::size_t bytes);

CASE(each_file_keeps_its_own_default_stream, ANYWHERE) {
  CHECK(gpumem::stream_ref(nullptr).get() == GPUMEM_STREAM_LEGACY);
  CHECK(null_stream_of_a_per_thread_file().get() == GPUMEM_STREAM_PER_THREAD);
}

CASE(a_workspace_takes_its_default_stream_to_other_files, ON_DRIVER) {
  void *const block = gpumem::workspace(GPUMEM_STREAM_PER_THREAD, MIB).data();
  const std::uint64_t stall = platform_stall(GPUMEM_STREAM_PER_THREAD);
  CHECK(workspace_of_a_per_thread_file(MIB).data() == block);
  CHECK(gpumem::workspace(GPUMEM_STREAM_PER_THREAD, MIB).data() == block);
  platform_resume(stall);
}
