# Scratch scopes, custom pools and managers, locks and callbacks, with their examples.
add_library(hooks OBJECT
  devices.c dimensions.c journal.c ledger.c locks.c log.c managers.c out_of_memory.c pools.c scratch.c together.c
  tuning.c)
target_link_libraries(hooks PUBLIC blocks)

add_every_suite_run(hooks)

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
