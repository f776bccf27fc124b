/* Which backend serves, and what is said when the preferred way is not available. */
#include <stdlib.h>
#include <unistd.h>

#include "blocks.h"

static gpumem_backend backend(void) {
  gpumem_backend active;
  OK(gpumem_get_backend(&active));
  return active;
}

/* On a machine with a driver, an empty list of devices stands in for having none. */
static void without_a_gpu(const char *choice) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  setenv("GPUMEM_GPU", choice, 1);
}

CASE(the_backend_is_the_one_asked_for, ANYWHERE) {
  CHECK_THAT(backend(), ==, run_has(ON_HOST) ? GPUMEM_BACKEND_HOST : GPUMEM_BACKEND_CUDA);
}

CASE(a_required_gpu_that_is_missing_is_an_error_that_says_so, ON_HOST) {
  without_a_gpu("yes");
  FOR_FAMILIES_TO(MANAGED, each) {
    void *ptr = &ptr;
    FAILS_WITH(GPUMEM_ERROR_NO_GPU, each->allocate(&ptr, 1, NULL));
    CHECK(ptr == NULL);
    CHECK(mentions(gpumem_last_error(), "libcuda") || mentions(gpumem_last_error(), "device"));
    release(each, NULL, NULL);
  }
  size_t available, total;
  FAILS_WITH(GPUMEM_ERROR_NO_GPU, gpumem_mem_info(&available, &total));
  leave_idle(CPU, 1, 100, NULL);
}

CASE(an_optional_gpu_that_is_missing_falls_back_and_says_so_once, ON_HOST) {
  without_a_gpu("optional");
  recording errors = recording_start(STDERR_FILENO);
  FOR_ALL_FAMILIES(each) check_usable(each, allocate(each, 4096, NULL), 4096, NULL);
  const char *notice = recording_end(errors);
  CHECK_THAT(count_lines(notice), ==, 1);
  CHECK_MENTIONS(notice, "host");
  CHECK_THAT(backend(), ==, GPUMEM_BACKEND_HOST);
}

CASE(an_optional_gpu_that_is_present_is_used, COLD | ON_SIM) {
  setenv("GPUMEM_GPU", "optional", 1);
  CHECK_THAT(backend(), ==, GPUMEM_BACKEND_CUDA);
}

CASE(the_host_backend_leaves_the_driver_alone, COLD | ON_SIM) {
  setenv("GPUMEM_GPU", "no", 1);
  FOR_ALL_FAMILIES(each) leave_idle(each, 1, MIB, NULL);
  CHECK_THAT(sim.cusim_calls(NULL), ==, 0);
}

static void check_fallback_is_explained_once(const char *variable, const char *value) {
  setenv(variable, value, 1);
  platform_start();
  recording errors = recording_start(STDERR_FILENO);
  for (int i = 0; i < 6; i++) allocate(STREAM, 48 * MIB, stream_create());
  CHECK_THAT(count_lines(recording_end(errors)), ==, 1);
}

CASE(missing_virtual_memory_is_explained_once, COLD | ON_SIM | WITH_DEFAULTS) {
  check_fallback_is_explained_once("CUSIM_NO_VMM", "1");
}

CASE(a_refused_reservation_is_explained_once, COLD | ON_SIM | WITH_DEFAULTS) {
  check_fallback_is_explained_once("CUSIM_MAX_RESERVATION", "128M");
}
