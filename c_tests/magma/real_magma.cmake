# Defines the target real_magma, with magma_subset.h on its include path, if a MAGMA can be found.
#
# By default that is the one inside python3's PyTorch, whose calls to its own allocator can be interposed.
set(REAL_MAGMA_LIBRARY "" CACHE FILEPATH "A shared MAGMA with 32-bit integers; by default, PyTorch's")

set(real_magma_library "${REAL_MAGMA_LIBRARY}")
if(NOT real_magma_library)
  # Importing torch would take seconds.
  execute_process(
    COMMAND python3 -c "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])"
    OUTPUT_VARIABLE real_magma_torch OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(real_magma_library "${real_magma_torch}/lib/libtorch_cuda_linalg.so")
endif()

if(NOT EXISTS "${real_magma_library}")
  message(STATUS "No MAGMA: install PyTorch with CUDA for python3, or set REAL_MAGMA_LIBRARY")
elseif(NOT TARGET real_magma)
  add_library(real_magma SHARED IMPORTED)
  # The library finds LAPACK, cuBLAS and the CUDA runtime through its own run path when it loads.
  set_target_properties(real_magma PROPERTIES
    IMPORTED_LOCATION "${real_magma_library}"
    INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}"
    INTERFACE_LINK_OPTIONS LINKER:--allow-shlib-undefined)
endif()
