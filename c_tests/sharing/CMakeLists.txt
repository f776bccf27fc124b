# Processes that share a card: docs/sharing.md. The Python tests steer copies of rank.c.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# add_sharing_tests(<platform> <file>...): each file is one test.
function(add_sharing_tests platform)
  if(NOT TARGET platform_${platform})
    add_test(NAME ${platform}/sharing COMMAND sh -c "echo 'no nvcc, or no GPUMEM_SIM_LIBRARY'; exit 77")
    set_tests_properties(${platform}/sharing PROPERTIES SKIP_RETURN_CODE 77 LABELS "${platform};sharing")
    return()
  endif()

  # It loads the library itself, and only if it is to play a linked program.
  add_executable(sharing_rank_${platform} rank.c)
  target_include_directories(sharing_rank_${platform} PRIVATE
    $<TARGET_PROPERTY:gpumem::gpumem,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(sharing_rank_${platform} PRIVATE LIBRARY="$<TARGET_FILE:gpumem::gpumem>")
  target_link_libraries(sharing_rank_${platform} PRIVATE platform_${platform})

  set(environment "PLATFORM=${platform}" "RANK=$<TARGET_FILE:sharing_rank_${platform}>"
    "COMMAND=$<TARGET_FILE:gpumem::command>" "PRELOAD=$<TARGET_FILE:gpumem::preload>")
  if(platform STREQUAL "sim")
    list(APPEND environment "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim")
  endif()
  foreach(name ${ARGN})
    set(test ${platform}/sharing/${name})
    add_test(NAME ${test} COMMAND Python3::Interpreter -B -m unittest test_${name}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${test} PROPERTIES LABELS "${platform};sharing" TIMEOUT 300 ENVIRONMENT "${environment}")
    if(platform STREQUAL "gpu")
      set_tests_properties(${test} PROPERTIES RUN_SERIAL TRUE SKIP_REGULAR_EXPRESSION "there is no GPU")
    endif()
  endforeach()
endfunction()

add_sharing_tests(sim on_demand evictions turns with_time thread lifetimes bad_neighbours rounds command)
add_sharing_tests(gpu on_demand evictions turns with_time thread lifetimes)
