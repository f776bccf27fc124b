# A user's project, in one LANGUAGE, that gets libgpumem by one ROUTE and links it shared, static and with the
# MAGMA shim.
cmake_minimum_required(VERSION 3.20...3.31)
project(client LANGUAGES ${LANGUAGE})

if(ROUTE STREQUAL find_package)
  find_package(gpumem ${WANTED_VERSION} REQUIRED)
  # Two dependencies of one project may each ask.
  find_package(gpumem REQUIRED)
elseif(ROUTE STREQUAL add_subdirectory)
  add_subdirectory("${SOURCES}" gpumem EXCLUDE_FROM_ALL)
elseif(ROUTE STREQUAL FetchContent)
  include(FetchContent)
  FetchContent_Declare(gpumem GIT_REPOSITORY "${SOURCES}" GIT_TAG main)
  FetchContent_MakeAvailable(gpumem)
else()
  message(FATAL_ERROR "Unknown ROUTE '${ROUTE}'.")
endif()

if(LANGUAGE STREQUAL Fortran)
  set(source client.f90)
else()
  set(source client.c)
  set_source_files_properties(client.c PROPERTIES LANGUAGE ${LANGUAGE})
endif()
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_${LANGUAGE}_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Werror -pedantic)

add_executable(shared_client ${source})
target_link_libraries(shared_client PRIVATE gpumem::gpumem)
add_executable(static_client ${source})
target_link_libraries(static_client PRIVATE gpumem::static)

# It calls nothing in the shim, like a program that allocates only through MAGMA's routines.
add_executable(magma_client ${source})
target_link_options(magma_client PRIVATE LINKER:--as-needed)
target_link_libraries(magma_client PRIVATE gpumem::magma)

if(WITH_MODULE OR LANGUAGE STREQUAL Fortran)
  # Late, and with a flag for the program that the module must be built with too.
  enable_language(Fortran)
  set(GPUMEM_FORTRAN_OPTIONS -fdefault-integer-8)
  add_executable(module_client module_client.f90)
  target_compile_options(module_client PRIVATE -fdefault-integer-8)
  target_link_libraries(module_client PRIVATE gpumem::fortran)
endif()

enable_testing()
if(TARGET module_client)
  add_test(NAME module COMMAND module_client)
endif()
add_test(NAME command COMMAND gpumem::command run -- $<TARGET_FILE:shared_client>)
add_test(NAME preload COMMAND env LD_PRELOAD=$<TARGET_FILE:gpumem::preload> grep -q _preload /proc/self/maps)
