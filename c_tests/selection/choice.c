/* Which GPU is chosen, what is left on the others, and what happens when there is none. */
#include <stdlib.h>
#include <unistd.h>

#include "driver.h"
#include "platform.h"
#include "support.h"

static const char RETAIN[] = "cuDevicePrimaryCtxRetain";

static int current_device(void) {
  CUdevice device;
  CU(cuCtxGetDevice(&device));
  return device;
}

static uint64_t contexts(void) { return sim.cusim_live(CUSIM_CONTEXTS); }

CASE(nothing_is_selected_unless_asked, COLD | ON_SIM) {
  simulate("2", "default", "512M,0");
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "1", 1);
  CHECK_THAT(device_of_new_block(), ==, 0);
  CHECK(!sim.cusim_device_touched(1));
}

CASE(the_largest_share_wins_over_the_most_bytes, COLD | ON_SIM) {
  simulate("4", "default", "512M,1G,128M,256M");
  setenv("CUSIM_CAPACITY", "1G,4G,1G", 1);
  CHECK_THAT(select_gpu(GPUMEM_SELECT_FREEST), ==, 2);
  CHECK_THAT(current_device(), ==, 2);
  CHECK_THAT(device_of_new_block(), ==, 2);
  CHECK_THAT(contexts(), ==, 1);
}

CASE(taken_and_prohibited_gpus_are_skipped_without_a_retry, COLD | ON_SIM) {
  simulate("4", "busy,prohibited,default,exclusive", "0,0,512M,256M");
  CHECK_THAT(select_gpu(GPUMEM_SELECT_FREEST), ==, 3);
  CHECK_THAT(sim.cusim_calls(RETAIN), ==, 3);
  CHECK_THAT(contexts(), ==, 1);
}

CASE(a_gpu_that_comes_free_is_taken_on_a_retry, COLD | ON_SIM) {
  simulate("2", "busy,exclusive", "0");
  sim.cusim_fail_call(RETAIN, 2, CUDA_ERROR_DEVICE_UNAVAILABLE);
  CHECK_THAT(select_gpu(GPUMEM_SELECT_FREEST), ==, 1);
  CHECK_THAT(sim.cusim_calls(RETAIN), ==, 4);
}

CASE(the_retries_end, COLD | ON_SIM) {
  simulate("2", "prohibited,busy", "0");
  int32_t device = 0;
  REFUSED(gpumem_select_device("yes", GPUMEM_SELECT_FREEST, &device), GPUMEM_ERROR_NO_GPU,
          "device 1, in exclusive mode");
  CHECK(device == -1);
  CHECK_THAT(sim.cusim_calls(RETAIN), ==, 5);
}

CASE(a_gpu_that_cannot_be_measured_is_skipped_and_released, COLD | ON_SIM) {
  simulate("2", "default", "0,512M");
  sim.cusim_fail_call("cuMemGetInfo_v2", 1, CUDA_ERROR_UNKNOWN);
  CHECK_THAT(select_gpu(GPUMEM_SELECT_FREEST), ==, 1);
  CHECK_THAT(contexts(), ==, 1);
}

static void check_host_is_selected(const char *use_gpu) {
  int32_t device = 0;
  gpumem_backend backend;
  SUCCEEDS(gpumem_select_device(use_gpu, GPUMEM_SELECT_FREEST, &device));
  SUCCEEDS(gpumem_get_backend(&backend));
  CHECK(device == -1 && backend == GPUMEM_BACKEND_HOST);
}

CASE(optional_falls_back_after_yes_has_failed, COLD | ON_SIM) {
  simulate("2", "prohibited", "0");
  int32_t device;
  REFUSED(gpumem_select_device("yes", GPUMEM_SELECT_FREEST, &device), GPUMEM_ERROR_NO_GPU, "prohibited");
  recording errors = recording_start(STDERR_FILENO);
  check_host_is_selected("optional");
  check_host_is_selected("optional");
  const char *said = recording_end(errors);
  CHECK_MENTIONS(said, "host backend");
  CHECK_THAT(count_lines(said), ==, 1);
}

CASE(null_follows_the_option, COLD | ON_SIM) {
  simulate("0", "default", "0");
  int32_t device;
  REFUSED(gpumem_select_device(NULL, GPUMEM_SELECT_FREEST, &device), GPUMEM_ERROR_NO_GPU, "no GPU");
  SUCCEEDS(gpumem_set_option("gpu", "optional"));
  check_host_is_selected(NULL);
}

CASE(no_leaves_the_driver_alone_for_good, COLD | ON_SIM) {
  int32_t device;
  check_host_is_selected(" No ");
  REFUSED(gpumem_select_device("yes", GPUMEM_SELECT_FREEST, &device), GPUMEM_ERROR_OPTION_FIXED, "host");
  CHECK_THAT(sim.cusim_calls(NULL), ==, 0);
}

CASE(selecting_after_first_use_keeps_the_programs_context, COLD | ON_SIM) {
  simulate("3", "default", "512M,0,256M");
  platform_start();
  CUdeviceptr own;
  void *ours;
  CU(cuMemAlloc_v2(&own, MIB));
  SUCCEEDS(gpumem_malloc(&ours, MIB));

  int32_t device;
  REFUSED(gpumem_select_device("no", GPUMEM_SELECT_FREEST, &device), GPUMEM_ERROR_OPTION_FIXED, "CUDA");
  SUCCEEDS(gpumem_select_device("optional", GPUMEM_SELECT_FREEST, &device));
  CHECK_THAT(device, ==, 1);
  CHECK_THAT(device_of_new_block(), ==, 1);
  CHECK_THAT(contexts(), ==, 2);
  SUCCEEDS(gpumem_free(ours));
  use_device(0);
  CU(cuMemFree_v2(own));
}

static void *allocate_on_device_1(void *unused) {
  CHECK_THAT(device_info(GPUMEM_CURRENT_DEVICE).device, ==, 1);
  CHECK_THAT(device_of_new_block(), ==, 1);
  return unused;
}

static void *select_device_1(void *unused) {
  CHECK_THAT(select_gpu(GPUMEM_SELECT_FREEST), ==, 1);
  CHECK_THAT(current_device(), ==, 1);
  return unused;
}

CASE(the_choice_is_made_once_for_all_threads, COLD | ON_SIM) {
  simulate("2", "default", "512M,0");
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT_OF(threads); i++) threads[i] = thread_start(select_device_1, NULL);
  for (size_t i = 0; i < COUNT_OF(threads); i++) thread_join(threads[i]);
  sim.cusim_set_used_by_others(1, 768 * MIB);
  on_another_thread(allocate_on_device_1, NULL);
  select_device_1(NULL);
  CHECK_THAT(contexts(), ==, 1);

  CU(cuDevicePrimaryCtxReset_v2(1));
  select_device_1(NULL);
  allocate_on_device_1(NULL);
}

CASE(bad_arguments_fix_nothing, COLD | ON_SIM) {
  int32_t device;
  REFUSED(gpumem_select_device("maybe", GPUMEM_SELECT_FREEST, &device), GPUMEM_ERROR_INVALID_VALUE,
          "optional");
  REFUSED(gpumem_select_device("no", 0, &device), GPUMEM_ERROR_INVALID_VALUE, "how is 0");
  REFUSED(gpumem_select_device("no", GPUMEM_SELECT_FREEST, NULL), GPUMEM_ERROR_INVALID_VALUE, "NULL");
  CHECK_THAT(select_gpu(GPUMEM_SELECT_FREEST), ==, 0);
}
