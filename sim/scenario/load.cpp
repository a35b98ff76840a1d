#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "base/environment.h"
#include "base/error.h"
#include "base/installed.h"
#include "base/text.h"
#include "examples/catalog.h"
#include "scenario/cluster_fields.h"
#include "scenario/faults.h"
#include "scenario/scenario.h"
#include "scenario/site_files.h"
#include "scenario/toml_table.h"

namespace mrlab {
namespace {

constexpr int deepest_cluster_base = 8;
constexpr std::string_view default_cluster = "hadoop3";

Path bundled_folder() { return installed_share() / "scenarios"; }

std::vector<std::string> toml_names_in(const Path& folder) {
  std::error_code error;
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  if (names.empty()) fail("mrlab is not fully installed: {} has no scenario files", folder.string());
  std::ranges::sort(names);
  return names;
}

// A bare word names a bundled file; anything else is a path from `start`.
Path locate(std::string_view what, std::string_view name, const Path& bundled, const Path& start) {
  if (name.find_first_of("./") != std::string_view::npos) return start / name;
  const std::vector<std::string> names = toml_names_in(bundled);
  if (std::ranges::find(names, name) != names.end()) return bundled / (std::string(name) + ".toml");
  if (std::filesystem::is_regular_file(start / name)) return start / name;
  fail("there is no {} {}; the nearest is {} (bundled: {})", what, in_quotes(name),
       nearest_name(name, std::vector<std::string_view>(names.begin(), names.end())), fmt::join(names, ", "));
}

std::string read_toml_text(const Path& file) {
  if (File::open(file).version().size > limits::scenario_bytes) {
    fail("{} is over {}, too large for a scenario; name large input with path or --input", file.string(),
         byte_size(limits::scenario_bytes));
  }
  return read_file(file);
}

// Unquoted dotted keys arrive as nested tables.
void read_settings(const toml::table& table, const std::string& prefix, Configuration& configuration) {
  for (const auto& [key, node] : table) {
    const std::string name = prefix + std::string(key.str());
    if (const toml::table* nested = node.as_table()) {
      read_settings(*nested, name + ".", configuration);
      continue;
    }
    TomlTable::blame(node, [&, &value = node] {
      value.visit([&]<class Node>(const Node& typed) {
        if constexpr (toml::is_string<Node> || toml::is_number<Node> || toml::is_boolean<Node>) {
          configuration.set(name, fmt::format("{}", typed.get()));
        } else {
          fail("{} must be one number, text or flag", name);
        }
      });
    });
  }
}

Path locate_cluster(std::string_view name, const Path& start) {
  const bool is_bundled =
      std::filesystem::exists(bundled_folder() / "clusters" / (std::string(name) + ".toml"));
  if (!is_bundled && !name.empty() && std::filesystem::is_directory(start / name)) return start / name;
  return locate("cluster", name, bundled_folder() / "clusters", start);
}

// Reads the [cluster] and [settings] of a scenario or a cluster file, on top of those of its base.
void read_cluster(const TomlTable& root, const Path& file, std::optional<Path> base, int depth,
                  Scenario& scenario) {
  std::vector<std::string_view> keys = {"base", "name", "scheduler"};
  for (const auto& field : cluster_counts) keys.push_back(field.key);
  for (const auto& field : cluster_measures) keys.push_back(field.key);
  const toml::table no_table;
  const TomlTable table(root.table("cluster") != nullptr ? *root.table("cluster") : no_table, keys);

  if (const std::optional<std::string> named = table.text("base"); named && !base) {
    TomlTable::blame(*table.find("base"), [&] {
      if (depth == deepest_cluster_base) fail("the clusters build on each other in a circle");
      base = locate_cluster(*named, file.parent_path());
      File::open(*base);
    });
  }
  if (const Path fallback = locate_cluster(default_cluster, {}); !base && file != fallback) base = fallback;
  if (base && (std::filesystem::is_directory(*base) || base->extension() == ".xml")) {
    File::open(*base);
    const Path folder = std::filesystem::canonical(
        std::filesystem::is_directory(*base) ? *base : std::filesystem::absolute(*base).parent_path());
    read_site_files(folder, scenario);
    scenario.cluster.name = folder.filename();
  } else if (base) {
    const toml::table document = TomlTable::parse(read_toml_text(*base), *base);
    read_cluster(TomlTable(document, {"cluster", "settings"}), *base, std::nullopt, depth + 1, scenario);
    scenario.cluster.name = base->stem();
  }

  ClusterSpec& cluster = scenario.cluster;
  cluster.name = table.text("name").value_or(cluster.name);
  cluster.scheduler = table.choice<Scheduler>("scheduler").value_or(cluster.scheduler);
  for (const auto& [key, member, lowest, highest] : cluster_counts) {
    cluster.*member = static_cast<int>(table.whole(key, lowest, highest).value_or(cluster.*member));
  }
  for (const auto& [key, member, lowest, highest] : cluster_measures) {
    cluster.*member = table.number(key, lowest, highest).value_or(cluster.*member);
  }
  if (const toml::table* settings = root.table("settings"))
    read_settings(*settings, "", scenario.configuration);
}

void read_streaming(const toml::table& source, Scenario& scenario) {
  const TomlTable table(source, {"mapper", "combiner", "reducer", "partitioner", "environment"});
  const StreamingSpec spec{table.text("mapper").value_or(""), table.text("combiner").value_or(""),
                           table.text("reducer").value_or(""), table.text("partitioner").value_or(""),
                           table.texts("environment")};
  TomlTable::blame(source, [&] { spec.check(); });
  scenario.use_streaming(spec);
}

void read_java(const toml::table& source, const Path& file, Scenario& scenario) {
  const TomlTable table(source, {"program", "file", "main", "arguments", "user"});
  const std::optional<std::string> program = table.text("program");
  if (scenario.streaming) fail("{}a job is either [streaming] or [java]", TomlTable::where(source));
  if (program.has_value() == table.text("file").has_value())
    fail("{}[java] needs either program, a path, or file, the name of a [[file]]", TomlTable::where(source));
  JavaSpec spec{table.text("file").value_or(""), table.text("main").value_or("")};
  if (program) {
    TomlTable::blame(*table.find("program"),
                     [&] { spec.file = scenario.add_java_program(file.parent_path() / *program); });
  }
  if (table.find("arguments") != nullptr) spec.arguments = table.texts("arguments");
  spec.user = table.text("user").value_or(spec.user);
  scenario.use_java(std::move(spec));
}

void read_job(const toml::table& source, const Path& file, Scenario& scenario) {
  const TomlTable table(source, {"name", "source", "code", "api", "combiner"});
  const std::optional<std::string> name = table.text("name");
  const std::optional<std::string> path = table.text("source");
  const std::optional<std::string> code = table.text("code");
  if ((path && (name || code)) || (scenario.runs_own_code() && (name || path || code))) {
    fail(
        "{}a job is built in (name), or C++ (source or code), or [streaming], or [java], but only one of "
        "these",
        TomlTable::where(source));
  }
  if (path) {
    TomlTable::blame(*table.find("source"), [&] {
      const Path whole = file.parent_path() / *path;
      const bool is_compiled = whole.extension() == ".so";
      if (is_compiled) scenario.side_files.push_back({whole.filename(), content_of_file(whole)});
      scenario.use_source(whole.filename(), is_compiled ? "// This job came compiled, without its source.\n"
                                                        : read_toml_text(whole));
    });
  } else if (code) {
    scenario.use_source(name.value_or("job.cpp"), *code);
  } else if (name) {
    TomlTable::blame(*table.find("name"), [&] { scenario.use_built_in(*name); });
  }
  scenario.api = table.choice<Api>("api").value_or(scenario.api);
  scenario.use_combiner = table.flag("combiner").value_or(scenario.use_combiner);
}

Input read_input(const toml::table& source, const Path& file, std::size_t index) {
  const TomlTable table(source, {"name", "text", "path"});
  const std::optional<std::string> text = table.text("text");
  const std::optional<std::string> path = table.text("path");
  if (text.has_value() == path.has_value())
    fail("{}an input needs either text or path", TomlTable::where(source));
  Input input = text ? Input::text(fmt::format("file{:02}.txt", index + 1), *text)
                     : Input::local(file.parent_path() / *path);
  input.name = table.text("name").value_or(input.name);
  input.origin = TomlTable::where(path ? *table.find("path") : source);
  return input;
}

}  // namespace

void Scenario::use_local_inputs(const std::vector<Path>& paths, bool keep_own) {
  if (!keep_own) {
    inputs.clear();
    // Its own words are about its own input.
    title = fmt::format("{} on {}{}", job, (paths.front() / "").parent_path().filename().string(),
                        paths.size() > 1 ? " and more" : "");
    description.clear();
  }
  for (const Path& path : paths) inputs.push_back(Input::local(path));
}

void Scenario::use_built_in(const std::string& job_name) {
  configuration.allow(built_in(job_name).own_keys);
  job = job_name;
}

void Scenario::use_streaming(StreamingSpec spec) {
  configuration.allow_any_own_key();
  job = "streaming";
  streaming = std::move(spec);
  api = Api::mapred;
}

void Scenario::use_source(std::string file_name, std::string text) {
  configuration.allow_any_own_key();
  job = std::move(file_name);
  source = std::move(text);
}

void Scenario::use_java(JavaSpec spec) {
  configuration.allow_any_key();
  job = spec.main_class.empty() ? spec.file : spec.main_class;
  output_path = fmt::format("/user/{}/output", spec.user);
  java = std::move(spec);
}

std::string Scenario::add_java_program(const Path& path) {
  namespace fs = std::filesystem;
  const std::string name = (fs::absolute(path) / "").lexically_normal().parent_path().filename();
  if (!fs::is_directory(path)) {
    side_files.push_back({name, content_of_file(path)});
    return name;
  }
  std::vector<Path> sources;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    // An archive made on a Mac has a hidden twin of each file.
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (entry.path().extension() == ".java" && !is_hidden && entry.is_regular_file())
      sources.push_back(entry.path());
    if (sources.size() > limits::java_sources)
      fail("{} holds over {} .java files, which is the limit", path.string(),
           with_commas(limits::java_sources));
  }
  if (sources.empty()) fail("{} holds no .java file", path.string());
  std::ranges::sort(sources);
  for (const Path& file : sources)
    side_files.push_back({name / file.lexically_relative(path), content_of_file(file)});
  return name;
}

