# find_package(mrlab) gives mrlab::mrlab, the program; mrlab::job, the API's headers; and mrlab_add_job().
include(CMakeFindDependencyMacro)
find_dependency(fmt)

if(NOT TARGET mrlab::job)
  get_filename_component(mrlab_PREFIX ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
  add_executable(mrlab::mrlab IMPORTED)
  set_target_properties(mrlab::mrlab PROPERTIES IMPORTED_LOCATION ${mrlab_PREFIX}/bin/mrlab)
  add_library(mrlab::job INTERFACE IMPORTED)
  target_include_directories(mrlab::job INTERFACE ${mrlab_PREFIX}/include/mrlab)
  target_compile_features(mrlab::job INTERFACE cxx_std_20)
  target_link_libraries(mrlab::job INTERFACE fmt::fmt)
endif()

# Builds NAME.so, which a scenario names as its job's source. One of the sources defines drive().
function(mrlab_add_job name)
  add_library(${name} MODULE ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/job_version.cpp)
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default)
  target_link_libraries(${name} PRIVATE mrlab::job)
endfunction()
