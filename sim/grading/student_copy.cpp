#include <fmt/core.h>
#include <toml++/toml.h>

#include <map>
#include <sstream>

#include "base/text.h"
#include "grading/authoring.h"
#include "lesson/exercises.h"
#include "scenario/toml_table.h"

namespace mrlab {
namespace {

// In order, whether it was written as one table or as several.
std::vector<toml::table*> tables_in(toml::node_view<toml::node> node) {
  std::vector<toml::table*> tables;
  if (node.is_table()) tables.push_back(node.as_table());
  if (!node.is_array()) return tables;
  for (toml::node& entry : *node.as_array()) tables.push_back(entry.as_table());
  return tables;
}

class Copier {
 public:
  Copier(const Lesson& lesson, const Confinement& confinement, Monitor& monitor)
      : lesson_(lesson), monitor_(monitor), marker_(lesson, confinement, Disclosure::evidence) {}

  // It starts from nothing, so that no stray file can give an answer away. Writing the TOML anew drops its
  // comments.
  Files copy() {
    files_["lesson.md"] = lesson_.file("lesson.md");
    for (const char* folder : {"public", "starter"})
      add_within(files_, folder, within(lesson_.files, folder));
    toml::table document =
        TomlTable::parse(plain_text(lesson_.file("lesson.toml")), lesson_.folder / "lesson.toml");
    for (std::size_t index = 0; toml::table * question : tables_in(document["predict"])) {
      if (lesson_.predictions[index++].points == 0) continue;
      for (const char* key : {"scenario", "answer", "wrong", "explain", "tolerance"}) question->erase(key);
    }
    if (lesson_.write)
      document["write"].as_table()->insert_or_assign("check",
                                                     public_checks(tables_in(document["write"]["check"])));
    document.insert_or_assign("name", lesson_.name);
    document.insert_or_assign("withheld_points", withheld_points_);
    files_["lesson.toml"] = (std::ostringstream() << document << "\n").str();
    return files_;
  }

 private:
  toml::array public_checks(const std::vector<toml::table*>& tables) {
    toml::array kept;
    for (std::size_t index = 0; const WriteExercise::Check& check : lesson_.write->checks) {
      toml::table table = *tables[index++];
      withheld_points_ += check.is_public ? 0 : check.points;
      if (!check.is_public) continue;
      const Files inputs = marker_.inputs_of(check, 0, monitor_);
      const std::string folder = fmt::format("public/check-{}", kept.size() + 1);
      if (!check.input.starts_with("public/")) {
        add_within(files_, folder + "/input", inputs);
        table.insert_or_assign("input", folder + "/input");
      }
      files_[folder + "/expected.txt"] =
          check.expected.empty() ? reference_run(check, inputs, {}).output : lesson_.file(check.expected);
      table.insert_or_assign("expected", folder + "/expected.txt");
      if (check.budget && check.budget->times_reference > 0)
        table.insert_or_assign("at_most", limits_of(check, inputs));
      for (const char* key : {"generate", "inputs", "times_reference"}) table.erase(key);
      kept.push_back(std::move(table));
    }
    return kept;
  }

  toml::table limits_of(const WriteExercise::Check& check, const Files& inputs) {
    toml::table limits;
    for (const Language language : lesson_.write->languages)
      limits.insert(name_of(language),
                    check.budget->times_reference *
                        reference_run(check, inputs, language).measure(check.budget->measure));
    return limits;
  }

  Trial reference_run(const WriteExercise::Check& check, const Files& inputs,
                      std::optional<Language> language) {
    Trial trial = marker_.reference_run(inputs, language, boxes_, monitor_);
    if (!trial.failure.empty())
      fail("the lesson's solution fails on the input of {}: {}", in_quotes(check.name), trial.failure);
    return trial;
  }

  const Lesson& lesson_;
  Monitor& monitor_;
  Marker marker_;
  std::map<Language, Box> boxes_;
  Files files_;
  double withheld_points_ = 0;
};

void refuse_leaks(const Lesson& lesson) {
  const auto is_handed_out = [](const std::string& path) {
    return (path + "/").starts_with("public/") || (path + "/").starts_with("starter/");
  };
  for (const WriteExercise::Check& check : lesson.write.value_or(WriteExercise()).checks) {
    for (const std::string& path :
         {check.input, check.expected, check.generator.empty() ? "" : check.generator.front()}) {
      if (!check.is_public && is_handed_out(path))
        fail("the hidden check {} uses {}, which students get; move it to hidden/", in_quotes(check.name),
             path);
    }
  }
}

}  // namespace

Files student_copy(const Lesson& lesson, const Confinement& confinement, Monitor& monitor) {
  if (lesson.is_student_copy) fail("{} is a student's copy already", lesson.folder.string());
  refuse_leaks(lesson);
  Files files = Copier(lesson, confinement, monitor).copy();
  const TemporaryFolder folder(std::filesystem::temp_directory_path(), "mrlab-copy-");
  write_new(folder.path() / lesson.name, files);
  try {
    const Lesson copy = Lesson::load(folder.path() / lesson.name);
    const Variant variant(copy, "");
    for (const LessonStep& step : copy.steps) variant.scenario(step.cue.scenario);
    for (const Prediction& question : copy.predictions) variant.scenario(question.scenario);
    variant.scenario(copy.tune ? copy.tune->scenario : "");
    variant.scenario(copy.write ? copy.write->scenario : "");
  } catch (const Error& error) {
    const std::string cause = error.what();
    fail("students get only public/ and starter/, and would lack a file: {}",
         cause.substr(cause.starts_with(folder.path().native()) ? folder.path().native().size() + 1 : 0));
  }
  return files;
}

}  // namespace mrlab
