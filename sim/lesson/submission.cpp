#include "lesson/submission.h"

#include <absl/strings/ascii.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "lesson/typed.h"

namespace mrlab {
namespace {

constexpr int deepest_zip = 3;
constexpr std::int64_t most_unpacked = 64 << 20;
constexpr auto sheet_names = name_list(student_file, answers_file, settings_file, commands_file);
constexpr auto script_names = name_list("mapper.py", "reducer.py", "combiner.py");

Files unpacked(const Files& files, int depth, std::int64_t& bytes) {
  Files all;
  for (const auto& [name, content] : files) {
    if (!may_be_work(name)) continue;
    bytes += std::ssize(content);
    if (bytes > most_unpacked) fail("it holds over {}, which is the limit", byte_size(most_unpacked));
    if (!has_ending(name, ".zip")) {
      // Of a file and its numbered copies, the plain one counts.
      const std::string usual = Path(name).replace_filename(usual_name(name));
      if (usual == name || !files.contains(usual)) all[usual] = content;
      continue;
    }
    if (depth == deepest_zip) fail("it has zip files {} deep, which is the limit", deepest_zip);
    try {
      add_within(all, name, unpacked(unzip(content, may_be_work), depth + 1, bytes));
    } catch (const Error& error) {
      fail("{}: {}", in_quotes(Path(name).filename().native(), 60), error.what());
    }
  }
  return all;
}

// Of those with this name, the nearest to the top.
std::optional<Path> find(const Files& files, const std::function<bool(const std::string&)>& has_name) {
  std::optional<Path> best;
  for (const auto& [path, bytes] : files) {
    if (has_name(Path(path).filename()) &&
        (!best || std::ranges::count(path, '/') < std::ranges::count(best->native(), '/')))
      best = path;
  }
  return best;
}

// By their names alone. A zip beside its own unpacked files has each twice.
Files with_ending(const Files& files, const std::vector<std::string_view>& endings) {
  Files found;
  for (const auto& [path, bytes] : files) {
    const std::string name = Path(path).filename();
    if (std::ranges::count(endings, Path(name).extension().native()) > 0 && !found.contains(name))
      found[name] = files.at(*find(files, std::bind_front(std::equal_to(), name)));
  }
  return found;
}

Files code_in(const Files& files, Language language) {
  if (language == Language::cpp) return with_ending(files, {".cpp", ".cc"});
  if (language == Language::java) {
    // Tests need libraries that a job does not.
    Files sources = files;
    std::erase_if(
        sources, [](const auto& file) { return ("/" + file.first).find("/src/test/") != std::string::npos; });
    return with_ending(sources, {".java"}).empty() ? with_ending(files, {".jar"})
                                                   : with_ending(sources, {".java"});
  }
  Files scripts = with_ending(files, {".py"});
  for (const auto& [role, word] :
       {std::pair("mapper.py", "map"), {"reducer.py", "reduc"}, {"combiner.py", "combin"}}) {
    const auto is_like = [part = word](const auto& file) {
      return absl::AsciiStrToLower(file.first).find(part) != std::string::npos;
    };
    if (!scripts.contains(role) && std::ranges::count_if(scripts, is_like) == 1)
      scripts[role] = std::ranges::find_if(scripts, is_like)->second;
  }
  for (auto& [name, bytes] : scripts) bytes = plain_text(bytes);
  return scripts;
}

std::string lack_in(const Files& code, Language language) {
  if (language == Language::python) {
    for (const char* name : {"mapper.py", "reducer.py"}) {
      if (!code.contains(name)) return fmt::format("There is no {}.", name);
    }
  } else if (code.size() > 1 && !code.begin()->first.ends_with(".java")) {
    return fmt::format("Only one file can be the program, and there are {} and {}.",
                       in_quotes(code.begin()->first), in_quotes(code.rbegin()->first));
  }
  return "";
}

void choose_code(const Lesson& lesson, const Files& files, Submission& submission) {
  std::vector<std::pair<Language, Files>> found;
  std::vector<std::string_view> offered;
  for (const Language language : lesson.write->languages) {
    offered.push_back(name_of(language));
    if (Files code = code_in(files, language); !code.empty()) found.emplace_back(language, std::move(code));
  }
  // A stray script or an untouched starter is not what was meant.
  const auto drop = [&](const auto& is_unmeant) {
    if (!std::ranges::all_of(found, is_unmeant)) std::erase_if(found, is_unmeant);
  };
  drop([](const auto& entry) { return !lack_in(entry.second, entry.first).empty(); });
  drop([&](const auto& entry) {
    return entry.second ==
           code_in(within(lesson.files, fmt::format("starter/{}", name_of(entry.first))), entry.first);
  });
  if (found.size() != 1) {
    submission.code_problem = found.empty()
                                  ? fmt::format("There is no code in a language that this lesson takes ({}).",
                                                fmt::join(offered, ", "))
                                  : fmt::format("There is code in both {} and {}. Hand in only one.",
                                                name_of(found[0].first), name_of(found[1].first));
    return;
  }
  submission.language = found[0].first;
  submission.code = std::move(found[0].second);
  submission.code_problem = lack_in(submission.code, *submission.language);
  for (auto& [name, bytes] : submission.code) {
    if (!name.ends_with(".jar")) bytes = plain_text(bytes);
  }
}

}  // namespace

std::string usual_name(const Path& path) {
  std::string name = path.filename();
  static const RE2 added_ending(R"((?i)(\.(py|java|cpp|sh|txt))\.txt$)");
  static const RE2 added_number(R"((-\d+| ?\(\d+\))+(\.\w+)$)");
  RE2::Replace(&name, added_ending, "\\1");
  RE2::Replace(&name, added_number, "\\2");
  std::string lower = absl::AsciiStrToLower(name);
  if (std::ranges::count(sheet_names, lower) + std::ranges::count(script_names, lower) > 0) return lower;
  return Path(name).replace_extension(Path(lower).extension());
}

bool may_be_work(const std::string& path) {
  static constexpr auto endings = name_list(".py", ".java", ".jar", ".cpp", ".cc", ".zip");
  const std::string name = usual_name(path);
  const bool is_handed_out = ("/" + path).find("/public/") != std::string::npos;
  const bool is_built = name.ends_with(".jar") && RE2::PartialMatch(path, "(^|/)(libs?/|hadoop-)");
  return !is_handed_out && !is_built &&
         std::ranges::count(sheet_names, name) +
                 std::ranges::count(endings, Path(name).extension().native()) >
             0;
}

Submission Submission::of(const Lesson& lesson, const Files& files, const std::string& student) {
  std::int64_t bytes = 0;
  const Files all = unpacked(files, 0, bytes);
  Submission submission{student};
  for (const std::string_view name : sheet_names) {
    if (const std::optional<Path> path = find(all, std::bind_front(std::equal_to(), name)))
      submission.sheets[std::string(name)] = plain_text(all.at(*path));
  }
  const Sheet identity = Sheet::parse(submission.text(student_file));
  submission.names_student = !identity.value("student").empty();
  if (submission.names_student) submission.student = identity.value("student");
  if (const std::string made_for = identity.value("lesson"); !made_for.empty() && made_for != lesson.name)
    submission.notes.push_back(fmt::format("This work was started from the lesson {}, and is marked by {}.",
                                           in_quotes(made_for), in_quotes(lesson.name)));
  if (lesson.write) choose_code(lesson, all, submission);
  return submission;
}

}  // namespace mrlab
