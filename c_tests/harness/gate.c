#include "gate.h"

#include <stdlib.h>

#include "driver.h"

gate *gate_close(stream_t stream) {
  gate *closed = calloc(1, sizeof *closed);
  CHECK(closed);
  closed->stall = platform_stall(stream);
  return closed;
}

void gate_open(gate *closed) {
  platform_resume(closed->stall);
  free(closed);
}

static void *open_later(void *argument) {
  gate *closed = argument;
  sleep_ms(closed->delay_ms);
  closed->open = true;
  platform_resume(closed->stall);
  return NULL;
}

void gate_open_after(gate *closed, unsigned delay_ms) {
  closed->delay_ms = delay_ms;
  closed->opener = thread_start(open_later, closed);
}

/* A GPU is shared in time slices with the other tests. */
void gate_open_soon(gate *closed) { gate_open_after(closed, run_has(ON_GPU) ? 150 : 40); }

void gate_join(gate *opening) {
  thread_join(opening->opener);
  free(opening);
}

static void *open_when_blocked(void *argument) {
  gate *closed = argument;
  for (unsigned waited_ms = 0; waited_ms < closed->delay_ms && !closed->calls_returned; waited_ms++) {
    if (run_has(ON_SIM) && sim.cusim_blocked_threads() > 0) break;
    sleep_ms(1);
  }
  closed->open = true;
  platform_resume(closed->stall);
  return NULL;
}

gate *watch_start(stream_t stream, forecast expected) {
  gate *closed = gate_close(stream);
  /* An unlikely wait may still be a listed difference, so the gate must open before the stall gives up. */
  unsigned on_gpu_ms = expected == LIKELY_TO_WAIT ? 50 : LONGEST_GPU_STALL_MS / 5 * 3;
  closed->delay_ms = run_has(ON_SIM) ? 8000 : on_gpu_ms;
  closed->opener = thread_start(open_when_blocked, closed);
  return closed;
}

bool watch_end(gate *watched) {
  bool waited = watched->open;
  watched->calls_returned = true;
  gate_join(watched);
  return waited;
}
