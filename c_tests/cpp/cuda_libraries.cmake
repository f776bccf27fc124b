# Defines cpp_cccl and, where their files are found, cpp_rmm and cpp_cusolver.
find_package(CUDAToolkit REQUIRED)
find_program(PYTHON3 python3)
set(GPUMEM_RMM_DIR "${PROJECT_SOURCE_DIR}/../build/peers/rmm" CACHE PATH "Where scripts/fetch-peers put RMM")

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

# The toolkit's cuSOLVER or, failing that, the one in NVIDIA's Python packages, whose name has a version.
execute_process(
  COMMAND "${PYTHON3}" -c
    "import glob, sys; print(*(d for p in sys.path for d in glob.glob(p + '/nvidia/*')), sep=';')"
  OUTPUT_VARIABLE packages OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set(roots "${CUDAToolkit_LIBRARY_DIR}/.." ${packages})
find_library(cusolver_LIBRARY NAMES cusolver libcusolver.so.12 libcusolver.so.11
  NAMES_PER_DIR HINTS ${roots} PATH_SUFFIXES lib64 lib)
find_path(cusolverDn_FOLDER cusolverDn.h HINTS ${roots} PATH_SUFFIXES include)
find_path(cublas_v2_FOLDER cublas_v2.h HINTS ${roots} PATH_SUFFIXES include)
if(cusolver_LIBRARY AND cusolverDn_FOLDER AND cublas_v2_FOLDER)
  add_library(cpp_cusolver INTERFACE)
  target_link_libraries(cpp_cusolver INTERFACE "${cusolver_LIBRARY}" cpp_cccl)
  # After the toolkit's: the packages' folder may hold another version of the runtime's headers.
  target_compile_options(cpp_cusolver INTERFACE
    "SHELL:-idirafter \"${cusolverDn_FOLDER}\"" "SHELL:-idirafter \"${cublas_v2_FOLDER}\"")
  # It finds its own dependencies when it loads.
  target_link_options(cpp_cusolver INTERFACE LINKER:--allow-shlib-undefined)
endif()
