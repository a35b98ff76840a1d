#include "java/compile.h"

#include <fmt/ranges.h>
#include <re2/re2.h>
#include <xxhash.h>

#include <algorithm>

#include "base/finding.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "filesystem/paths.h"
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
  throw ErrorWithDetail(
      "the program does not compile", "",
      {{"gbk-source", Severity::error,
        "The source is not UTF-8. Editors on a Chinese or Korean Windows save GBK or EUC-KR.",
        fmt::format("In {}, line {} is not UTF-8.", name, line),
        "Save the file as UTF-8, or convert it: iconv -f GBK -t UTF-8"}});
}

// `text` is all the sources.
std::vector<Finding> findings_in(const std::string& output, const std::string& text) {
  if (RE2::PartialMatch(output, R"(illegal character: '\\u(00a0|3000|200b)')")) {
    return {{"no-break-space", Severity::error,
             "The source has characters that only look like spaces. Code that is copied from a web page "
             "often has.",
             output.substr(0, output.find('\n')),
             R"(Replace them all: sed -i 's/\xc2\xa0/ /g; s/\xe3\x80\x80/ /g; s/\xe2\x80\x8b//g' FILE)"}};
  }
  std::string old_import;
  std::string new_import;
  const bool imports_both =
      RE2::PartialMatch(text, R"(import\s+(org\.apache\.hadoop\.mapred\.[\w.*]+))", &old_import) &&
      RE2::PartialMatch(text, R"(import\s+(org\.apache\.hadoop\.mapreduce\.[\w.*]+))", &new_import);
  if (imports_both && RE2::PartialMatch(output,
                                        "ambiguous|incompatible types|interface expected|no suitable "
                                        "method|cannot be applied|already defined|class Context")) {
    return {
        {"mixed-api-imports", Severity::error,
         "Hadoop has an old API and a new one, with classes of the same names, and this program mixes them.",
         fmt::format("It imports both {} and {}.", old_import, new_import),
         "Import from org.apache.hadoop.mapreduce only. Its formats are in mapreduce.lib.input and "
         "mapreduce.lib.output."}};
  }
  return {};
}

}  // namespace

std::map<std::string, ContentPtr> sources_of(const std::string& program,
                                             const std::map<std::string, ContentPtr>& files) {
  std::map<std::string, ContentPtr> sources;
  for (const auto& [name, content] : files) {
    if (name.ends_with(".java") && is_within("/" + name, "/" + program)) sources.emplace(name, content);
  }
  if (sources.empty() && !program.empty() && !files.contains(program))
    fail("the Java program {} is not among the scenario's files", in_quotes(program));
  return sources;
}

Path compile(const Installation& java, const std::map<std::string, ContentPtr>& sources,
             const std::vector<std::string>& libraries, const Path& cache_folder, const Monitor& monitor,
             Target target) {
  const std::string target_option =
      fmt::format("-Dmrlab.prefers.java8={}", target == Target::oldest_possible);
  std::string identity = java.identity() + target_option;
  for (const auto& [name, content] : sources) {
    if (content->size() > limits::scenario_bytes)
      fail("{} is over {}, too large for a source file", name, byte_size(limits::scenario_bytes));
    const std::string text = content->read_all();
    check_encoding(name, text);
    identity += fmt::format("\n{} {}\n{}", name, text.size(), text);
  }
  const std::string texts = identity;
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
  std::vector<std::string> command = java.command({"-XX:TieredStopAtLevel=1", target_option}, "Compiler");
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
    throw ErrorWithDetail("the program does not compile", output, findings_in(output, texts));
  File::open(folder.path() / "program.jar").sync();
  move_file(folder.path() / "program.jar", jar);
  return jar;
}

}  // namespace mrlab::java
