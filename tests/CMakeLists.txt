if(NOT MRLAB_WINDOW)
  message(FATAL_ERROR "The tests need the window")
endif()
find_package(GTest REQUIRED)
find_package(Java 17 REQUIRED COMPONENTS Development)
include(GoogleTest)
include(UseJava)

set(MRLAB_HADOOP_JARS ${PROJECT_BINARY_DIR}/hadoop CACHE PATH "The folder with Hadoop's client jars")
file(GLOB hadoop_jars ${MRLAB_HADOOP_JARS}/*.jar)
if(NOT hadoop_jars)
  message(FATAL_ERROR "The tests need Hadoop's jars in ${MRLAB_HADOOP_JARS}; `./run test` fetches them")
endif()
file(GLOB oracle_sources CONFIGURE_DEPENDS hadoop/*.java)
# The jars' own manifests and annotations name classes that are not there.
set(CMAKE_JAVA_COMPILE_FLAGS -encoding UTF-8 -Xlint:all,-path,-classfile -Werror)
add_jar(oracle SOURCES ${oracle_sources} INCLUDE_JARS ${hadoop_jars})
get_target_property(oracle_jar oracle JAR_FILE)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources} parity/jobs.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC mrlab_simulation mrlab_analysis PRIVATE ZLIB::ZLIB BZip2::BZip2)
target_compile_definitions(test_support PUBLIC
  MRLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  MRLAB_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mrlab"
  MRLAB_JAVA="${Java_JAVA_EXECUTABLE}"
  MRLAB_HADOOP_CLASSPATH="${oracle_jar}:${MRLAB_HADOOP_JARS}/*")

function(mrlab_tests name)
  list(TRANSFORM ARGN APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endfunction()

mrlab_tests(parity_tests parity)
add_dependencies(parity_tests oracle)

mrlab_tests(sim_tests base kernel hdfs mapreduce scheduler scenario recording analysis cli jobs streaming)
target_link_libraries(sim_tests PRIVATE SQLiteCpp absl::strings nlohmann_json::nlohmann_json)
add_dependencies(sim_tests mrlab)

mrlab_tests(study_tests study)
target_link_libraries(study_tests PRIVATE mrlab_study SQLiteCpp absl::strings nlohmann_json::nlohmann_json)
add_dependencies(study_tests mrlab bridge)

mrlab_tests(course_tests course)
target_link_libraries(course_tests PRIVATE mrlab_grading absl::strings nlohmann_json::nlohmann_json)
add_dependencies(course_tests mrlab bridge)

mrlab_tests(viz_tests viz window)
target_link_libraries(viz_tests PRIVATE mrlab_viz_model nlohmann_json::nlohmann_json)
add_dependencies(viz_tests mrlab mrlab-view)

mrlab_tests(user_tests docs hardship)
target_link_libraries(user_tests PRIVATE PkgConfig::re2)
add_dependencies(user_tests mrlab mrlab-view bridge)
if(MRLAB_SANITIZERS)
  target_compile_definitions(user_tests PRIVATE MRLAB_SANITIZED)
  target_sources(mrlab PRIVATE tools/sanitizer_defaults.cpp)
  target_sources(mrlab-worker PRIVATE tools/sanitizer_defaults.cpp)
endif()

add_executable(zipf_text bench/zipf_text.cpp)
target_link_libraries(zipf_text PRIVATE mrlab_kernel)
add_executable(window_bench bench/window_bench.cpp)
target_link_libraries(window_bench PRIVATE mrlab_viz)
add_custom_target(benchmarks DEPENDS mrlab mrlab-view zipf_text window_bench)
include(fuzz/tests.cmake)
include(shell/tests.cmake)
include(java/tests.cmake)
include(history/tests.cmake)
