#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/utf8.h"
#include "scenario/cluster_fields.h"
#include "scenario/scenario.h"

namespace mrlab {
namespace {

constexpr std::int64_t most_inline_bytes = 64 << 10;

// Plain double-quoted strings keep every byte; the multi-line kinds would change line ends.
std::string toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(replace_invalid_utf8(text)),
                              toml::format_flags::allow_unicode_strings);
  return out.str();
}

// Leaves out what equals the bundled base cluster's, unless `spell_out`.
std::string describe(const Scenario& scenario, bool spell_out) {
  const std::string base_name = scenario.cluster.scheduler == Scheduler::yarn ? "hadoop3" : "hadoop1";
  const ClusterSpec base = spell_out ? ClusterSpec() : parse_scenario("", "", base_name).cluster;
  std::string text = fmt::format("title = {}\n", toml_string(scenario.title));
  const auto add = [&text](std::string_view key, const auto& value) {
    text += fmt::format("{} = {}\n", key, value);
  };
  if (!scenario.description.empty()) add("description", toml_string(scenario.description));
  add("seed", scenario.seed);
  std::vector<std::string> followed = scenario.followed_keys;
  std::ranges::transform(followed, followed.begin(), toml_string);
  if (!followed.empty()) add("follow", fmt::format("[{}]", fmt::join(followed, ", ")));

  text += "\n[cluster]\n";
  add("base", toml_string(base_name));
  if (scenario.cluster.name != base_name) add("name", toml_string(scenario.cluster.name));
  const auto add_fields = [&](const auto& fields) {
    for (const auto& field : fields) {
      const auto value = scenario.cluster.*field.member;
      if (spell_out || value != base.*field.member) add(field.key, value);
    }
  };
  add_fields(cluster_counts);
  add_fields(cluster_measures);

  text += "\n[job]\n";
  add("name", toml_string(scenario.job));
  add("api", toml_string(std::string(name_of(scenario.api))));
  add("combiner", scenario.use_combiner);

  text += "\n[settings]\n";
  for (const auto& [key, value] : scenario.configuration.values()) add(toml_string(key), toml_string(value));
  return text;
}

}  // namespace

std::string recipe_of(const Scenario& scenario) { return describe(scenario, true); }

void save_scenario(const Scenario& scenario, const Path& file) {
  std::string text = describe(scenario, false);
  const Path folder = unused_path(file.parent_path() / (file.stem().string() + "-input"));
  std::int64_t inline_bytes = 0;
  for (std::size_t index = 0; const Input& input : scenario.inputs) {
    ++index;
    text += fmt::format("\n[[input]]\nname = {}\n", toml_string(input.name));
    if (inline_bytes + input.content->size() <= most_inline_bytes) {
      if (const std::string bytes = input.content->read_all(); is_utf8(bytes)) {
        inline_bytes += input.content->size();
        text += fmt::format("text = {}\n", toml_string(bytes));
        continue;
      }
    }
    const std::string copy = fmt::format("{}-{}", index, replace_invalid_utf8(base_name(input.name)));
    make_folders(folder);
    input.content->copy_to(File::create(folder / copy));
    text += fmt::format("path = {}\n", toml_string(folder.filename() / copy));
  }
  replace_file(file, text);
}

}  // namespace mrlab
