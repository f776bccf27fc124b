# Script: rewrites the Rust static library INPUT as OUTPUT, an archive of one object whose only global symbols
# are those that the shared library EXPORTS_OF exports. LD, NM, OBJCOPY and AR name the tools.
#
# As rustc writes it, the archive holds all of Rust's standard library as global symbols. A client's shared
# library would export them, and they would clash with those of any other Rust static library.

cmake_minimum_required(VERSION 3.20...3.31)

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

run("${NM}" --dynamic --defined-only "${EXPORTS_OF}")
string(REGEX MATCHALL "gpumem_[A-Za-z0-9_]+" exports "${output}")
if(NOT exports)
  message(FATAL_ERROR "${EXPORTS_OF} exports no gpumem_ function.")
endif()
list(TRANSFORM exports PREPEND --require-defined= OUTPUT_VARIABLE roots)
list(TRANSFORM exports PREPEND --keep-global-symbol= OUTPUT_VARIABLE globals)

cmake_path(REPLACE_EXTENSION OUTPUT .o OUTPUT_VARIABLE object)
# Section groups are dissolved: the client's linker would otherwise drop ours in favour of another Rust
# library's group of the same name, and leave our now-local references to it dangling.
run("${LD}" --relocatable --gc-sections --force-group-allocation ${roots} "${INPUT}" -o "${object}")
run("${OBJCOPY}" --strip-debug --remove-section=.llvmbc --remove-section=.llvmcmd ${globals} "${object}")
file(REMOVE "${OUTPUT}")
run("${AR}" rcsD "${OUTPUT}" "${object}")
file(REMOVE "${object}")
