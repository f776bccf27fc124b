# Random call sequences and options on the host backend. Each seed is a process, since some options are fixed.
add_executable(fuzz fuzz.cpp)
target_compile_features(fuzz PRIVATE cxx_std_17)
target_link_libraries(fuzz PRIVATE gpumem::gpumem Threads::Threads)

foreach(seed RANGE 1 12)
  foreach(threads 1 4)
    add_test(NAME fuzz.seed_${seed}.threads_${threads} COMMAND fuzz ${seed} 1500 ${threads})
    set_tests_properties(fuzz.seed_${seed}.threads_${threads} PROPERTIES LABELS "host;fuzz" TIMEOUT 120)
  endforeach()
endforeach()
