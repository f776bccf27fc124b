# One suite for the library's contract, run on every backend and on each of its fallbacks.
add_library(conformance OBJECT
  allocation.c arena_handles.c bad_input.c backends.c blocks.c bookkeeping.c caps.c copies.c default_streams.c
  deferred.c devices.c graphs.c ipc.c large_pinned.c lifetime.c limit.c options.c ordering.c per_thread_header.c placement.c
  queries.c reuse.c several_contexts.c stress.c zero.c)
target_link_libraries(conformance PUBLIC harness gpumem::gpumem)

add_suite_run(conformance host)
add_suite_run(conformance sim)
add_suite_run(conformance sim VARIANT 11.4 ENVIRONMENT CUSIM_VERSION=11040)
add_suite_run(conformance sim VARIANT no-vmm ENVIRONMENT CUSIM_NO_VMM=1)
add_suite_run(conformance sim VARIANT small-ranges ENVIRONMENT CUSIM_MAX_RESERVATION=128M)
add_suite_run(conformance sim VARIANT arena ENVIRONMENT GPUMEM_POOL=arena)
add_suite_run(conformance sim VARIANT off ENVIRONMENT GPUMEM_POOL=off)
add_suite_run(conformance gpu)
