# Driver behaviour that the library leans on, though NVIDIA does not promise it. These cases do not use the
# library: a failure on a GPU means that its design needs another look, and one on the simulator, that the
# simulator has drifted from the real driver.
add_library(driver_facts OBJECT captures.c identity.c mapping.c waiting.c)
target_link_libraries(driver_facts PUBLIC harness)

add_suite_run(driver_facts sim)
add_suite_run(driver_facts gpu)
