mrlab_library(java PUBLIC mrlab_filesystem mrlab_process absl::flat_hash_map absl::strings PRIVATE PkgConfig::re2 PkgConfig::xxhash)
target_link_libraries(mrlab_simulation PUBLIC mrlab_java)

# The bridge is built where a JDK and the jars of bridge/pom.xml are at hand. Without it, only Java jobs cannot run.
set(bridge_folder ${PROJECT_BINARY_DIR}/share/mrlab/java)
file(GLOB bridge_libraries ${bridge_folder}/lib/*.jar)
find_package(Java 17 QUIET COMPONENTS Development)
if(NOT Java_FOUND OR Java_VERSION_MAJOR GREATER 22 OR NOT bridge_libraries)
  if(MRLAB_TESTS)
    message(FATAL_ERROR "The tests need the Java bridge, and so a JDK from 17 to 22 and Hadoop's jars; `./run test` gets them")
  endif()
  message(WARNING "Building without the Java bridge, which needs a JDK from 17 to 22 and the jars that `./run build` fetches")
  add_custom_target(bridge)
  return()
endif()

set(bridge ${CMAKE_CURRENT_LIST_DIR}/bridge)
set(bridge_classes ${CMAKE_CURRENT_BINARY_DIR}/bridge-classes)
file(GLOB_RECURSE bridge_sources CONFIGURE_DEPENDS ${bridge}/src/*.java)
file(GLOB_RECURSE bridge_resources CONFIGURE_DEPENDS ${bridge}/resources/*)
list(JOIN bridge_libraries ":" bridge_class_path)
# The jars' own manifests and annotations name classes that are not there. Inline concatenation starts faster.
set(javac ${Java_JAVAC_EXECUTABLE} --release 17 -encoding UTF-8 -Xlint:all,-path,-classfile -XDstringConcat=inline
  $<$<BOOL:${MRLAB_WARNINGS_AS_ERRORS}>:-Werror> -cp ${bridge_class_path})
add_custom_command(OUTPUT ${bridge_folder}/mrlab-bridge.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${bridge_classes}
  COMMAND ${javac} -d ${bridge_classes} ${bridge_sources}
  COMMAND ${Java_JAVA_EXECUTABLE} -cp ${bridge_class_path} ${bridge}/tools/Prepare.java ${bridge_classes}
  COMMAND ${Java_JAR_EXECUTABLE} --create --no-compress --file ${bridge_folder}/mrlab-bridge.jar -C ${bridge_classes} . -C ${bridge}/resources .
  DEPENDS ${bridge_sources} ${bridge_resources} ${bridge_libraries} ${bridge}/tools/Prepare.java
  COMMENT "Building the Java bridge" COMMAND_EXPAND_LISTS VERBATIM)
add_custom_command(OUTPUT ${bridge_folder}/classes.jsa
  COMMAND ${bridge}/tools/make-archive ${PROJECT_BINARY_DIR} ${Java_JAVA_EXECUTABLE}
  DEPENDS ${bridge_folder}/mrlab-bridge.jar ${bridge}/tools/make-archive
  COMMENT "Archiving the classes that Java jobs load" VERBATIM)

# The client for real clusters has a jar of its own, since the bridge's hides Hadoop's HDFS client.
set(client ${CMAKE_CURRENT_LIST_DIR}/client)
set(client_classes ${CMAKE_CURRENT_BINARY_DIR}/client-classes)
file(GLOB_RECURSE client_sources CONFIGURE_DEPENDS ${client}/src/*.java)
file(GLOB_RECURSE client_resources CONFIGURE_DEPENDS ${client}/resources/*)
list(APPEND client_sources ${bridge}/src/mrlab/bridge/MainClass.java)
add_custom_command(OUTPUT ${bridge_folder}/mrlab-client.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${client_classes}
  COMMAND ${javac} -d ${client_classes} ${client_sources}
  COMMAND ${Java_JAR_EXECUTABLE} --create --file ${bridge_folder}/mrlab-client.jar -C ${client_classes} . -C ${client}/resources .
  DEPENDS ${client_sources} ${client_resources} ${bridge_libraries}
  COMMENT "Building the client for real clusters" COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(bridge ALL DEPENDS ${bridge_folder}/classes.jsa ${bridge_folder}/mrlab-client.jar)
add_dependencies(bridge mrlab)

install(DIRECTORY ${bridge_folder} DESTINATION share/mrlab FILES_MATCHING PATTERN *.jar)
install(PROGRAMS ${bridge}/tools/make-archive DESTINATION share/mrlab/java/tools)
install(FILES ${bridge}/tools/Training.java DESTINATION share/mrlab/java/tools)
# An archive holds only for the place where it was made, so a package makes its own once it is there.
install(CODE "if(\"\$ENV{DESTDIR}\" STREQUAL \"\")
  execute_process(COMMAND \"${bridge}/tools/make-archive\" \"\${CMAKE_INSTALL_PREFIX}\" \"${Java_JAVA_EXECUTABLE}\" COMMAND_ERROR_IS_FATAL ANY)
endif()")
