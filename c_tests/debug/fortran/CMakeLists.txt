# A folder of its own, so that Fortran is enabled for this program alone.
find_package(gpumem REQUIRED)
enable_language(Fortran)
add_executable(debug_fortran planter.f90)
target_link_libraries(debug_fortran PRIVATE gpumem::fortran)
if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  target_compile_options(debug_fortran PRIVATE -std=f2018 -Wall -Wextra -Werror)
endif()
