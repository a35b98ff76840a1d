set(MRLAB_MINICLUSTER_JARS ${PROJECT_BINARY_DIR}/minicluster CACHE PATH "The folder with MiniDFSCluster's jars")
file(GLOB minicluster_jars ${MRLAB_MINICLUSTER_JARS}/*.jar)
if(NOT minicluster_jars)
  message(FATAL_ERROR "The tests need MiniDFSCluster in ${MRLAB_MINICLUSTER_JARS}; `./run test` fetches it")
endif()
add_jar(shell_oracle SOURCES shell/ShellOracle.java INCLUDE_JARS ${minicluster_jars})
get_target_property(shell_oracle_jar shell_oracle JAR_FILE)

mrlab_tests(shell_tests shell)
target_link_libraries(shell_tests PRIVATE mrlab_shell SQLiteCpp absl::strings)
target_compile_definitions(shell_tests PRIVATE
  MRLAB_MINICLUSTER_CLASSPATH="${shell_oracle_jar}:${MRLAB_MINICLUSTER_JARS}/*")
add_dependencies(shell_tests mrlab shell_oracle)
