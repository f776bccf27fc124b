# The case runner, the three platforms, and the functions that turn a list of sources into tests.
include(cuda_libraries.cmake)
set(GPUMEM_RMM_DIR "${PROJECT_SOURCE_DIR}/../build/peers/rmm" CACHE PATH "Where scripts/fetch-peers put RMM")

add_library(harness STATIC check.c driver.c gate.c graph.c kinds.c process.c runner.c threads.c)
target_include_directories(harness PUBLIC . "${PROJECT_SOURCE_DIR}/../sim/include")
target_compile_definitions(harness PUBLIC _GNU_SOURCE)
target_link_libraries(harness PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# Apart from the harness, which also serves programs that must not link the library.
add_library(blocks STATIC blocks.c)
target_link_libraries(blocks PUBLIC harness gpumem::gpumem)

add_library(platform_host OBJECT platform_host.c)
target_link_libraries(platform_host PUBLIC harness)

if(GPUMEM_SIM_LIBRARY)
  add_library(platform_sim OBJECT platform_sim.c platform_cuda.c)
  target_link_libraries(platform_sim PUBLIC harness)
  set(sim_driver "${PROJECT_BINARY_DIR}/sim/libcuda.so.1")
  add_custom_command(
    OUTPUT "${sim_driver}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${GPUMEM_SIM_LIBRARY}" "${sim_driver}"
    DEPENDS "${GPUMEM_SIM_LIBRARY}")
  add_custom_target(sim_driver ALL DEPENDS "${sim_driver}")
endif()

if(CMAKE_CUDA_COMPILER)
  add_library(platform_gpu OBJECT platform_gpu.cu platform_cuda.c)
  target_link_libraries(platform_gpu PUBLIC harness)
endif()

# add_suite_run(<cases> <platform> [VARIANT <name>] [ENVIRONMENT <NAME=value>...])
#
# Links the object library <cases> to a platform (host, sim or gpu), and registers each case that applies
# there as the test <platform>[-<variant>]/<file>/<case>, labelled with the platform and with <cases>.
function(add_suite_run cases platform)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" VARIANT ENVIRONMENT)
  set(program ${cases}_${platform})
  string(JOIN "-" run ${platform} ${arg_VARIANT})

  if(NOT TARGET platform_${platform})
    if(NOT TEST ${platform}/${cases})
      add_test(NAME ${platform}/${cases} COMMAND sh -c "echo 'no nvcc, or no GPUMEM_SIM_LIBRARY'; exit 77")
      set_tests_properties(${platform}/${cases} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${platform};${cases}")
    endif()
    return()
  endif()

  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE ${cases} platform_${platform})
  endif()
  if(platform STREQUAL "sim")
    list(APPEND arg_ENVIRONMENT "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim")
  endif()

  set(script "${CMAKE_CURRENT_BINARY_DIR}/${cases}-${run}.cmake")
  file(GENERATE OUTPUT "${script}" CONTENT "
include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/discover.cmake]])
discover_cases([[$<TARGET_FILE:${program}>]] ${run} [[${platform};${cases}]] [[${arg_ENVIRONMENT}]])
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()

# add_every_suite_run(<cases>): a run on each platform. On the simulator, the cases that declare EACH_POOL,
# EACH_FALLBACK or OLD_DRIVER run again in those setups.
function(add_every_suite_run cases)
  add_suite_run(${cases} host)
  add_suite_run(${cases} sim)
  set(fallback TEST_REPEATS=EACH_FALLBACK)
  add_suite_run(${cases} sim VARIANT 11.4 ENVIRONMENT TEST_REPEATS=OLD_DRIVER CUSIM_VERSION=11040)
  add_suite_run(${cases} sim VARIANT no-vmm ENVIRONMENT ${fallback} CUSIM_NO_VMM=1)
  add_suite_run(${cases} sim VARIANT small-ranges ENVIRONMENT ${fallback} CUSIM_MAX_RESERVATION=128M)
  add_suite_run(${cases} sim VARIANT arena ENVIRONMENT TEST_REPEATS=EACH_POOL GPUMEM_POOL=arena)
  add_suite_run(${cases} sim VARIANT off ENVIRONMENT TEST_REPEATS=EACH_POOL+EACH_FALLBACK GPUMEM_POOL=off)
  add_suite_run(${cases} sim VARIANT off-no-pools ENVIRONMENT ${fallback} GPUMEM_POOL=off CUSIM_NO_POOLS=1)
  add_suite_run(${cases} gpu)
endfunction()

add_library(self_test OBJECT self_test.c)
target_link_libraries(self_test PUBLIC harness)
add_suite_run(self_test host)
