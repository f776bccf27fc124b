/* Labels for a memory report: the allocations of one rank of a solver that refines its mesh, and leaks.
 *
 *   for rank in 0 1 2; do GPUMEM_TRACE=rank$rank.csv ./label_memory $rank; done
 *   gpumem report rank*.csv -o report.html */
#include <gpumem.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

enum { STEPS = 12, STEPS_PER_MESH = 3, MIB = 1 << 20 };

static void check(gpumem_status status) {
  if (status == GPUMEM_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", gpumem_status_name(status), gpumem_last_error());
  exit(EXIT_FAILURE);
}

static void *allocate(size_t bytes) {
  void *block;
  check(gpumem_malloc_async(&block, bytes, NULL));
  return block;
}

static void release(void *block) { check(gpumem_free_async(block, NULL)); }

/* A macro, so that the site is the caller's line. */
#define ALLOCATE(label, bytes) (check(GPUMEM_HERE(label)), allocate(bytes))

/* Stands in for the kernels. */
static void compute(void) { thrd_sleep(&(struct timespec){.tv_nsec = 30000000}, NULL); }

static void solve(size_t mesh_bytes) {
  void *matrix = ALLOCATE("matrix", 2 * mesh_bytes);
  compute();
  void *basis = ALLOCATE("Krylov basis", 3 * mesh_bytes / 2);
  compute();
  release(basis);
  release(matrix);
  compute();
}

int main(int argc, char **argv) {
  const size_t rank = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
  if (!getenv("GPUMEM_GPU")) check(gpumem_set_option("gpu", "optional"));

  size_t mesh_bytes = 16 * MIB;
  for (int step = 0; step < STEPS; step += STEPS_PER_MESH) {
    void *mesh = ALLOCATE("mesh", mesh_bytes);
    for (int i = 0; i < STEPS_PER_MESH; i++) {
      void *halo = ALLOCATE("halo", 6 * MIB);
      solve(mesh_bytes);
      if (rank != 2) release(halo); /* The leak for the report to find. */
    }
    release(mesh);
    mesh_bytes += (rank % 3 + 1) * 4 * MIB;
  }
  return EXIT_SUCCESS;
}
