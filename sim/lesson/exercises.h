#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "box/box.h"
#include "lesson/marks.h"
#include "lesson/submission.h"

// How each kind of exercise is marked. A mistake in the lesson is an Error.
namespace mrlab {

// The right answer to one student's question, and the wrong ones that the lesson foresees.
struct AnswerKey {
  static AnswerKey of(const Prediction& prediction, const Variant& variant, Monitor& monitor);
  CheckResult mark(const Prediction& prediction, const Variant& variant, const std::string& typed,
                   Disclosure disclosure) const;

  std::vector<std::string> right;
  std::vector<std::vector<std::string>> slips;
};

// Marks any number of submissions to one lesson, on any number of threads. What it is given must outlive it.
class Marker {
 public:
  Marker(const Lesson& lesson, Confinement confinement, Disclosure disclosure)
      : lesson_(lesson), confinement_(std::move(confinement)), disclosure_(disclosure) {}

  // Throws GraderFault, or an Error for a mistake in the lesson. Nothing in a submission makes it throw.
  Marks mark(const Submission& submission, Monitor& monitor);

  const Lesson& lesson() const { return lesson_; }
  const Confinement& confinement() const { return confinement_; }
  Disclosure disclosure() const { return disclosure_; }

  // A check's inputs, which are made once. `number` counts from zero.
  Files inputs_of(const WriteExercise::Check& check, int number, const Monitor& monitor);
  // The reference solution's run, made once for each input. `boxes` are for the reference alone, and are
  // started as needed.
  Trial reference_run(const Files& inputs, std::optional<Language> language, std::map<Language, Box>& boxes,
                      const Monitor& monitor);

 private:
  const Lesson& lesson_;
  Confinement confinement_;
  Disclosure disclosure_;
  std::mutex mutex_;
  std::map<std::pair<std::string, int>, Files> inputs_;
  std::map<std::pair<Language, Files>, Trial> reference_runs_;
};

void mark_operating(const Marker& marker, const Submission& submission, Monitor& monitor, Marks& marks);
void mark_tuning(const Marker& marker, const Submission& submission, Monitor& monitor, Marks& marks);
void mark_writing(Marker& marker, const Submission& submission, Monitor& monitor, Marks& marks);

// The lesson's starter or solution: the files at the top of that folder, and those of the language.
Files work_in(const Lesson& lesson, const std::string& folder, std::optional<Language> language);
bool has_solution_in(const Lesson& lesson, Language language);
// The scenario that runs this code on these inputs. Fails on settings that the lesson does not allow.
Scenario scenario_for(const Lesson& lesson, const Submission& submission, const Files& inputs);
// A box that has the language's tools.
void require_tools(Box& box, Language language);

// Makes the changes that settings.txt asks for. Fails on one that is not allowed, or not understood.
void apply_settings(const Submission& submission, const std::vector<std::string>& allowed,
                    Scenario& scenario);
// "12.5 simulated seconds"
std::string measure_text(Measure measure, double value);

// How a program's output differs from the right one, as lines to show. Empty if it does not.
std::string output_difference(std::string_view expected, std::string_view got, bool is_ordered,
                              double tolerance);

}  // namespace mrlab
