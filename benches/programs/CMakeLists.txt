# The whole programs that benches/programs.py times. None is built against libgpumem.
cmake_minimum_required(VERSION 3.24)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
project(gpumem_whole_programs LANGUAGES CXX CUDA)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")

add_executable(thrust_sort thrust_sort.cu)
add_executable(small_kernels small_kernels.cu)

include(../../c_tests/magma/real_magma.cmake)
if(TARGET real_magma)
  add_executable(magma_lu magma_lu.cpp)
  target_link_libraries(magma_lu PRIVATE real_magma)
endif()
