/* Picks a GPU if there is one, describes it, and profiles some work on it.
 *
 *   select_device                    the freest GPU
 *   mpirun -n 4 select_device rank   each rank takes the next GPU of its node */
#include <gpumem.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(gpumem_status status) {
  if (status == GPUMEM_SUCCESS) return;
  fprintf(stderr, "failed: %s\n", gpumem_last_error());
  exit(EXIT_FAILURE);
}

static void step(size_t bytes) {
  void *block;
  check(gpumem_timer_start("step"));
  check(gpumem_malloc(&block, bytes));
  check(gpumem_memset(block, 0, bytes));
  check(gpumem_free(block));
  check(gpumem_timer_stop("step"));
}

int main(int argc, char **argv) {
  gpumem_selection how = GPUMEM_SELECT_FREEST;
  if (argc == 2 && strcmp(argv[1], "rank") == 0) {
    how = GPUMEM_SELECT_BY_RANK;
  } else if (argc != 1) {
    fprintf(stderr, "usage: %s [rank]\n", argv[0]);
    return EXIT_FAILURE;
  }

  int32_t device;
  check(gpumem_timer_start("select"));
  check(gpumem_select_device("optional", how, &device));
  check(gpumem_timer_stop("select"));

  for (int i = 0; i < 20; i++) step(16 << 20);

  gpumem_device_info info = {.struct_size = sizeof info};
  check(gpumem_get_device_info(GPUMEM_CURRENT_DEVICE, &info));
  printf("device %" PRId32 ": %s, compute capability %" PRId32 ".%" PRId32 ", %s double precision\n", device,
         info.name, info.compute_major, info.compute_minor, info.double_precision ? "with" : "without");
  printf("%" PRId64 " MiB used since the selection, of %" PRIu64 " MiB\n",
         info.used_since_selection / (1 << 20), info.total_bytes >> 20);
  check(gpumem_print_profile(5));
  return EXIT_SUCCESS;
}
