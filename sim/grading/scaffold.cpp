#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/wording.h"
#include "base/installed.h"
#include "base/text.h"
#include "grading/authoring.h"
#include "lesson/exercises.h"

namespace mrlab {
namespace {

constexpr std::size_t lines_in_example = 5;

Files read_any(const Path& path) {
  return std::filesystem::is_directory(path) ? read_folder(path) : Files{{path.filename(), read_file(path)}};
}

// Returns the languages.
std::vector<std::string> add_solution(const Files& given, const Files& templates, Lesson model,
                                      Files& files) {
  std::vector<std::string> languages;
  for (const Language language : {Language::python, Language::java, Language::cpp}) {
    model.write->languages = {language};
    const Submission found = Submission::of(model, given, "");
    if (found.code.empty()) continue;
    if (!found.code_problem.empty()) fail("the solution cannot run. {}", found.code_problem);
    const std::string name(name_of(language));
    add_within(files, "solution/" + name, found.code);
    add_within(files, "starter/" + name, within(templates, "starter/" + name));
    languages.push_back('"' + name + '"');
  }
  if (languages.empty())
    fail("the solution must be mapper.py and reducer.py, or .java files, or a .cpp file");
  return languages;
}

// Returns the lines of lesson.toml that name the hidden input and the example's.
std::pair<std::string, std::string> add_input(const LessonParts& parts, const Lesson& model, Files& files) {
  if (parts.data && parts.generator) fail("give either data or a generator");
  if (!parts.data) {
    const std::string name =
        "hidden/generate" + (parts.generator ? parts.generator->extension().string() : ".py");
    files[name] = parts.generator ? read_file(*parts.generator) : model.file(name);
    return {fmt::format("generate = \"{}\"\ninputs = 2", name), fmt::format("generate = \"{}\"", name)};
  }
  const Files data = read_any(*parts.data);
  if (data.empty()) fail("{} holds no file", parts.data->string());
  for (const auto& [name, bytes] : data) {
    files["hidden/data/" + name] = bytes;
    const std::vector<std::string_view> lines = last_lines(bytes);
    // The example must not be all of it.
    for (const std::string_view line : std::span(lines).first(std::min(lines.size() / 2, lines_in_example)))
      files["public/example/" + name].append(line) += '\n';
  }
  if (within(files, "public/example").empty())
    fail("{} is too short to hide any of it", parts.data->string());
  return {"input = \"hidden/data\"", "input = \"public/example\""};
}

std::string question_text(const std::string& question, const Files& templates) {
  const std::string kind = question.substr(0, question.find('='));
  if (std::ranges::count(question_kinds, kind) == 0)
    fail("there is no kind of question {}; there are {}", in_quotes(kind), fmt::join(question_kinds, ", "));
  double points = 1;
  if (kind != question &&
      !(absl::SimpleAtod(question.substr(kind.size() + 1), &points) && points >= 0 && points <= 1e6))
    fail("a question is written KIND=POINTS, not {}", in_quotes(question));
  return "\n" + absl::StrReplaceAll(templates.at("questions/" + kind + ".toml"),
                                    {{"points = 1", "points = " + points_text(points)}});
}

}  // namespace

Files scaffold(const LessonParts& parts) {
  if (parts.solution.empty() != (!parts.data && !parts.generator))
    fail("give both a solution and its data or generator, or neither");
  const Path share = installed_share();
  const Files templates = read_folder(share / "assets/lesson-template");
  const Lesson model = Lesson::load(share / "lessons/write-wordcount");
  Files files;
  Files solution = parts.solution.empty() ? within(model.files, "solution/python") : Files();
  for (const Path& path : parts.solution) add_within(solution, "", read_any(path));
  const std::vector<std::string> languages = add_solution(solution, templates, model, files);
  const auto [hidden_input, public_input] = add_input(parts, model, files);

  std::string checks;
  std::string predictions;
  for (const std::string& question : parts.questions.empty()
                                         ? std::vector<std::string>{"example=1", "code=6", "variations=3"}
                                         : parts.questions) {
    const std::string text = question_text(question, templates);
    (text.find("[[predict]]") != std::string::npos ? predictions : checks) += text;
  }
  for (const std::string name : {"words.toml", "large.toml"}) {
    if (predictions.find(name) != std::string::npos) files["hidden/" + name] = templates.at(name);
  }
  const std::string title = absl::StrReplaceAll(parts.title, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", " "}});
  std::string text = absl::StrReplaceAll(templates.at("lesson.toml"), {{"TITLE", title}});
  if (!predictions.empty()) text += "\n" + templates.at("values.toml") + predictions;
  if (!checks.empty())
    text += "\n" + absl::StrReplaceAll(templates.at("write.toml") + checks,
                                       {{"\"LANGUAGES\"", fmt::format("{}", fmt::join(languages, ", "))},
                                        {"input = \"HIDDEN\"", hidden_input},
                                        {"input = \"PUBLIC\"", public_input}});
  files["lesson.toml"] = text;
  files["lesson.md"] = absl::StrReplaceAll(templates.at("lesson.md"), {{"TITLE", parts.title}});
  return files;
}

}  // namespace mrlab
