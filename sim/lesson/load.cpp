#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "analysis/wording.h"
#include "base/installed.h"
#include "base/text.h"
#include "lesson/lesson.h"
#include "scenario/toml_table.h"

namespace mrlab {
namespace {

namespace fs = std::filesystem;
using Keys = std::vector<std::string_view>;

constexpr FileLimits lesson_limits = {256 << 20, 10'000};
constexpr double largest = 1e18;
constexpr std::int64_t largest_whole = std::numeric_limits<std::int64_t>::max() / 4;

Path bundled_folder() { return installed_share() / "lessons"; }

std::vector<std::string> bundled_names() {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(bundled_folder(), absent))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

// One table of lesson.toml.
class Table : public TomlTable {
 public:
  Table(const Lesson& lesson, const toml::table& source, const Keys& keys)
      : TomlTable(source, keys), lesson_(lesson), source_(source) {}

  [[noreturn]] void reject(const std::string& complaint) const { fail("{}{}", where(source_), complaint); }
  std::string needed(std::string_view key) const {
    const std::optional<std::string> value = text(key);
    if (!value) reject(fmt::format("this needs {} = \"…\"", key));
    return *value;
  }
  // Of a file or folder in the lesson. Empty if the key is missing.
  std::string path(std::string_view key) const {
    return find(key) != nullptr ? checked_path(*find(key), *text(key)) : "";
  }
  std::string checked_path(const toml::node& node, const std::string& typed) const {
    std::string normal = (Path(typed) / "").lexically_normal().parent_path();
    if (!lesson_.files.contains(normal) && within(lesson_.files, normal).empty())
      fail("{}the lesson has no {}", where(node), in_quotes(typed));
    return normal;
  }
  std::string scenario() const {
    const std::string name = text("scenario").value_or("");
    return name.find_first_of("./") == std::string::npos ? name : path("scenario");
  }
  CheckHeading heading() const {
    return {needed("name"), number("points", 0, 1e6).value_or(1), text("hint").value_or("")};
  }

 private:
  const Lesson& lesson_;
  const toml::table& source_;
};

std::vector<std::string> choices_in(const toml::node& node) {
  std::vector<std::string> choices;
  if (!node.is_array() || node.as_array()->empty())
    fail("{}this must be a list to choose from", TomlTable::where(node));
  for (const toml::node& choice : *node.as_array()) {
    if (!choice.is_string() && !choice.is_number())
      fail("{}a choice is a text or a number", TomlTable::where(choice));
    if (choice.is_string()) choices.push_back(*choice.value<std::string>());
    if (choice.is_integer()) choices.push_back(std::to_string(*choice.value<std::int64_t>()));
    if (choice.is_floating_point()) choices.push_back(fmt::format("{}", *choice.value<double>()));
  }
  return choices;
}

Value read_value(const Lesson& lesson, const std::string& name, const toml::node& node,
                 const toml::table& all) {
  if (!RE2::FullMatch(name, R"([A-Za-z_]\w*)"))
    fail("{}a value's name has only letters, digits and _", TomlTable::where(node));
  if (!node.is_table()) return {name, choices_in(node)};
  const Table table(lesson, *node.as_table(),
                    {"from", "to", "lines", "words", "of", "word_of", "query", "scenario"});
  if (const std::optional<std::string> query = table.text("query")) {
    table.needed("scenario");
    return {name, {}, 0, 0, 0, 0, "", *query, table.scenario()};
  }
  if (const std::optional<std::string> text = table.text("word_of")) {
    if (!all[*text]["of"]) table.reject("word_of must name a value that is a text of lines and words");
    return {name, {}, 0, 0, 0, 0, *text};
  }
  if (table.find("of") != nullptr)
    return {name,
            choices_in(*table.find("of")),
            0,
            0,
            static_cast<int>(table.whole("lines", 1, 10'000).value_or(1)),
            static_cast<int>(table.whole("words", 1, 1000).value_or(1))};
  const std::optional<std::int64_t> from = table.whole("from", -largest_whole, largest_whole);
  const std::optional<std::int64_t> to = table.whole("to", from.value_or(0), largest_whole);
  if (!from || !to)
    table.reject("a value is a list, or has from and to, or lines, words and of, or word_of, or query");
  return {name, {}, *from, *to};
}

Prediction read_prediction(const Lesson& lesson, const toml::table& source) {
  const Table table(
      lesson, source,
      {"name", "points", "question", "scenario", "answer", "unit", "tolerance", "list", "explain", "wrong"});
  Prediction prediction{table.needed("name"), table.heading().points, table.needed("question"),
                        table.scenario(),
                        lesson.is_student_copy ? table.text("answer").value_or("") : table.needed("answer")};
  if (!RE2::FullMatch(prediction.name, "[a-z][a-z0-9-]*"))
    table.reject("a question's name has only small letters, digits and -, since students type it");
  if (!prediction.answer.empty()) table.needed("scenario");
  if (const std::optional<std::string> unit = table.text("unit")) {
    prediction.unit = *unit == "bytes" ? 1 : parse_byte_size("1" + *unit).value_or(0);
    if (prediction.unit == 0) table.reject("unit must be bytes, KB, MB, GB or TB");
  }
  prediction.tolerance = table.number("tolerance", 0, largest).value_or(0);
  prediction.is_list = table.flag("list").value_or(false);
  prediction.explanation = table.text("explain").value_or("");
  for (const toml::table* wrong : table.tables("wrong")) {
    const Table slip(lesson, *wrong, {"answer", "says", "credit"});
    prediction.slips.push_back(
        {slip.needed("answer"), slip.needed("says"), slip.number("credit", 0, 0.99).value_or(0)});
  }
  return prediction;
}

std::optional<Budget> read_budget(const Lesson& lesson, const Table& table) {
  const std::optional<Measure> measure = table.choice<Measure>("measure");
  const toml::node* limit = table.find("at_most");
  const std::optional<double> factor = table.number("times_reference", 0.001, 1e6);
  if (!measure && limit == nullptr && !factor) return std::nullopt;
  if (!measure || (limit != nullptr) == factor.has_value())
    table.reject("a budget needs measure, and either at_most or times_reference");
  Budget budget{*measure, {}, factor.value_or(0)};
  for (std::size_t index = 0; limit != nullptr && index < budget.at_most.size(); ++index) {
    budget.at_most[index] = limit->is_table() ? Table(lesson, *limit->as_table(),
                                                      {names_of<Language>.begin(), names_of<Language>.end()})
                                                    .number(names_of<Language>[index], 0, largest)
                                                    .value_or(0)
                                              : *table.number("at_most", 0, largest);
  }
  return budget;
}

OperateExercise read_operate(const Lesson& lesson, const toml::table& source) {
  const Table table(lesson, source, {"setup", "check"});
  OperateExercise exercise{table.text("setup").value_or(""), {}};
  for (const toml::table* entry : table.tables("check")) {
    const Table check(
        lesson, *entry,
        {"name", "points", "hint", "path", "is", "replication", "blocks", "permissions", "text", "same_as"});
    exercise.checks.push_back(
        {check.heading(), check.needed("path"),
         check.choice<OperateExercise::Entry>("is").value_or(OperateExercise::Entry::file),
         check.whole("replication", 1, 512), check.whole("blocks", 0, 1'000'000), check.text("permissions"),
         check.find("same_as") != nullptr ? lesson.file(check.path("same_as")) : check.text("text")});
    if (!RE2::FullMatch(check.text("permissions").value_or("644"), "[0-7]{3}"))
      check.reject("permissions must be like \"640\"");
  }
  return exercise;
}

TuneExercise read_tune(const Lesson& lesson, const toml::table& source) {
  const Table table(lesson, source, {"scenario", "allowed", "check"});
  table.needed("scenario");
  TuneExercise exercise{table.scenario(), table.texts("allowed"), {}};
  for (const toml::table* entry : table.tables("check")) {
    const Table check(lesson, *entry, {"name", "points", "hint", "measure", "at_most"});
    const std::optional<Budget> budget = read_budget(lesson, check);
    if (!budget) check.reject("this needs measure and at_most");
    exercise.checks.push_back({check.heading(), *budget});
  }
  return exercise;
}

WriteExercise::Check read_write_check(const Lesson& lesson, const toml::table& source) {
  const Table table(lesson, source,
                    {"name", "points", "hint", "public", "input", "generate", "inputs", "expected", "vary",
                     "measure", "at_most", "times_reference"});
  WriteExercise::Check check{table.heading(), table.flag("public").value_or(false), table.path("input")};
  if (const toml::node* generator = table.find("generate")) {
    check.generator = generator->is_array() ? choices_in(*generator) : std::vector{table.needed("generate")};
    check.generator.front() = table.checked_path(*generator, check.generator.front());
  }
  if (check.input.empty() == check.generator.empty()) table.reject("a check needs either input or generate");
  check.inputs = check.generator.empty() || check.is_public
                     ? 1
                     : static_cast<int>(table.whole("inputs", 1, 100).value_or(1));
  check.expected = table.path("expected");
  check.varies = table.flag("vary").value_or(false);
  check.budget = read_budget(lesson, table);
  return check;
}

WriteExercise read_write(const Lesson& lesson, const toml::table& source) {
  const Table table(lesson, source,
                    {"languages", "scenario", "allowed", "ordered", "tolerance", "seconds", "check"});
  WriteExercise exercise{{},
                         table.scenario(),
                         table.texts("allowed"),
                         table.flag("ordered").value_or(false),
                         table.number("tolerance", 0, largest).value_or(0)};
  for (const std::string& name : table.texts("languages")) {
    if (!from_name<Language>(name))
      table.reject(fmt::format("a language is python, java or cpp, and not {}", in_quotes(name)));
    exercise.languages.push_back(*from_name<Language>(name));
  }
  if (exercise.languages.empty()) table.reject(R"(this needs languages, such as ["python", "java", "cpp"])");
  exercise.seconds = static_cast<int>(table.whole("seconds", 2, 3600).value_or(exercise.seconds));
  for (const toml::table* check : table.tables("check"))
    exercise.checks.push_back(read_write_check(lesson, *check));
  return exercise;
}

void read_exercises(Lesson& lesson) {
  const Path file = lesson.folder / "lesson.toml";
  const toml::table document = TomlTable::parse(plain_text(lesson.file("lesson.toml")), file);
  const Table root(lesson, document,
                   {"name", "title", "summary", "order", "seed", "feedback", "withheld_points", "values",
                    "predict", "operate", "tune", "write"});
  lesson.name = root.text("name").value_or(lesson.folder.filename());
  if (lesson.name.empty() || lesson.name.starts_with('.') || lesson.name.find('/') != std::string::npos)
    root.reject("the lesson's name must do as a file's");
  lesson.title = root.text("title").value_or(lesson.name);
  lesson.summary = root.text("summary").value_or("");
  lesson.order = root.whole("order", 0, 1000).value_or(0);
  lesson.seed = root.whole("seed", 0, largest_whole).value_or(1);
  lesson.feedback = root.choice<Disclosure>("feedback").value_or(lesson.feedback);
  lesson.is_student_copy = root.find("withheld_points") != nullptr;
  lesson.withheld_points = root.number("withheld_points", 0, largest).value_or(0);
  if (const toml::table* values = root.table("values")) {
    for (const auto& [name, node] : *values)
      lesson.values.push_back(read_value(lesson, std::string(name.str()), node, *values));
  }
  for (const toml::table* prediction : root.tables("predict"))
    lesson.predictions.push_back(read_prediction(lesson, *prediction));
  if (const toml::table* table = root.table("operate")) lesson.operate = read_operate(lesson, *table);
  if (const toml::table* table = root.table("tune")) lesson.tune = read_tune(lesson, *table);
  if (const toml::table* table = root.table("write")) lesson.write = read_write(lesson, *table);
  if (lesson.tune && lesson.write && !lesson.write->allowed.empty())
    fail("{}: [tune] and [write] cannot both allow settings, since they share settings.txt", file.string());
  std::set<std::string> names;
  for (const CheckHeading& heading : lesson.checks()) {
    if (!names.insert(heading.name).second)
      fail("{}: two checks are named {}", file.string(), in_quotes(heading.name));
  }
}

// `text` has an empty line for each that came before it in its file, so that messages name the right one.
Cue read_cue(const std::string& text, const Path& file) {
  const toml::table document = TomlTable::parse(text, file);
  const TomlTable table(document, {"scenario", "show", "at", "job", "follow", "point", "ask"});
  static constexpr auto views =
      name_list("flow", "cluster", "task", "edit", "files", "check", "compare", "sweep");
  Cue cue{table.text("scenario").value_or(""),
          table.text("show").value_or(""),
          {},
          static_cast<int>(table.whole("job", 1, 100).value_or(1)),
          table.text("follow").value_or(""),
          table.text("point").value_or(""),
          table.text("ask").value_or("")};
  if (!cue.view.empty() && std::ranges::count(views, cue.view) == 0)
    fail("{}show must be one of {}", TomlTable::where(*table.find("show")), fmt::join(views, ", "));
  cue.seconds =
      document["at"] == "end" ? std::numeric_limits<double>::infinity() : table.number("at", 0, 1e6);
  return cue;
}

}  // namespace

std::vector<LessonStep> steps_of(const std::string& markdown, const Path& file) {
  std::vector<LessonStep> steps(1);
  std::string fence;
  std::optional<std::string> cue;
  std::size_t number = 0;
  for (const std::string_view line : last_lines(markdown)) {
    ++number;
    const std::string trimmed(line.substr(0, line.find_last_not_of(" \t") + 1));
    const bool closes = !fence.empty() && trimmed == fence;
    if (closes) fence.clear();
    const bool opens = !closes && fence.empty() && RE2::PartialMatch(trimmed, "^(```+|~~~+)", &fence);
    if (opens && trimmed.ends_with("mrlab")) {
      cue = std::string(number, '\n');
    } else if (cue && closes) {
      steps.back().cue = read_cue(*std::exchange(cue, {}), file);
    } else if (cue) {
      *cue += trimmed + "\n";
    } else if (fence.empty() && line.starts_with("## ")) {
      steps.push_back({trimmed.substr(std::min<std::size_t>(3, trimmed.size())), "", {}});
    } else if (steps.size() > 1 || !line.starts_with("# ")) {
      steps.back().text.append(line) += '\n';
    }
  }
  if (cue) fail("{}: an mrlab block is never closed", file.string());
  if (steps.front().text.find_first_not_of(" \t\n") == std::string::npos) steps.erase(steps.begin());
  return steps;
}

Lesson Lesson::load(const std::string& reference) {
  const std::vector<std::string> names = bundled_names();
  const bool is_local = fs::exists(Path(reference) / "lesson.toml");
  const bool is_bundled = !is_local && std::ranges::count(names, reference) > 0;
  if (!is_local && !is_bundled) {
    if (fs::exists(reference) || reference.find('/') != std::string::npos || names.empty())
      fail("{} is not a lesson: it has no lesson.toml", reference);
    fail("there is no lesson {}; the nearest is {} (see `mrlab lesson list`)", in_quotes(reference),
         nearest_name(reference, Keys(names.begin(), names.end())));
  }
  const Path folder = fs::canonical(is_bundled ? bundled_folder() / reference : Path(reference));
  Lesson lesson{folder, read_folder(folder, {}, lesson_limits)};
  lesson.is_bundled = is_bundled;
  read_exercises(lesson);
  lesson.steps = steps_of(plain_text(lesson.file("lesson.md")), folder / "lesson.md");
  for (LessonStep& step : lesson.steps) {
    if (step.heading.empty()) step.heading = lesson.title;
    if (!step.cue.question.empty() && lesson.prediction(step.cue.question) == nullptr)
      fail("{}: the step {} asks {}, and no [[predict]] has that name", (folder / "lesson.md").string(),
           in_quotes(step.heading), in_quotes(step.cue.question));
  }
  return lesson;
}

std::vector<Lesson> Lesson::bundled() {
  std::vector<Lesson> lessons;
  for (const std::string& name : bundled_names())
    lessons.emplace_back(load(bundled_folder() / name)).is_bundled = true;
  std::ranges::stable_sort(lessons, {}, &Lesson::order);
  return lessons;
}

const std::string& Lesson::file(const std::string& path) const {
  const auto found = files.find(Path(path).lexically_normal());
  if (found == files.end()) fail("the lesson {} has no file {}", folder.string(), in_quotes(path));
  return found->second;
}

const Prediction* Lesson::prediction(std::string_view prediction_name) const {
  const auto found = std::ranges::find(predictions, prediction_name, &Prediction::name);
  return found == predictions.end() ? nullptr : &*found;
}

std::vector<CheckHeading> Lesson::checks() const {
  std::vector<CheckHeading> headings;
  headings.reserve(predictions.size());
  for (const Prediction& prediction : predictions)
    headings.push_back({prediction.name, prediction.points, ""});
  const auto add = [&](const auto& exercise) {
    if (exercise) headings.insert(headings.end(), exercise->checks.begin(), exercise->checks.end());
  };
  add(operate);
  add(tune);
  add(write);
  return headings;
}

double Lesson::points() const {
  double total = withheld_points;
  for (const CheckHeading& heading : checks()) total += heading.points;
  return total;
}

}  // namespace mrlab
