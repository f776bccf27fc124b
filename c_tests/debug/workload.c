/* Usage: workload calls | labels LABEL... | many | threads | fork | fork_into_namespace | phases | crash | hold
 *
 * Correct programs, for the trace and the statistics to describe. Each prints its process id first. */
#define _GNU_SOURCE
#include <gpumem.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 20000, EXIT_BROKEN = 100 };

static void must(gpumem_status status) {
  if (status == GPUMEM_SUCCESS) return;
  fprintf(stderr, "workload: %s\n", gpumem_last_error());
  exit(EXIT_BROKEN);
}

static void one_of_each_call(void) {
  void *plain, *stream, *managed, *pinned, *cpu, *refused;
  must(gpumem_annotate("matrix", "solver.c", 12));
  must(gpumem_malloc(&plain, 1000));
  must(gpumem_malloc_async(&stream, 2000, GPUMEM_STREAM_PER_THREAD));
  must(gpumem_malloc_managed(&managed, 3000));
  must(gpumem_malloc_pinned(&pinned, 4000));
  must(gpumem_malloc_cpu(&cpu, 5000));
  if (gpumem_malloc(&refused, (size_t)1 << 50) != GPUMEM_ERROR_OUT_OF_MEMORY) exit(EXIT_BROKEN);
  must(gpumem_free_async(stream, GPUMEM_STREAM_PER_THREAD));
  must(gpumem_annotate(NULL, "solver.c", 34));
  must(gpumem_free_async(plain, NULL));
  must(gpumem_free(managed));
  must(gpumem_free_cpu(cpu));
  must(gpumem_free(NULL));
}

static void cpu_pairs(int count, size_t bytes) {
  for (int i = 0; i < count; i++) {
    void *block;
    must(gpumem_malloc_cpu(&block, bytes));
    must(gpumem_free_cpu(block));
  }
}

/* One stream and one size, so that an address passes from thread to thread as fast as it can. */
static void *churn(void *unused) {
  for (int i = 0; i < ROUNDS; i++) {
    void *block;
    must(gpumem_malloc_async(&block, 512, NULL));
    must(gpumem_free_async(block, NULL));
  }
  return unused;
}

static void churn_on_threads(void) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    if (pthread_create(&threads[i], NULL, churn, NULL) != 0) exit(EXIT_BROKEN);
  }
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

/* CUDA does not survive a fork, so this uses CPU memory. The sizes tell whose row is whose. */
static void fork_between_calls(void) {
  cpu_pairs(1, 111);
  if (fork() == 0) {
    cpu_pairs(ROUNDS, 222);
    exit(0);
  }
  int status;
  if (wait(&status) < 0 || status != 0) exit(EXIT_BROKEN);
  cpu_pairs(1, 333);
}

static void allocate_with_labels(char **labels) {
  for (; *labels; labels++) {
    must(gpumem_annotate(*labels, *labels, 7));
    cpu_pairs(1, 8);
  }
}

int main(int argc, char **argv) {
  const char *task = argc > 1 ? argv[1] : "";
  printf("%d\n", (int)getpid());
  fflush(stdout);
  if (strcmp(task, "calls") == 0) {
    one_of_each_call();
  } else if (strcmp(task, "labels") == 0) {
    allocate_with_labels(argv + 2);
  } else if (strcmp(task, "many") == 0) {
    churn(NULL);
  } else if (strcmp(task, "threads") == 0) {
    churn_on_threads();
  } else if (strcmp(task, "fork") == 0) {
    fork_between_calls();
  } else if (strcmp(task, "fork_into_namespace") == 0) {
    if (unshare(CLONE_NEWPID) != 0) return EXIT_BROKEN;
    fork_between_calls();
  } else if (strcmp(task, "phases") == 0) {
    cpu_pairs(1, 5000);
    must(gpumem_reset_peaks(GPUMEM_KIND_CPU, GPUMEM_CURRENT_DEVICE));
    cpu_pairs(1, 100);
  } else if (strcmp(task, "crash") == 0) {
    churn(NULL);
    raise(SIGKILL);
  } else if (strcmp(task, "hold") == 0) {
    cpu_pairs(1, 111);
    puts("holding");
    fflush(stdout);
    if (getchar() == EOF) cpu_pairs(1, 333);
  } else {
    return EXIT_BROKEN;
  }
  return 0;
}
