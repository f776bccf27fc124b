# The whole programs that benches/programs.py times. None is built against libgpumem.
cmake_minimum_required(VERSION 3.24)
project(gpumem_whole_programs LANGUAGES CXX)

include(../compiler_settings.cmake)
enable_language(CUDA)

add_executable(thrust_sort thrust_sort.cu)
add_executable(small_kernels small_kernels.cu)

include(../../c_tests/magma/real_magma.cmake)
if(TARGET real_magma)
  add_executable(magma_lu magma_lu.cpp)
  target_link_libraries(magma_lu PRIVATE real_magma)
endif()
