# With clang's sanitizers this is a libFuzzer, and otherwise it only replays the inputs that are kept.
set(folder ${PROJECT_BINARY_DIR}/fuzz)
add_executable(fuzzer fuzz/entry.cpp fuzz/parsers.cpp fuzz/recording.cpp)
target_link_libraries(fuzzer PRIVATE test_support mrlab_viz SQLiteCpp absl::strings)
if(MRLAB_SANITIZERS MATCHES fuzzer)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  set(replay_only -runs=0)
else()
  target_sources(fuzzer PRIVATE fuzz/replay.cpp)
endif()
set_target_properties(fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder}/bin)
file(COPY fuzz/mrlab-worker DESTINATION ${folder}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/share ${folder}/share SYMBOLIC)

foreach(target shell key-fields worker history recording typed)
  add_test(NAME FuzzedInputs.${target} COMMAND ${CMAKE_CURRENT_LIST_DIR}/confined ${PROJECT_BINARY_DIR} ${target} ${replay_only}
    ${CMAKE_CURRENT_LIST_DIR}/inputs/${target})
  set_tests_properties(FuzzedInputs.${target} PROPERTIES TIMEOUT 300)
endforeach()
