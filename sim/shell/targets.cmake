mrlab_library(filesystem PUBLIC mrlab_scenario mrlab_recording PRIVATE absl::strings SQLiteCpp PkgConfig::sqlite)
mrlab_library(shell PUBLIC mrlab_filesystem PRIVATE absl::strings)
target_link_libraries(mrlab PRIVATE mrlab_shell)
