mrlab_library(diagnosis PUBLIC mrlab_scenario mrlab_recording PRIVATE absl::strings PkgConfig::re2)
target_link_libraries(mrlab_simulation PUBLIC mrlab_diagnosis)
mrlab_library(study PUBLIC mrlab_simulation mrlab_analysis
  PRIVATE absl::strings nlohmann_json::nlohmann_json PkgConfig::re2 PkgConfig::xxhash SQLiteCpp)
target_link_libraries(mrlab PRIVATE mrlab_study)
