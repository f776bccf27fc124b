# A program that works on CUDA alone works with the defaults: preloaded, linked, and through the MAGMA shim.
# The cases also run on the driver alone, which says that they ask for no more than CUDA gives.
add_library(drop_in_cases OBJECT capacity.c captures.c crowding.c forks.c green.c guards.c reuse.c waiting.c way.c)
target_link_libraries(drop_in_cases PUBLIC harness)

# add_way(<name> <source>... [LINK <library>...] [ENVIRONMENT <NAME=value>...] PLATFORMS <platform>...)
function(add_way name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;ENVIRONMENT;PLATFORMS")
  add_library(drop_in_${name} OBJECT ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(drop_in_${name} PUBLIC harness $<TARGET_OBJECTS:drop_in_cases> ${arg_LINK})
  foreach(platform IN LISTS arg_PLATFORMS)
    add_suite_run(drop_in_${name} ${platform} VARIANT drop-in-${name}
      ENVIRONMENT CUSIM_CAPACITY=79G ${arg_ENVIRONMENT})
  endforeach()
endfunction()

add_way(alone by_driver.c ending.c exports.c PLATFORMS sim gpu)
add_way(preloaded by_driver.c costs.c costs_preloaded.c ending.c ending_races.c exports.c PLATFORMS sim gpu
  ENVIRONMENT "LD_PRELOAD=$<TARGET_FILE:gpumem::preload>")
add_way(linked by_library.c costs.c costs_linked.c LINK gpumem::gpumem PLATFORMS sim gpu)
add_way(magma by_library.c costs.c LINK gpumem::magma gpumem::gpumem PLATFORMS sim)
target_compile_definitions(drop_in_magma PRIVATE BY_MAGMA)
target_include_directories(drop_in_magma PRIVATE ../magma)
