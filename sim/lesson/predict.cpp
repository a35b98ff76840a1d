#include <fmt/core.h>

#include "base/text.h"
#include "lesson/exercises.h"
#include "lesson/typed.h"

namespace mrlab {

AnswerKey AnswerKey::of(const Prediction& prediction, const Variant& variant, Monitor& monitor) {
  std::vector<std::string> queries = {prediction.answer};
  for (const Prediction::Slip& slip : prediction.slips) queries.push_back(slip.answer);
  const std::vector<std::vector<std::string>> answers = variant.ask(prediction.scenario, queries, monitor);
  if (!prediction.is_list && answers.front().size() != 1)
    fail("the answer to {} must be one value, and its query gives {}; for several, set list = true",
         prediction.name, answers.front().size());
  return {answers.front(), {answers.begin() + 1, answers.end()}};
}

CheckResult AnswerKey::mark(const Prediction& prediction, const Variant& variant, const std::string& typed,
                            Disclosure disclosure) const {
  Match match = match_answer(prediction, right, typed);
  CheckResult result{prediction.name, prediction.points, 0, match.credit == 1};
  const bool is_read = match.problem.empty();
  result.feedback = fmt::format("{} is {} right.", in_quotes(typed), match.credit > 0 ? "partly" : "not");
  if (result.is_passed) result.feedback = "Right.";
  if (!is_read) result.feedback = fmt::format("{} cannot be read. {}", in_quotes(typed), match.problem);
  if (!result.is_passed) result.mistake = is_read ? "a wrong answer" : unreadable_answer;
  for (std::size_t index = 0; index < slips.size() && !result.is_passed; ++index) {
    if ((slips[index].empty() && !prediction.is_list) ||
        match_answer(prediction, slips[index], typed).credit < 1)
      continue;
    match.credit = std::max(match.credit, prediction.slips[index].credit);
    result.mistake = prediction.slips[index].says;
    if (disclosure != Disclosure::verdict)
      result.feedback += " " + variant.fill(prediction.slips[index].says);
    break;
  }
  result.score = match.credit * prediction.points;
  if (disclosure == Disclosure::evidence && !result.is_passed && is_read)
    result.feedback += fmt::format(" The answer is {}.", answer_text(prediction, right));
  if ((result.is_passed || (disclosure == Disclosure::evidence && is_read)) &&
      !prediction.explanation.empty())
    result.feedback += " " + variant.fill(prediction.explanation);
  return result;
}

}  // namespace mrlab
