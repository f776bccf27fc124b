# Scratch scopes, custom pools and managers, locks and callbacks, with their examples.
add_library(hooks OBJECT
  ../conformance/blocks.c devices.c dimensions.c journal.c ledger.c locks.c log.c managers.c out_of_memory.c
  pools.c scratch.c together.c tuning.c)
target_include_directories(hooks PRIVATE ../conformance)
target_link_libraries(hooks PUBLIC harness gpumem::gpumem)

add_suite_run(hooks host)
add_suite_run(hooks sim)
add_suite_run(hooks sim VARIANT 11.4 ENVIRONMENT CUSIM_VERSION=11040)
add_suite_run(hooks sim VARIANT no-vmm ENVIRONMENT CUSIM_NO_VMM=1)
add_suite_run(hooks sim VARIANT small-ranges ENVIRONMENT CUSIM_MAX_RESERVATION=128M)
add_suite_run(hooks sim VARIANT arena ENVIRONMENT GPUMEM_POOL=arena)
add_suite_run(hooks sim VARIANT off ENVIRONMENT GPUMEM_POOL=off)
add_suite_run(hooks gpu)

set(host_environment GPUMEM_GPU=no)
set(sim_environment GPUMEM_GPU=yes "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim")
set(gpu_environment GPUMEM_GPU=yes)
foreach(example scratch custom_manager)
  add_executable(example_${example} ../../examples/${example}.c)
  target_link_libraries(example_${example} PRIVATE gpumem::gpumem)
  foreach(platform host sim gpu)
    if(TARGET platform_${platform})
      add_test(NAME ${platform}/examples/${example} COMMAND example_${example})
      set_tests_properties(${platform}/examples/${example} PROPERTIES
        LABELS "${platform};hooks" ENVIRONMENT "${${platform}_environment}" TIMEOUT 60)
    endif()
  endforeach()
  if(TARGET platform_gpu)
    set_tests_properties(gpu/examples/${example} PROPERTIES SKIP_REGULAR_EXPRESSION GPUMEM_ERROR_NO_GPU)
  endif()
endforeach()
