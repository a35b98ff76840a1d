#include "viz/model/library.h"

#include <algorithm>
#include <sstream>

namespace mrlab::viz {
namespace {

Path user_scenario_folder(const Workspace& workspace) { return workspace.home() / "scenarios"; }

std::vector<std::string> first_lines_of(const Input& input) {
  std::error_code unreadable;
  Path file = input.local_path;
  if (std::filesystem::is_directory(file, unreadable)) {
    std::vector<Path> files(std::filesystem::directory_iterator(file, unreadable), {});
    if (!files.empty()) file = std::ranges::min(files);
  }
  if (!input.content && !std::filesystem::is_regular_file(file, unreadable)) return {};
  const ContentPtr content = input.content ? input.content : content_of_file(file);
  std::string start(std::min<std::int64_t>(content->size(), 400), '\0');
  content->read_at(0, start);
  std::vector<std::string> lines;
  std::istringstream text(start);
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

Library::Entry scenario_entry(const std::string& reference) {
  try {
    const Scenario scenario = load_scenario(reference);
    return {reference, scenario.title,
            scenario.description.empty() ? Path(reference).filename().string() : scenario.description,
            scenario.inputs.empty() ? std::vector<std::string>() : first_lines_of(scenario.inputs.front())};
  } catch (const Error& error) {
    return {reference, Path(reference).stem(), error.what()};
  }
}

}  // namespace

Library Library::of(const Workspace& workspace) {
  std::vector<std::string> own;
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator(user_scenario_folder(workspace), no_folder)) {
    if (file.path().extension() == ".toml") own.push_back(file.path());
  }
  std::ranges::sort(own);

  Library library;
  for (const std::vector<std::string>& references : {bundled_scenarios(), own}) {
    for (const std::string& reference : references) library.scenarios.push_back(scenario_entry(reference));
  }
  return library;
}

Path save_user_scenario(const Scenario& scenario, const Workspace& workspace) {
  std::string stem;
  for (const char letter : scenario.title.substr(0, 60)) {
    const bool is_plain = std::isalnum(static_cast<unsigned char>(letter)) != 0;
    if (is_plain) stem += static_cast<char>(std::tolower(letter));
    if (!is_plain && !stem.empty() && stem.back() != '-') stem += '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  make_folders(user_scenario_folder(workspace));
  Path file = unused_path(user_scenario_folder(workspace) / (stem.empty() ? "scenario" : stem), ".toml");
  save_scenario(scenario, file);
  return file;
}

}  // namespace mrlab::viz
