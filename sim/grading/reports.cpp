#include "grading/reports.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>
#include <md4c-html.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "analysis/wording.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/utf8.h"
#include "lesson/work_folder.h"

namespace mrlab {
namespace {

constexpr std::size_t most_mistakes_listed = 10;

// On one line, and with nothing that Markdown would act on.
std::string as_text(std::string_view text) {
  static const RE2 special(R"([\\`*_\[\]<>&|~#!$]|^[-+=])");
  std::string escaped = printable(text);
  RE2::GlobalReplace(&escaped, special, R"(\\\0)");
  RE2::GlobalReplace(&escaped, R"(^(\d+)([.)] )|(https?|ftp)(://)|(www)(\.))", R"(\1\3\5\\\2\4\6)");
  return escaped;
}

// Indented code cannot be closed from within, as a fence can.
std::string as_block(std::string_view lines) {
  return "    " + absl::StrReplaceAll(printable_lines(lines), {{"\n", "\n    "}}) + "\n";
}

std::string page_of(const std::string& markdown) {
  std::string page = R"(<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>mrlab</title>
<style>
body { font: 16px/1.5 Inter, system-ui, sans-serif; color: #1c2330; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.15rem; margin: 1.8rem 0 0.4rem }
pre { background: #f1f3f7; padding: 0.8rem; border-radius: 6px; overflow-x: auto }
table { border-collapse: collapse }
th, td { padding: 0.25rem 0.8rem; border-bottom: 1px solid #dde1e8 }
th:not([align]) { text-align: left }
</style>
)";
  md_html(
      markdown.data(), markdown.size(),
      [](const MD_CHAR* html, MD_SIZE size, void* into) {
        static_cast<std::string*>(into)->append(html, size);
      },
      &page, MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);
  return page;
}

void add_page(Files& files, const std::string& stem, const std::string& markdown) {
  files[stem + ".md"] = markdown;
  files[stem + ".html"] = page_of(markdown);
}

void add_feedback(Files& files, const std::string& stem, const Lesson& lesson, const Grade& grade) {
  std::string text = fmt::format("# {}: {}\n\n", as_text(lesson.title), as_text(grade.hand_in.student));
  text += grade.score() ? fmt::format("**{} of {} points**{}\n\n", points_text(*grade.score()),
                                      points_text(lesson.points()),
                                      grade.teachers_score ? ", as your teacher has decided" : "")
                        : "This has not been graded yet, through no fault of yours.\n\n";
  if (!grade.comment.empty()) text += as_text(grade.comment) + "\n\n";
  for (const std::string& note : grade.marks.notes) text += as_text(note) + "\n\n";
  for (int number = 0; const CheckResult& check : grade.marks.checks) {
    text += fmt::format("## {} {}: {} of {}\n\n", check.is_passed ? "✓" : "✗", as_text(check.name),
                        points_text(check.score), points_text(check.max));
    if (!check.feedback.empty()) text += as_text(check.feedback) + "\n\n";
    if (!check.evidence.empty()) text += as_block(check.evidence) + "\n";
    if (check.recording.empty()) continue;
    const std::string run = fmt::format("{}, run {}.sqlite", stem, ++number);
    files[run] = check.recording;
    text += fmt::format("To watch it happen, open {} with `mrlab view`.\n\n", as_text(in_quotes(run, 200)));
  }
  add_page(files, stem, text);
}

std::string mistakes_table(const std::vector<Grade>& grades) {
  std::map<std::string, std::pair<std::set<const Grade*>, std::set<std::string>>> by_mistake;
  for (const Grade& grade : grades) {
    for (const CheckResult& check : grade.marks.checks) {
      if (check.mistake.empty()) continue;
      by_mistake[check.mistake].first.insert(&grade);
      by_mistake[check.mistake].second.insert(check.name);
    }
  }
  std::multimap<std::size_t, std::string, std::greater<>> rows;
  for (const auto& [mistake, where] : by_mistake)
    rows.emplace(where.first.size(), fmt::format("| {} | {} | {} |\n", where.first.size(), as_text(mistake),
                                                 as_text(fmt::format("{}", fmt::join(where.second, "; ")))));
  std::string text =
      rows.empty() ? "" : "## The commonest mistakes\n\n| Students | Mistake | In |\n|--:|---|---|\n";
  for (std::size_t count = 0; const auto& [students, row] : rows)
    text += count++ < most_mistakes_listed ? row : "";
  return text + "\n";
}

std::string summary_text(const Lesson& lesson, const GradedClass& graded) {
  std::vector<double> scores;
  for (const Grade& grade : graded.grades) {
    if (grade.score()) scores.push_back(*grade.score());
  }
  std::ranges::sort(scores);
  std::string text = fmt::format("# {}\n\n{}.", as_text(lesson.title),
                                 capitalized(counted(count_of(graded.grades), "submission")));
  if (!scores.empty()) {
    text += fmt::format(" Out of {} points, the mean is {} and the median {}; the scores go from {} to {}.",
                        points_text(lesson.points()),
                        points_text(ratio(std::reduce(scores.begin(), scores.end()), scores.size())),
                        points_text((scores[scores.size() / 2] + scores[(scores.size() - 1) / 2]) / 2),
                        points_text(scores.front()), points_text(scores.back()));
  }
  text += "\n\n| Check | Points | Passed by |\n|---|--:|--:|\n";
  for (std::size_t index = 0; const CheckHeading& check : lesson.checks()) {
    const auto passes = [at = index++](const Grade& grade) {
      return grade.fault.empty() && grade.marks.checks[at].is_passed;
    };
    text += fmt::format("| {} | {} | {} |\n", as_text(check.name), points_text(check.points),
                        std::ranges::count_if(graded.grades, passes));
  }
  text += "\n" + mistakes_table(graded.grades);
  for (const auto& [heading, lines] : listings_of(graded)) {
    text += fmt::format("## {}\n\n", heading);
    for (const std::string& line : lines) text += fmt::format("- {}\n", as_text(line));
    text += "\n";
  }
  return text;
}

}  // namespace

std::vector<Listing> listings_of(const GradedClass& graded) {
  std::vector<Listing> listings = {{"Not graded, through a fault of the grader", {}},
                                   {"Marks that moved", {}},
                                   {"Your own scores, kept", {}},
                                   {"Ids that do not match", {}},
                                   {"Late", {}},
                                   {"Missing", graded.missing},
                                   {"Notes", graded.notes}};
  for (const Grade& grade : graded.grades) {
    const auto add = [&](std::size_t listing, const std::string& text) {
      listings[listing].lines.push_back(text.empty() ? grade.hand_in.student
                                                     : grade.hand_in.student + ": " + text);
    };
    const std::string computed = grade.fault.empty() ? points_text(grade.marks.score()) : "none";
    if (!grade.fault.empty()) add(0, grade.fault);
    if (grade.fault.empty() && grade.earlier_score && points_text(*grade.earlier_score) != computed)
      add(1, fmt::format("{} → {}", points_text(*grade.earlier_score), computed));
    if (grade.teachers_score)
      add(2, fmt::format("{} (computed: {})", points_text(*grade.teachers_score), computed));
    if (!grade.id_problem.empty()) add(3, grade.id_problem);
    if (grade.hand_in.is_late) add(4, "");
  }
  std::erase_if(listings, [](const Listing& listing) { return listing.lines.empty(); });
  return listings;
}

void write_reports(const Lesson& lesson, const GradedClass& graded, const Path& folder) {
  Files feedback;
  std::set<std::string> stems;
  for (const Grade& grade : graded.grades) {
    std::string stem = file_name_for(grade.hand_in.student);
    while (!stems.insert(absl::AsciiStrToLower(stem)).second) stem += "+";
    add_feedback(feedback, stem, lesson, grade);
  }
  make_folders(folder / "feedback");
  // A run from an earlier grading could show what the lesson now hides.
  for (const Path& file : std::vector<Path>(std::filesystem::directory_iterator(folder / "feedback"), {})) {
    if (RE2::PartialMatch(file.filename().string(), R"(, run \d+\.sqlite$)")) std::filesystem::remove(file);
  }
  Files files;
  add_within(files, "feedback", feedback);
  add_page(files, "summary", summary_text(lesson, graded));
  // They are all made again by the next grading, so none needs to wait for the disk.
  for (const auto& [name, bytes] : files) {
    std::filesystem::remove(folder / name);
    File::create(folder / name).write_at(0, bytes);
  }
}

std::string gradescope_results(const Grade& grade) {
  nlohmann::json tests = nlohmann::json::array();
  for (const CheckResult& check : grade.marks.checks) {
    tests.push_back({{"name", check.name},
                     {"name_format", "text"},
                     {"score", check.score},
                     {"max_score", check.max},
                     {"status", check.is_passed ? "passed" : "failed"},
                     {"output", check.feedback + "\n" + check.evidence},
                     {"output_format", "text"},
                     {"visibility", "visible"}});
  }
  const nlohmann::json results = {{"score", grade.marks.score()},
                                  {"output", fmt::format("{}", fmt::join(grade.marks.notes, "\n"))},
                                  {"output_format", "text"},
                                  {"stdout_visibility", "hidden"},
                                  {"tests", tests}};
  return results.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace mrlab
