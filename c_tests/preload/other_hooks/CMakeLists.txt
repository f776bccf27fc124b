# Stand-ins for the other libraries that hook the driver. Each must see the real allocations and frees.

add_compile_definitions(_GNU_SOURCE)
# They take the addresses of their own functions, and find the driver among their own dependencies.
add_link_options(LINKER:-Bsymbolic,--no-as-needed)
add_library(quota MODULE quota.c)
add_library(handle_cache SHARED handle_cache.c)
add_library(old_style_handle_cache MODULE handle_cache.c)
target_link_options(old_style_handle_cache PRIVATE LINKER:--hash-style=sysv)
add_library(patcher MODULE patcher.c)

add_executable(under_quota under_quota.c allocator.c)
add_executable(sends_blocks sends_blocks.c allocator.c)
add_executable(makes_room makes_room.c allocator.c)
# Such a program's own stub stands for cuMemFree, and is no wrapper.
target_compile_options(makes_room PRIVATE -fno-pie)
target_link_options(makes_room PRIVATE -no-pie)
target_link_libraries(makes_room PRIVATE gpumem::gpumem)
target_link_libraries(under_quota PRIVATE gpumem::gpumem)
target_link_libraries(sends_blocks PRIVATE handle_cache gpumem::magma gpumem::gpumem)
foreach(target quota handle_cache old_style_handle_cache patcher under_quota sends_blocks makes_room)
  target_link_libraries(${target} PRIVATE linked_driver Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

set(preload $<TARGET_FILE:gpumem::preload>)
set(quota $<TARGET_FILE:quota>)
set(enforced "the quota holds, and knows of all memory")
foreach(route linked runtime library)
  set(program $<TARGET_FILE:under_quota> ${route})
  add_loading_test(before_a_quota/${route} PRINTS pooled ${enforced} COMMAND LD_PRELOAD=${preload}:${quota} ${program})
  add_loading_test(pausing_under_a_quota/${route} PRINTS pooled ${enforced}
    COMMAND LD_PRELOAD=${preload}:${quota} ${program} pausing)
  add_loading_test(the_command_goes_before_a_quota/${route} PRINTS pooled ${enforced}
    COMMAND LD_PRELOAD=${quota} sh -c [["$@" 2>/dev/null]] sh $<TARGET_FILE:gpumem::command> run -- ${program})
endforeach()
add_loading_test(a_quota_alone/library PRINTS pooled ${enforced}
  COMMAND LD_PRELOAD=${quota} $<TARGET_FILE:under_quota> library)
add_loading_test(pausing_under_a_quota_alone/library PRINTS pooled ${enforced}
  COMMAND LD_PRELOAD=${quota} $<TARGET_FILE:under_quota> library pausing)
add_loading_test(pausing_after_a_quota/library PRINTS pooled ${enforced}
  COMMAND LD_PRELOAD=${quota}:${preload} $<TARGET_FILE:under_quota> library pausing)
add_loading_test(after_a_quota/library PRINTS pooled ${enforced}
  COMMAND LD_PRELOAD=${quota}:${preload} $<TARGET_FILE:under_quota> library)
add_loading_test(after_a_quota/runtime
  PRINTS "not pooled" ${enforced} "gpumem: nothing was pooled, because [^\n]*libquota.so is loaded before[^\n]*"
  COMMAND LD_PRELOAD=${quota}:${preload} $<TARGET_FILE:under_quota> runtime)

set(fresh "no handle is stale")
set(wrapper_first LD_PRELOAD=$<TARGET_FILE:handle_cache>:${preload})
foreach(next 64-bit 32-bit)
  set(program WRAPPER_CALLS=${next} $<TARGET_FILE:sends_blocks>)
  foreach(route linked runtime library magma)
    add_loading_test(before_a_${next}_wrapper/${route} PRINTS pooled ${fresh} COMMAND ${program} ${route})
  endforeach()
  foreach(route runtime library)
    add_loading_test(after_a_${next}_wrapper/${route} PRINTS pooled ${fresh} COMMAND ${wrapper_first} ${program} ${route})
  endforeach()
  add_loading_test(a_${next}_wrapper_alone/library PRINTS pooled ${fresh} COMMAND LD_PRELOAD= ${program} library)
  add_loading_test(a_${next}_wrapper_alone/magma PRINTS "not pooled" ${fresh} COMMAND LD_PRELOAD= ${program} magma)
endforeach()
add_loading_test(after_a_64-bit_wrapper/linked PRINTS pooled ${fresh}
  COMMAND ${wrapper_first} WRAPPER_CALLS=64-bit $<TARGET_FILE:sends_blocks> linked)

add_executable(loads_wrapper_late loads_wrapper_late.c)
target_include_directories(loads_wrapper_late PRIVATE $<TARGET_PROPERTY:linked_driver,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(loads_wrapper_late PRIVATE ${CMAKE_DL_LIBS})
add_loading_test(before_a_late_wrapper PRINTS ${fresh}
  COMMAND WRAPPER_CALLS=64-bit $<TARGET_FILE:loads_wrapper_late> $<TARGET_FILE:handle_cache>)
add_library(opens_early MODULE opens_early.c)
target_link_libraries(opens_early PRIVATE ${CMAKE_DL_LIBS})
add_loading_test(before_a_wrapper_that_a_constructor_opened PRINTS ${fresh}
  COMMAND WRAPPER_CALLS=64-bit LD_PRELOAD=${preload}:$<TARGET_FILE:opens_early> OPEN_EARLY=$<TARGET_FILE:handle_cache>
    $<TARGET_FILE:loads_wrapper_late> $<TARGET_FILE:handle_cache>)

add_library(early_user SHARED early_user.c)
add_library(patient_wrapper SHARED patient_wrapper.c)
add_executable(only_loads only_loads.c)
target_link_libraries(early_user PUBLIC linked_driver)
target_link_libraries(patient_wrapper PRIVATE early_user ${CMAKE_DL_LIBS})
target_link_libraries(only_loads PRIVATE patient_wrapper linked_driver)
add_loading_test(a_wrapper_starts_once_and_in_its_turn
  PRINTS "the user has started" "the wrapper has started" "the user has finished" COMMAND $<TARGET_FILE:only_loads>)

set(program $<TARGET_FILE:makes_room>)
set(wrapper $<TARGET_FILE:handle_cache>)
add_loading_test(making_room/preloaded PRINTS "without a wait" COMMAND ${program} linked)
add_loading_test(making_room/library PRINTS "without a wait" COMMAND LD_PRELOAD= ${program} library)
add_loading_test(making_room/preloaded_before_a_wrapper PRINTS "without a wait"
  COMMAND WRAPPER_CALLS=64-bit LD_PRELOAD=${preload}:${wrapper} ${program} runtime)
add_loading_test(making_room/library_after_a_wrapper PRINTS "by cuMemFree"
  COMMAND WRAPPER_CALLS=64-bit LD_PRELOAD=${wrapper} ${program} library)
add_loading_test(making_room/library_after_an_old_style_wrapper PRINTS "by cuMemFree"
  COMMAND WRAPPER_CALLS=64-bit LD_PRELOAD=$<TARGET_FILE:old_style_handle_cache> ${program} library)

set(patcher $<TARGET_FILE:patcher>)
set(patched "patching the driver's own code" "1 of 10 reached the driver")
add_loading_test(before_a_patcher PRINTS ${patched} COMMAND LD_PRELOAD=${preload}:${patcher} $<TARGET_FILE:churn>)
add_loading_test(after_a_patcher PRINTS ${patched} COMMAND LD_PRELOAD=${patcher}:${preload} $<TARGET_FILE:churn>)

# Nsight Compute is known by its environment. The quota stands in for its way past the preload.
set(profiled NV_COMPUTE_PROFILER_PERFWORKS_DIR=.)
add_loading_test(under_nsight_compute
  PRINTS "not pooled" ${enforced} "gpumem: nothing was pooled, because Nsight Compute[^\n]*"
  COMMAND ${profiled} LD_PRELOAD=${quota}:${preload} $<TARGET_FILE:under_quota> runtime)
add_loading_test(under_a_profiler_that_lets_calls_through PRINTS "1 of 10 reached the driver"
  COMMAND ${profiled} $<TARGET_FILE:churn>)
