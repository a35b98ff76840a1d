#include "java/installation.h"

#include <absl/strings/str_split.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "base/environment.h"
#include "base/error.h"
#include "base/installed.h"

namespace mrlab::java {
namespace {

namespace fs = std::filesystem;

// From 23 on, Hadoop 3.4.2 cannot find out who its user is.
constexpr int oldest_jdk = 17;
constexpr int newest_jdk = 22;
constexpr std::string_view install_advice = "install a JDK from 17 to 22 (on Debian, default-jdk-headless)";

Path bridge_folder() { return installed_share() / "java"; }
Path bridge_jar() { return bridge_folder() / "mrlab-bridge.jar"; }

std::vector<Path> jars_in(const Path& folder) {
  std::vector<Path> jars;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() == ".jar") jars.push_back(entry.path());
  }
  std::ranges::sort(jars);
  return jars;
}

bool is_examples(const Path& jar) { return jar.filename().string().starts_with("hadoop-mapreduce-examples"); }

bool is_streaming(const Path& jar) { return jar.filename().string().starts_with("hadoop-streaming"); }

Path find_java() {
  if (const std::string home = variable_or("JAVA_HOME", ""); !home.empty()) {
    Path java = fs::absolute(home) / "bin/java";
    if (::access(java.c_str(), X_OK) != 0)
      fail("JAVA_HOME is {}, which has no bin/java; mend it, or unset it", home);
    return java;
  }
  const std::string path = variable_or("PATH", "");
  for (const auto folder : absl::StrSplit(path, ':', absl::SkipEmpty())) {
    Path java = fs::absolute(std::string(folder)) / "java";
    if (::access(java.c_str(), X_OK) == 0) return java;
  }
  fail("Java jobs need Java, and there is none on the PATH; {}", install_advice);
}

// Empty for a launcher that does not lie in its JDK.
std::string version_of(const Path& java) {
  const Path release = fs::canonical(java).parent_path().parent_path() / "release";
  const std::string text = fs::exists(release) ? read_file(release) : "";
  constexpr std::string_view key = "JAVA_VERSION=\"";
  const std::size_t start = text.find(key);
  if (start == std::string::npos) return "";
  return text.substr(start + key.size(), text.find('"', start + key.size()) - start - key.size());
}

}  // namespace

bool is_bridge_built() { return fs::exists(bridge_jar()); }

std::vector<Path> hadoop_jars() {
  if (!is_bridge_built()) {
    fail(
        "this mrlab was built without its Java bridge; {} and Maven, then run `./run build` with a way to "
        "Maven Central",
        install_advice);
  }
  std::vector<Path> jars = jars_in(bridge_folder() / "lib");
  std::erase_if(jars, is_examples);
  std::erase_if(jars, is_streaming);
  return jars;
}

std::optional<Path> examples_jar() {
  const std::vector<Path> jars = jars_in(bridge_folder() / "lib");
  const auto found = std::ranges::find_if(jars, is_examples);
  return found == jars.end() ? std::nullopt : std::optional(*found);
}

Path streaming_jar() {
  const std::vector<Path> jars = jars_in(bridge_folder() / "lib");
  const auto found = std::ranges::find_if(jars, is_streaming);
  if (found == jars.end()) fail("this mrlab was built without Hadoop's streaming jar; run `./run build`");
  return *found;
}

Installation::Installation() : class_path_(bridge_jar()) {
  for (const Path& jar : hadoop_jars()) class_path_ += ":" + jar.string();
  java_ = find_java();
  const std::string version = version_of(java_);
  int feature = oldest_jdk;
  std::from_chars(version.data(), version.data() + version.size(), feature);
  if (feature < oldest_jdk || feature > newest_jdk) {
    fail("{} is Java {}, on which mrlab's Hadoop does not run; {}, and set JAVA_HOME to it", java_.string(),
         version, install_advice);
  }
  identity_ = fmt::format("{} {}", version, File::open(bridge_jar()).version().modified_ns);
}

std::vector<std::string> Installation::command(std::vector<std::string> options,
                                               const std::string& main_class,
                                               const std::string& class_path) const {
  // The archive holds Hadoop's classes ready parsed. A JVM that it was not made for starts without it.
  options.insert(options.begin(),
                 {java_, "-XX:SharedArchiveFile=" + (bridge_folder() / "classes.jsa").string(),
                  "-Xlog:disable", "-XX:+UseSerialGC", "-XX:-UsePerfData"});
  options.insert(options.end(), {"-cp", class_path.empty() ? class_path_ : class_path_ + ":" + class_path,
                                 "mrlab.bridge." + main_class});
  return options;
}

std::vector<std::string> Installation::client_command(std::vector<std::string> options,
                                                      const std::string& main_class,
                                                      const std::string& class_path) const {
  std::string whole = bridge_folder() / "mrlab-client.jar";
  for (const Path& jar : hadoop_jars()) whole += ":" + jar.string();
  options.insert(options.begin(), {java_, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1"});
  options.insert(options.end(), {"-cp", class_path.empty() ? whole : whole + ":" + class_path,
                                 "mrlab.client." + main_class});
  return options;
}

std::vector<std::string> expand_class_path(std::string_view class_path) {
  std::vector<std::string> entries;
  for (const std::string& text :
       std::vector<std::string>(absl::StrSplit(std::string(class_path), ':', absl::SkipEmpty()))) {
    const Path entry = fs::absolute(text);
    for (const Path& path : entry.filename() == "*" ? jars_in(entry.parent_path()) : std::vector{entry})
      entries.push_back(path);
  }
  return entries;
}

}  // namespace mrlab::java
