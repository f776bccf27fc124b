#include "checks.hpp"

using gpumem::buffer_view;
using ints = std::vector<int>;
using int_buffer = gpumem::device_buffer<int>;

static_assert(!std::is_copy_constructible_v<int_buffer> && !std::is_copy_assignable_v<int_buffer>);
static_assert(std::is_nothrow_move_constructible_v<int_buffer>);
static_assert(std::is_nothrow_move_assignable_v<int_buffer>);
static_assert(std::is_trivially_copyable_v<buffer_view<int>>);
static_assert(std::is_convertible_v<buffer_view<int>, buffer_view<const int>>);
static_assert(!std::is_convertible_v<buffer_view<const int>, buffer_view<int>>);
static_assert(!std::is_convertible_v<const int_buffer &, buffer_view<int>>);
static_assert(std::is_nothrow_copy_constructible_v<gpumem::out_of_memory>);

CASE(a_block_has_one_owner, ANYWHERE) {
  {
    int_buffer first(ints{1, 2, 3}), second(100);
    const int *block = first.data();
    second = std::move(first);
    CHECK(second.data() == block && first.empty() && first.data() == nullptr);
    CHECK_THAT(live_bytes(), ==, 3 * sizeof(int));

    int_buffer &alias = second;
    second = std::move(alias);
    const int_buffer clone = second.clone();
    second.memset(0);
    CHECK(clone.to_vector() == (ints{1, 2, 3}));
  }
  CHECK_THAT(live_blocks(), ==, 0);
}

CASE(an_empty_buffer_holds_nothing, ANYWHERE) {
  int_buffer empty(0);
  empty.memset(1);
  empty.copy_from(nullptr, 0);
  empty.resize_and_copy_from(ints{});
  CHECK(empty.clone().to_vector().empty());
  CHECK_THAT(stats_of(GPUMEM_KIND_DEVICE).allocations, ==, 0);
  empty.resize(4);
  empty.resize(0);
  CHECK_THAT(live_blocks(), ==, 0);
}

CASE(resizing_keeps_the_elements_that_fit, ANYWHERE) {
  int_buffer values(ints{1, 2, 3});
  const int *block = values.data();
  values.enlarge(2);
  values.resize(3);
  CHECK(values.data() == block && values.size() == 3);
  values.enlarge(5);
  values.memset(0xff, 3, 2);
  CHECK(values.to_vector() == (ints{1, 2, 3, -1, -1}));
  values.resize(2);
  CHECK(values.to_vector() == (ints{1, 2}));
}

CASE(a_failed_resize_changes_nothing, ANYWHERE) {
  gpumem::check(gpumem_set_option("limit", "16M"));
  int_buffer values(ints{1, 2, 3});
  const int *block = values.data();
  CHECK_THROWS(std::bad_alloc, "limit", values.resize(8 * MIB));
  CHECK_THROWS(gpumem::out_of_memory, "limit", values.resize_and_copy_from(ints(8 * MIB)));
  try {
    values.enlarge(SIZE_MAX / sizeof(int) + 2);
    FAIL("a size that wraps to 4 bytes was accepted");
  } catch (const gpumem::error &thrown) {
    CHECK_THAT(thrown.status(), ==, GPUMEM_ERROR_SIZE_OVERFLOW);
    CHECK(std::string(thrown.what()) == gpumem_last_error());
  }
  CHECK(values.data() == block && values.to_vector() == (ints{1, 2, 3}));
  CHECK_THAT(live_blocks(), ==, 1);
}

CASE(copies_reach_pointers_vectors_and_buffers, ANYWHERE) {
  const int source[] = {7, 8};
  int_buffer values(ints(6, 0));
  values.copy_from(source, 2, 4);
  values.copy_from(ints{5}, 1);
  gpumem::managed_buffer<int> managed;
  managed.resize_and_copy_from(values);
  managed.at(0) = 9;
  managed.copy_to(values);

  ints roomy(7, -1);
  values.copy_to(roomy);
  CHECK(roomy == (ints{9, 5, 0, 0, 7, 8, -1}));
  values.copy_to(roomy.data(), 2, 4);
  CHECK(roomy == (ints{7, 8, 0, 0, 7, 8, -1}));
  values.resize_and_copy_from(source, 2);
  values.resize_and_copy_to(roomy);
  CHECK(roomy == (ints{7, 8}));
}

CASE(a_buffer_can_be_copied_onto_itself, ANYWHERE) {
  int_buffer values(ints{1, 2, 3, 4, 5});
  values.copy_from(values);
  values.resize_and_copy_from(values);
  values.copy_from(values.view(0, 4), 1);
  CHECK(values.to_vector() == (ints{1, 1, 2, 3, 4}));
  values.copy_from(values.view(2, 3));
  CHECK(values.to_vector() == (ints{2, 3, 4, 3, 4}));
  values.resize_and_copy_from(values.view(1, 2));
  CHECK(values.to_vector() == (ints{3, 4}));
}

CASE(both_ends_of_a_copy_are_checked, ANYWHERE) {
  int_buffer three(ints{1, 2, 3}), two(ints{8, 9});
  ints host(2, 0);
  CHECK_THROWS(std::out_of_range, "3 elements at offset 0 do not fit in 2", two.copy_from(three));
  CHECK_THROWS(std::out_of_range, "fit in 2", three.copy_to(two));
  CHECK_THROWS(std::out_of_range, "fit in 2", three.copy_to(host));
  CHECK_THROWS(std::out_of_range, "fit in 2", three.copy_from(two.view(1, 2)));
  CHECK_THROWS(std::out_of_range, "fit in 3", three.copy_from(host, 2));
  CHECK_THROWS(std::out_of_range, "fit in 3", three.copy_to(host.data(), 2, 2));
  CHECK_THROWS(std::out_of_range, "fit in 3", three.copy_from(host.data(), 2, SIZE_MAX));
  CHECK_THROWS(std::out_of_range, "fit in 3", three.memset(0, 1, SIZE_MAX));
  CHECK_THROWS(std::out_of_range, "fit in 3", three.memset(0, 4, 0));
  CHECK_THROWS(gpumem::error, "NULL", three.copy_from(nullptr, 1));
  CHECK(three.to_vector() == (ints{1, 2, 3}) && two.to_vector() == (ints{8, 9}) && host == (ints{0, 0}));
}

CASE(at_stops_before_the_end, ANYWHERE) {
  const gpumem::managed_buffer<int> values(ints{1, 2, 3});
  CHECK_THAT(live_bytes(GPUMEM_KIND_MANAGED), ==, 3 * sizeof(int));
  CHECK_THAT(values.at(2), ==, 3);
  CHECK_THROWS(std::out_of_range, "offset 3", values.at(3));
  CHECK_THROWS(std::out_of_range, "fit in 3", values.at(SIZE_MAX));
  CHECK_THROWS(std::out_of_range, "fit in 0", gpumem::managed_buffer<int>().at(0));
}
