/* Captures that grow the arena on forked streams, while other threads allocate, free and trim. */
#include "churn.h"
#include "graph.h"
#include "marked.h"

enum { GROWTH_STEPS = 5, REPLAYS = 3, CHURN_STEPS = 20 };

/* Each block is written on one stream, and checked and freed on the other. The result stays live. */
static graph capture_forked_work(stream_t origin, stream_t branch, int mode, marked *result) {
  capture_begin(origin, mode);
  *result = allocate_marked(STREAM, MIB, origin);
  for (int step = 0; step < GROWTH_STEPS; step++) {
    marked handed_over = allocate_marked(STREAM, MIB << step, origin);
    stream_follow(branch, origin);
    marked on_branch = allocate_marked(STREAM, 300 * KIB, branch);
    marked on_origin = allocate_marked(STREAM, 300 * KIB, origin);
    churn_for(CHURN_STEPS);
    retire(&handed_over, branch);
    retire(&on_branch, branch);
    retire(&on_origin, origin);
  }
  stream_follow(origin, branch);
  return capture_end(origin);
}

CASE(captures_and_replays_survive_other_threads_in_every_mode, ON_DRIVER) {
  stream_t origin = stream_create(), branch = stream_create(), elsewhere = stream_create();
  for (int mode = 0; mode < CAPTURE_MODES; mode++) {
    trying("capture mode %d", mode);
    churn_start();
    marked result;
    graph captured = capture_forked_work(origin, branch, mode, &result);
    for (int replay = 0; replay < REPLAYS; replay++) {
      marked bystander = allocate_marked(STREAM, 4 * MIB, origin);
      churn_for(CHURN_STEPS);
      launch_fill(elsewhere, result.ptr, result.bytes, 0);
      graph_launch(&captured, elsewhere);
      CHECK_PATTERN(elsewhere, result.ptr, result.bytes, result.pattern);
      retire(&bystander, origin);
    }
    retire(&result, elsewhere);
    churn_stop();
    CHECK_THAT(held_after_trim(), >=, MIB << (GROWTH_STEPS - 1));
    graph_destroy(&captured);
    CHECK_EVENTUALLY(held_after_trim() == 0);
    check_all_returned();
  }
}
