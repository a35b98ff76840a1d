#include <SQLiteCpp/SQLiteCpp.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "kernel/random.h"
#include "lesson/lesson.h"
#include "recording/recording_file.h"
#include "simulation/simulation.h"
#include "study/sandbox.h"

namespace mrlab {
namespace {

std::string draw(const Value& value, Random& random) {
  if (value.choices.empty())
    return std::to_string(
        value.from +
        static_cast<std::int64_t>(random.next() % static_cast<std::uint64_t>(value.to - value.from + 1)));
  if (value.lines == 0) return random.pick(value.choices);
  std::string text;
  for (int word = 0; word < value.lines * value.words; ++word)
    text += (word % value.words == 0 ? "\n" : " ") + random.pick(value.choices);
  return text.substr(1);
}

// The first column of each row.
std::vector<std::string> rows_of(const SQLite::Database& database, const std::string& sql,
                                 const Variant& variant) {
  SQLite::Statement query(database, sql);
  for (const auto& [name, value] : variant.values()) {
    const int index = query.getIndex((":" + name).c_str());
    if (std::int64_t whole = 0; index > 0)
      absl::SimpleAtoi(value, &whole) ? query.bind(index, whole) : query.bind(index, value);
  }
  if (const std::string text = query.getExpandedSQL();
      text.find("NULL") != std::string::npos && sql.find("NULL") == std::string::npos)
    throw SQLite::Exception("it has a :name that is not among the values");
  std::vector<std::string> rows;
  while (query.executeStep()) {
    if (!query.isColumnNull(0)) rows.push_back(query.getColumn(0).getString());
  }
  return rows;
}

}  // namespace

Variant::Variant(const Lesson& lesson, std::string_view student) : lesson_(lesson) {
  const std::string id = absl::AsciiStrToLower(absl::StripAsciiWhitespace(std::string(student)));
  // Words are drawn after the texts that they come from.
  for (const bool is_word : {false, true}) {
    for (const Value& value : lesson.values) {
      if (value.word_of.empty() == is_word || !value.query.empty()) continue;
      Random random(lesson.seed, id + "\n" + value.name);
      values_[value.name] = is_word ? random.pick(std::vector<std::string>(
                                          absl::StrSplit(values_.at(value.word_of), absl::ByAnyChar(" \n"))))
                                    : draw(value, random);
    }
  }
  Monitor monitor;
  for (const Value& value : lesson.values) {
    if (value.query.empty()) continue;
    const std::vector<std::string> rows = ask(value.scenario, {value.query}, monitor).front();
    if (rows.empty())
      fail("the query of the value {} gives nothing for the student {}", value.name, in_quotes(student));
    values_[value.name] = fmt::format("{}", fmt::join(rows, ", "));
  }
}

std::vector<std::vector<std::string>> Variant::ask(const std::string& reference,
                                                   const std::vector<std::string>& queries,
                                                   Monitor& monitor) const {
  const TemporaryFolder folder(std::filesystem::temp_directory_path(), "mrlab-answer-");
  Monitor inner(&monitor);
  write_recording(Simulation(scenario(reference)).run({folder.path(), folder.path(), 1}, inner).jobs,
                  folder.path() / "run.sqlite", inner);
  const SQLite::Database database(folder.path() / "run.sqlite");
  std::vector<std::vector<std::string>> answers;
  for (const std::string& query : queries) {
    try {
      answers.push_back(rows_of(database, query, *this));
    } catch (const SQLite::Exception& error) {
      fail("the lesson's query {} is wrong: {}", in_quotes(query, 80), error.what());
    }
  }
  return answers;
}

std::string Variant::fill(std::string_view text) const {
  std::vector<std::pair<std::string, std::string>> replacements;
  replacements.reserve(values_.size());
  for (const auto& [name, value] : values_) replacements.emplace_back("${" + name + "}", value);
  return absl::StrReplaceAll(std::string(text), replacements);
}

Scenario Variant::scenario(const std::string& reference) const {
  if (reference.empty()) return parse_scenario("", "");
  Scenario scenario =
      reference.find_first_of("./") == std::string::npos
          ? load_scenario(reference)
          : parse_scenario(fill(plain_text(lesson_.file(reference))), lesson_.folder / reference);
  take_in_local_files(scenario);
  return scenario;
}

}  // namespace mrlab
