/* Choosing by node-local rank, and several processes choosing at once. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver.h"
#include "support.h"

CASE(each_launchers_variable_is_read, COLD | ON_SIM) {
  const char *names[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                         "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
  size_t which;
  if (!child_input(&which, sizeof which)) {
    for (which = 0; which < COUNT_OF(names); which++) run_child(&which, sizeof which);
    return;
  }
  trying("%s", names[which]);
  simulate("3", "default", "0");
  forget_launchers();
  setenv("SLURM_LOCALID", "0", 1); /* As a rank inherits it from the batch step. */
  setenv(names[which], "5", 1);
  CHECK_THAT(select_gpu(GPUMEM_SELECT_BY_RANK), ==, 2);
  CHECK(!sim.cusim_device_touched(0) && !sim.cusim_device_touched(1));
}

CASE(prohibited_gpus_are_not_counted_and_taken_ones_are_passed, COLD | ON_SIM) {
  simulate("4", "prohibited,exclusive,default,busy", "0");
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "2", 1);
  CHECK_THAT(select_gpu(GPUMEM_SELECT_BY_RANK), ==, 1);
  CHECK(!sim.cusim_device_touched(2));
}

CASE(a_bad_rank_is_an_error_even_when_optional, COLD | ON_SIM) {
  const char *values[] = {"-1", "two", "1.5", "99999999999999999999999"};
  forget_launchers();
  for (size_t i = 0; i < COUNT_OF(values); i++) {
    int32_t device;
    setenv("SLURM_LOCALID", values[i], 1);
    REFUSED(gpumem_select_device("optional", GPUMEM_SELECT_BY_RANK, &device), GPUMEM_ERROR_INVALID_VALUE,
            "SLURM_LOCALID");
    CHECK_MENTIONS(gpumem_last_error(), values[i]);
  }
}

CASE(without_a_launcher_the_freest_is_chosen_with_a_warning, COLD | ON_SIM) {
  simulate("2", "default", "512M,0");
  forget_launchers();
  recording errors = recording_start(STDERR_FILENO);
  int32_t device = select_gpu(GPUMEM_SELECT_BY_RANK);
  const char *said = recording_end(errors);
  CHECK_MENTIONS(said, "SLURM_LOCALID");
  CHECK_THAT(device, ==, 1);
}

CASE(mpirun_ranks_go_round_the_gpus, COLD | ON_SIM) {
  int rank = fork_ranks("ranks/mpirun_ranks_go_round_the_gpus");
  if (rank < 0) return;
  const int32_t expected[RANKS] = {0, 2, 3, 0};
  simulate("4", "default,prohibited,default", "0");
  CHECK_THAT(select_gpu(GPUMEM_SELECT_BY_RANK), ==, expected[rank]);
  CHECK_THAT(device_of_new_block(), ==, expected[rank]);
  CHECK_THAT(sim.cusim_live(CUSIM_CONTEXTS), ==, 1);
}

/* Valid until the next call. */
static const char *mark_of(int device) {
  static _Thread_local char path[256];
  snprintf(path, sizeof path, "%s/chosen-%d", ranks_folder(), device);
  return path;
}

CASE(mpirun_ranks_that_compete_each_get_an_exclusive_gpu, COLD | ON_SIM) {
  if (fork_ranks("ranks/mpirun_ranks_that_compete_each_get_an_exclusive_gpu") < 0) return;
  simulate("5", "busy,exclusive", "0,256M,0,512M,128M");
  setenv("CUSIM_LOCK_FOLDER", ranks_folder(), 1);
  CHECK(mkdir(mark_of(select_gpu(GPUMEM_SELECT_FREEST)), 0700) == 0);
  /* A rank that left early would hand its GPU to a later one. */
  for (int device = 1; device <= RANKS; device++) CHECK_EVENTUALLY(access(mark_of(device), F_OK) == 0);
}
