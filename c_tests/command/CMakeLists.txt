# The gpumem command, driven as a user drives it. Each test_*.py, or one class of it, is one test.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

function(add_command_test platform name)
  set(test ${platform}/command/${name})
  add_test(NAME ${test} COMMAND Python3::Interpreter -B -m unittest test_${name}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set(environment "COMMAND=$<TARGET_FILE:gpumem::command>" "PRELOAD=$<TARGET_FILE:gpumem::preload>" ${ARGN})
  set_tests_properties(${test} PROPERTIES LABELS "${platform};command" TIMEOUT 120 ENVIRONMENT "${environment}")
endfunction()

add_command_test(host launch)
add_command_test(host signals)
add_command_test(host replay.Replay GPUMEM_GPU=no)
add_command_test(host replay.Host)
add_command_test(gpu replay.Gpu)
set_tests_properties(gpu/command/replay.Gpu PROPERTIES SKIP_REGULAR_EXPRESSION "skipped=1")

add_executable(label_memory ../../examples/label_memory.c)
target_link_libraries(label_memory PRIVATE gpumem::gpumem)
add_command_test(host report "EXAMPLE=$<TARGET_FILE:label_memory>")

if(GPUMEM_SIM_LIBRARY)
  add_executable(command_client client.c)
  target_include_directories(command_client PRIVATE "${PROJECT_SOURCE_DIR}/../sim/include")
  target_link_libraries(command_client PRIVATE "${GPUMEM_SIM_LIBRARY}")
  set(simulated "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim" "CLIENT=$<TARGET_FILE:command_client>")
  add_command_test(sim summary ${simulated})
  add_command_test(sim info ${simulated})
  add_command_test(sim replay.Replay ${simulated})
endif()
