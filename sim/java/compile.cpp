#include "java/compile.h"

#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "process/child_process.h"

namespace mrlab::java {
namespace {

constexpr int longest_compile_seconds = 300;

void check_encoding(const std::string& name, std::string_view text) {
  if (is_utf8(text)) return;
  int line = 1;
  for (Utf8Char next = first_char(text); next.valid; next = first_char(text)) {
    line += static_cast<int>(next.code == '\n');
    text.remove_prefix(next.length);
  }
  fail(
      "cannot compile {0}: line {1} is not UTF-8; save the file as UTF-8, or convert it, say with `iconv -f "
      "GBK -t UTF-8`",
      name, line);
}

// Code that is copied from a web page has these in place of its spaces.
std::string advice_for(std::string_view output) {
  const bool has_odd_space = output.find("'\\u00a0'") != std::string_view::npos ||
                             output.find("'\\u3000'") != std::string_view::npos;
  return has_odd_space ? "That character only looks like a space. Replace them all: sed -i 's/\\xc2\\xa0/ "
                         "/g; s/\\xe3\\x80\\x80/ /g' FILE"
                       : "";
}

}  // namespace

Path compile(const Installation& java, const std::map<std::string, ContentPtr>& sources,
             const std::vector<std::string>& libraries, const Path& cache_folder, const Monitor& monitor) {
  std::string identity = java.identity();
  for (const auto& [name, content] : sources) {
    if (content->size() > limits::scenario_bytes)
      fail("{} is over {}, too large for a source file", name, byte_size(limits::scenario_bytes));
    const std::string text = content->read_all();
    check_encoding(name, text);
    identity += fmt::format("\n{} {}\n{}", name, text.size(), text);
  }
  // A library's constants are compiled in.
  for (const std::string& library : libraries) {
    if (std::filesystem::is_regular_file(library)) identity += read_file(library);
  }
  const XXH128_hash_t hash = XXH3_128bits(identity.data(), identity.size());
  Path jar =
      std::filesystem::absolute(cache_folder) / fmt::format("{:016x}{:016x}.jar", hash.high64, hash.low64);
  if (std::filesystem::exists(jar)) return jar;

  make_folders(cache_folder);
  const TemporaryFolder folder(jar.parent_path(), "compile-");
  std::vector<std::string> class_path = libraries;
  for (const Path& library : hadoop_jars()) class_path.push_back(library);
  std::vector<std::string> command = java.command({"-XX:TieredStopAtLevel=1"}, "Compiler");
  command.insert(command.end(), {"program.jar", fmt::format("{}", fmt::join(class_path, ":"))});
  for (const auto& [name, content] : sources) {
    make_folders((folder.path() / name).parent_path());
    content->copy_to(File::create(folder.path() / name));
    command.push_back(name);
  }
  std::string output;
  const auto collect = [&](std::string_view bytes) { output += bytes; };
  if (ChildProcess({command,
                    folder.path(),
                    {{"LC_ALL", "C.UTF-8"}},
                    longest_compile_seconds,
                    64 << 20,
                    &monitor,
                    collect,
                    collect})
          .finish() != 0)
    throw ErrorWithDetail("the program does not compile", output + advice_for(output));
  File::open(folder.path() / "program.jar").sync();
  move_file(folder.path() / "program.jar", jar);
  return jar;
}

}  // namespace mrlab::java
