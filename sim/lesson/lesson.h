#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lesson/files.h"

// A lesson's folder, as docs/lessons.md describes it.
namespace mrlab {

enum class Language : std::uint8_t { python, java, cpp };
constexpr auto enum_names(Language /*tag*/) { return name_list("python", "java", "cpp"); }

// How much a student is told of a hidden check that fails.
enum class Disclosure : std::uint8_t { verdict, diagnosis, evidence };
constexpr auto enum_names(Disclosure /*tag*/) { return name_list("verdict", "diagnosis", "evidence"); }

// Something that each student has their own of.
struct Value {
  std::string name;
  std::vector<std::string> choices;
  std::int64_t from = 0;     // without choices: a whole number from this,
  std::int64_t to = 0;       // to this
  int lines = 0;             // if not zero: a text of so many lines,
  int words = 0;             // each of so many choices
  std::string word_of = {};  // if not empty: a word of that text
  std::string query = {};    // if not empty: what this SQL says of the student's run of
  std::string scenario = {};
};

struct Prediction {
  struct Slip {
    std::string answer;  // SQL
    std::string says;
    double credit = 0;
  };

  std::string name;
  double points = 1;  // none for practice
  std::string question;
  std::string scenario;
  std::string answer;     // SQL; empty in a student's copy, if it is graded
  std::int64_t unit = 0;  // if the answer is in bytes, those of a number that is typed without a unit
  double tolerance = 0;
  bool is_list = false;
  std::string explanation = {};
  std::vector<Slip> slips = {};
};

struct Budget {
  Measure measure{};
  std::array<double, names_of<Language>.size()> at_most = {};
  double times_reference = 0;  // in place of at_most, if not zero
};

struct CheckHeading {
  std::string name;
  double points = 1;
  std::string hint;
};

struct OperateExercise {
  enum class Entry : std::uint8_t { file, folder, absent };
  struct Check : CheckHeading {
    std::string path;
    Entry is{};
    std::optional<std::int64_t> replication = {};
    std::optional<std::int64_t> blocks = {};
    std::optional<std::string> permissions = {};
    std::optional<std::string> text = {};
  };

  std::string setup;  // commands
  std::vector<Check> checks;
};
constexpr auto enum_names(OperateExercise::Entry /*tag*/) { return name_list("file", "folder", "absent"); }

struct TuneExercise {
  struct Check : CheckHeading {
    Budget budget;
  };

  std::string scenario;
  std::vector<std::string> allowed;
  std::vector<Check> checks;
};

struct WriteExercise {
  struct Check : CheckHeading {
    bool is_public = false;
    std::string input = {};                   // a file or folder of the lesson's, or
    std::vector<std::string> generator = {};  // a script of the lesson's, with its arguments
    int inputs = 1;                           // that the generator makes
    std::string expected = {};                // a file; without it, the reference solution says
    bool varies = false;
    std::optional<Budget> budget = {};
  };

  std::vector<Language> languages;
  std::string scenario;  // for the cluster, the settings and the side files; may be empty
  std::vector<std::string> allowed;
  bool is_ordered = false;
  double tolerance = 0;
  int seconds = 30;
  std::vector<Check> checks = {};
};

// What the window does when a step is opened.
struct Cue {
  std::string scenario;
  std::string view;
  std::optional<double> seconds;  // infinite for the end
  int job = 1;
  std::string followed_key = {};
  std::string pointer = {};
  std::string question = {};  // the name of a prediction
};

struct LessonStep {
  std::string heading;
  std::string text;  // Markdown
  Cue cue;
};

struct Lesson {
  // Takes a bundled name or a folder. A mistake is reported with its file and line.
  static Lesson load(const std::string& reference);
  // In the course's order.
  static std::vector<Lesson> bundled();

  // Fails for a file that it does not have.
  const std::string& file(const std::string& path) const;
  const Prediction* prediction(std::string_view prediction_name) const;
  // In the order that they are marked.
  std::vector<CheckHeading> checks() const;
  double points() const;

  Path folder;
  Files files;
  std::string name = {};
  std::string title = {};
  std::string summary = {};
  std::int64_t order = 0;
  std::int64_t seed = 1;
  Disclosure feedback = Disclosure::diagnosis;
  bool is_bundled = false;
  bool is_student_copy = false;
  double withheld_points = 0;  // of the checks that a student's copy lacks
  std::vector<Value> values = {};
  std::vector<LessonStep> steps = {};
  std::vector<Prediction> predictions = {};
  std::optional<OperateExercise> operate = {};
  std::optional<TuneExercise> tune = {};
  std::optional<WriteExercise> write = {};
};

// One student's values. The id counts in any letter case.
class Variant {
 public:
  Variant(const Lesson& lesson, std::string_view student);

  const std::map<std::string, std::string>& values() const { return values_; }
  // Puts each value in place of its ${name}.
  std::string fill(std::string_view text) const;
  // A bundled scenario, or one of the lesson's files with the values filled in. Every input has content.
  Scenario scenario(const std::string& reference) const;
  // Runs it, and gives the first column of each query on its recording. In a query, :name is a value.
  std::vector<std::vector<std::string>> ask(const std::string& reference,
                                            const std::vector<std::string>& queries, Monitor& monitor) const;

 private:
  const Lesson& lesson_;
  std::map<std::string, std::string> values_;
};

// Each `## ` heading starts one. `file` is for messages.
std::vector<LessonStep> steps_of(const std::string& markdown, const Path& file);

}  // namespace mrlab
