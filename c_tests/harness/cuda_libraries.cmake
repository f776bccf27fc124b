# find_cuda_libraries(<result> LIBRARIES <name>... [HEADERS <name without .h>...])
#
# Looks in the toolkit, if the caller has found one, and then in NVIDIA's Python packages. Sets <result>_FOUND
# if nothing is missing, <result>_LIBRARIES to the files, and <result>_FOLDERS to the headers' folders.
function(find_cuda_libraries result)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;HEADERS")
  find_program(PYTHON3 python3)
  execute_process(
    COMMAND "${PYTHON3}" -c
      "import glob, sys; print(*(d for p in sys.path for d in glob.glob(p + '/nvidia/*')), sep=';')"
    OUTPUT_VARIABLE packages OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(roots "${CUDAToolkit_LIBRARY_DIR}/.." ${packages})

  set(libraries "")
  foreach(name IN LISTS arg_LIBRARIES)
    # The packages have only versioned names.
    find_library(${name}_LIBRARY NAMES ${name} lib${name}.so.13 lib${name}.so.12 lib${name}.so.11
      NAMES_PER_DIR HINTS ${roots} PATH_SUFFIXES lib64 lib)
    list(APPEND libraries "${${name}_LIBRARY}")
  endforeach()
  set(folders "")
  foreach(header IN LISTS arg_HEADERS)
    find_path(${header}_FOLDER ${header}.h HINTS ${roots} PATH_SUFFIXES include)
    list(APPEND folders "${${header}_FOLDER}")
  endforeach()

  set(found TRUE)
  if("${libraries};${folders}" MATCHES NOTFOUND)
    set(found FALSE)
  endif()
  set(${result}_FOUND ${found} PARENT_SCOPE)
  set(${result}_LIBRARIES "${libraries}" PARENT_SCOPE)
  set(${result}_FOLDERS "${folders}" PARENT_SCOPE)
endfunction()
