# gpumem.h must serve strict C99 and C++11 callers that have no CUDA headers, with either default stream.
configure_file(caller.c caller.cpp COPYONLY)

function(add_header_test name source)
  add_executable(header_${name} ${source})
  set_target_properties(header_${name} PROPERTIES
    C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11 CXX_EXTENSIONS OFF)
  # Compilers hide the warnings of a system header, which is what CMake makes of an imported one.
  set_target_properties(header_${name} PROPERTIES NO_SYSTEM_FROM_IMPORTED ON)
  target_compile_options(header_${name} PRIVATE -pedantic-errors)
  target_compile_definitions(header_${name} PRIVATE ${ARGN})
  target_link_libraries(header_${name} PRIVATE gpumem::gpumem)
  add_test(NAME host/header/${name} COMMAND header_${name})
  set_tests_properties(host/header/${name} PROPERTIES LABELS host ENVIRONMENT GPUMEM_GPU=no)
endfunction()

add_header_test(c99 caller.c)
add_header_test(c99_per_thread caller.c CUDA_API_PER_THREAD_DEFAULT_STREAM)
add_header_test(cxx11 "${CMAKE_CURRENT_BINARY_DIR}/caller.cpp")
add_header_test(cxx11_per_thread "${CMAKE_CURRENT_BINARY_DIR}/caller.cpp" CUDA_API_PER_THREAD_DEFAULT_STREAM)
