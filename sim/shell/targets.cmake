mrlab_library(filesystem PUBLIC mrlab_scenario mrlab_recording PRIVATE absl::strings SQLiteCpp PkgConfig::sqlite)
target_link_libraries(mrlab PRIVATE mrlab_filesystem)
