# Choosing a device, describing one, and the timers.
add_library(selection OBJECT choice.c launch.c queries.c ranks.c support.c timers.c)
target_link_libraries(selection PUBLIC harness gpumem::gpumem)

add_suite_run(selection host)
add_suite_run(selection sim)
add_suite_run(selection gpu)
if(TARGET selection_gpu)
  target_sources(selection_gpu PRIVATE cuda_runtime.cu)
endif()

add_executable(select_device ../../examples/select_device.c)
target_link_libraries(select_device PRIVATE gpumem::gpumem)
# It runs on the GPU where there is one.
add_test(NAME example/select_device COMMAND select_device)
set_tests_properties(example/select_device PROPERTIES LABELS "host;gpu;selection")
if(GPUMEM_SIM_LIBRARY)
  add_test(NAME sim/example/select_device COMMAND select_device)
  set_tests_properties(sim/example/select_device PROPERTIES
    LABELS "sim;selection"
    ENVIRONMENT "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim;CUSIM_DEVICES=2;CUSIM_USED_BY_OTHERS=512M,0"
    PASS_REGULAR_EXPRESSION "device 1: Simulated GPU"
    FAIL_REGULAR_EXPRESSION "failed")
endif()
