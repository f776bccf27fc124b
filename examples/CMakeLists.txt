cmake_minimum_required(VERSION 3.20...3.31)
project(gpumem_examples LANGUAGES C)

find_package(gpumem 0.1 REQUIRED)

add_executable(pad_batches pad_batches.c)
target_link_libraries(pad_batches PRIVATE gpumem::gpumem)
target_compile_options(pad_batches PRIVATE -Wall -Wextra -Werror)
