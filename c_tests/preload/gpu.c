/* The cases that a GPU runs too. A context is slow to start, so each process runs several. */
#include "client.h"

CLIENT_CASE(codes_and_queries_are_the_drivers, ON_GPU) {
  INCLUDE_CASE(a_block_has_the_size_that_was_asked_for);
  INCLUDE_CASE(a_block_is_known_until_it_is_freed);
  INCLUDE_CASE(a_pitch_is_the_row_rounded_up);
  INCLUDE_CASE(a_pinned_block_has_its_own_flags);
  INCLUDE_CASE(bad_frees_are_invalid_and_free_nothing);
  INCLUDE_CASE(an_exported_block_is_really_freed);
  INCLUDE_CASE(a_thread_without_a_context_gets_no_idle_block);
  INCLUDE_CASE(zero_sizes_and_null_results_are_invalid);
}

CLIENT_CASE(frees_are_ordered_as_the_drivers_are, ON_GPU) {
  INCLUDE_CASE(a_free_waits_for_every_stream);
  INCLUDE_CASE(another_thread_allocates_and_frees);
  INCLUDE_CASE(a_plain_block_is_freed_in_stream_order);
}