Scenario parse_recipe(std::string_view toml) {
  const Path name = "the run's recipe";
  const toml::table document = TomlTable::parse(toml, name);
  const std::string base = document["cluster"]["base"].value_or("");
  if (document["job"]["source"] || document["java"]["program"] || document.contains("input") ||
      document.contains("file") || (base != "hadoop1" && base != "hadoop3")) {
    fail("{} names files on this machine, which no recipe that mrlab wrote does", name.string());
  }
  return parse_scenario(toml, name);
}

Scenario load_scenario(std::string_view name_or_path, std::optional<std::string> base_cluster) {
  const Path file = locate("scenario", name_or_path, bundled_folder(), {});
  return parse_scenario(read_toml_text(file), file, std::move(base_cluster));
}

Scenario parse_scenario(std::string_view toml, const Path& file, std::optional<std::string> base_cluster) {
  const toml::table document = TomlTable::parse(toml, file);
  const TomlTable root(document, {"title", "description", "seed", "follow", "cluster", "job", "streaming",
                                  "java", "input", "file", "settings", "fault", "stands_for"});
  Scenario scenario;
  scenario.name = file.stem();
  scenario.title = root.text("title").value_or(scenario.name);
  scenario.description = root.text("description").value_or("");
  scenario.seed = root.whole("seed", 0, std::numeric_limits<std::int64_t>::max()).value_or(scenario.seed);
  scenario.followed_keys = root.texts("follow");
  if (const toml::table* streaming = root.table("streaming")) read_streaming(*streaming, scenario);
  if (const toml::table* java = root.table("java")) read_java(*java, file, scenario);
  if (const toml::table* job = root.table("job")) read_job(*job, file, scenario);
  read_cluster(root, file, base_cluster ? std::optional(locate_cluster(*base_cluster, {})) : std::nullopt, 0,
               scenario);
  if (const toml::node* size = root.find("stands_for")) {
    const std::string text =
        size->is_integer() ? std::to_string(*size->value<std::int64_t>()) : *root.text("stands_for");
    TomlTable::blame(*size, [&] { scenario.stands_for = parse_full_size(text); });
  }
  for (const toml::table* fault : root.tables("fault")) scenario.faults.push_back(read_fault(*fault));
  for (const toml::table* side_file : root.tables("file"))
    scenario.side_files.push_back(read_input(*side_file, file, scenario.side_files.size()));
  for (const toml::table* input : root.tables("input")) {
    scenario.inputs.push_back(read_input(*input, file, scenario.inputs.size()));
  }
  return scenario;
}

std::int64_t parse_full_size(std::string_view text) {
  if (text == "none") return 0;
  const std::optional<std::int64_t> bytes = parse_byte_size(text);
  if (!bytes || *bytes < 1 || *bytes > limits::full_bytes) {
    fail(R"(the size that the input stands for must be like "1 TB", at most {}, or "none"; not {})",
         byte_size(limits::full_bytes), in_quotes(text));
  }
  return *bytes;
}

std::string current_cluster() { return variable_or("MRLAB_CLUSTER", std::string(default_cluster)); }

std::vector<std::string> bundled_scenarios() {
  std::vector<std::string> names = toml_names_in(bundled_folder());
  // How any job runs comes before particular jobs.
  static constexpr auto first = name_list("wordcount", "block-boundary", "spills", "combiner-effect",
                                          "locality", "three-maps", "streaming", "skew", "small-files",
                                          "node-failure", "straggler", "rack-loss", "wordcount-1tb");
  std::ranges::stable_sort(names, {}, [](const std::string& name) { return std::ranges::find(first, name); });
  return names;
}

}  // namespace mrlab
