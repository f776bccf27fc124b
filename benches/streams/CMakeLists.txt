# The programs behind benches/several_streams.py, built against an installed gpumem: streams_gpu where there is
# nvcc, and streams_sim, which makes the same calls on the simulated driver.
cmake_minimum_required(VERSION 3.24)
project(gpumem_several_streams LANGUAGES CXX)

set(GPUMEM_SIM_LIBRARY "" CACHE FILEPATH "libcuda_sim.so; turns on streams_sim")

include(../compiler_settings.cmake)

find_package(gpumem REQUIRED)
find_package(Threads REQUIRED)

add_library(workloads OBJECT main.cpp workloads.cpp)
target_include_directories(workloads PRIVATE ../harness)
target_link_libraries(workloads PUBLIC gpumem::gpumem Threads::Threads)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_executable(streams_gpu device_gpu.cu)
  target_link_libraries(streams_gpu PRIVATE workloads)
endif()

if(GPUMEM_SIM_LIBRARY)
  # Under the driver's name and on the program's run path, so that libgpumem finds the same copy.
  configure_file("${GPUMEM_SIM_LIBRARY}" sim/libcuda.so.1 COPYONLY)
  add_executable(streams_sim device_sim.cpp)
  target_include_directories(streams_sim PRIVATE ../../sim/include)
  target_link_libraries(streams_sim PRIVATE workloads "${PROJECT_BINARY_DIR}/sim/libcuda.so.1")
endif()
