# The ways in which allocators fail: docs/robustness.md lists them.
add_library(survival_support OBJECT churn.c marked.c processes.c)
target_link_libraries(survival_support PUBLIC blocks)

# It is not linked to the library, or dlclose would have nothing to do.
add_executable(survival_unloads unloads.c)
target_include_directories(survival_unloads PRIVATE
  $<TARGET_PROPERTY:gpumem::gpumem,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(survival_unloads PRIVATE LIBRARY="$<TARGET_FILE:gpumem::gpumem>")
target_link_libraries(survival_unloads PRIVATE harness)

add_library(survival OBJECT
  contexts.c crowding.c destructors.cpp driver_failures.c exits.c faults.c forks.c graphs.c growth.c soak.c)
target_link_libraries(survival PUBLIC survival_support $<TARGET_OBJECTS:survival_support>)
target_compile_definitions(survival PRIVATE UNLOADS_PROGRAM="$<TARGET_FILE:survival_unloads>")

add_library(survival_constructor MODULE constructor.c)
target_link_libraries(survival_constructor PRIVATE gpumem::gpumem)
target_compile_definitions(survival PRIVATE CONSTRUCTOR_PLUG_IN="$<TARGET_FILE:survival_constructor>")

if(HAVE_FORTRAN)
  add_subdirectory(fortran)
  target_compile_definitions(survival PRIVATE STOPS_PROGRAM="$<TARGET_FILE:survival_stops>")
endif()

add_suite_run(survival host)
add_suite_run(survival sim)
add_suite_run(survival sim VARIANT 11.4 ENVIRONMENT CUSIM_VERSION=11040)
add_suite_run(survival gpu)

# A program of its own, because it replaces malloc. The simulator would abort, so it is left out.
add_library(survival_heap OBJECT failing_malloc.c fork_handlers.c host_failures.c slow_calls.c)
target_link_libraries(survival_heap PUBLIC survival_support $<TARGET_OBJECTS:survival_support>)
add_suite_run(survival_heap host)
