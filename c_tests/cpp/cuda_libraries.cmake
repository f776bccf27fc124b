# Defines cpp_cccl and, where their files are found, cpp_rmm and cpp_cusolver.
find_package(CUDAToolkit REQUIRED)

# CUDA 13 moved CCCL into a folder of its own, which only nvcc searches unasked.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE cccl_folders)
add_library(cpp_cccl INTERFACE)
target_include_directories(cpp_cccl SYSTEM INTERFACE ${cccl_folders})
target_compile_definitions(cpp_cccl INTERFACE LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE)
target_link_libraries(cpp_cccl INTERFACE CUDA::cudart_static)

if(EXISTS "${GPUMEM_RMM_DIR}/lib/librmm.so")
  add_library(cpp_rmm INTERFACE)
  target_compile_features(cpp_rmm INTERFACE cxx_std_20)
  # RMM brings a newer CCCL, which has to come before the toolkit's.
  target_include_directories(cpp_rmm SYSTEM INTERFACE
    "${GPUMEM_RMM_DIR}/include/rapids" "${GPUMEM_RMM_DIR}/include")
  target_link_libraries(cpp_rmm INTERFACE
    "${GPUMEM_RMM_DIR}/lib/librmm.so" "${GPUMEM_RMM_DIR}/lib/librapids_logger.so" CUDA::cudart_static)
endif()

find_cuda_libraries(solver LIBRARIES cusolver HEADERS cusolverDn cublas_v2)
if(solver_FOUND)
  add_library(cpp_cusolver INTERFACE)
  target_link_libraries(cpp_cusolver INTERFACE ${solver_LIBRARIES} cpp_cccl)
  # After the toolkit's: the packages' folder may hold another version of the runtime's headers.
  foreach(folder IN LISTS solver_FOLDERS)
    target_compile_options(cpp_cusolver INTERFACE "SHELL:-idirafter \"${folder}\"")
  endforeach()
  # It finds its own dependencies when it loads.
  target_link_options(cpp_cusolver INTERFACE LINKER:--allow-shlib-undefined)
endif()
