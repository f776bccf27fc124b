# What is installed beside the libraries: the manual, the licences, the Python package and the modulefile.

set(GPUMEM_LICENSES_DIR "" CACHE PATH "The licences of the code that is linked in, to install too")

set(doc_dir "${CMAKE_INSTALL_DATAROOTDIR}/doc/gpumem")
install(FILES CONTRIBUTING.md LICENSE README.md DESTINATION "${doc_dir}")
install(DIRECTORY docs examples DESTINATION "${doc_dir}")
# The manual's links lead here.
install(FILES include/gpumem.h DESTINATION "${doc_dir}/include")
if(GPUMEM_LICENSES_DIR)
  install(DIRECTORY "${GPUMEM_LICENSES_DIR}/" DESTINATION "${doc_dir}/licenses")
endif()

# A wheel has the Python package in site-packages, and its environment is activated, not loaded.
if(NOT GPUMEM_IN_WHEEL)
  install(DIRECTORY python DESTINATION "${CMAKE_INSTALL_LIBDIR}" PATTERN __pycache__ EXCLUDE)

  set(module_dir "${CMAKE_INSTALL_DATAROOTDIR}/modulefiles/gpumem")
  file(RELATIVE_PATH modulefile_to_prefix "${CMAKE_INSTALL_FULL_DATAROOTDIR}/modulefiles/gpumem"
    "${CMAKE_INSTALL_PREFIX}")
  configure_file(cmake/modulefile.in package/modulefile @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/modulefile" DESTINATION "${module_dir}" RENAME ${PROJECT_VERSION})
endif()
