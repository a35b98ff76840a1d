#include "study/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/wording.h"
#include "base/numbers.h"
#include "base/text.h"
#include "recording/other_counters.h"

namespace mrlab {
namespace {

using Runs = std::array<const RunView*, 2>;

// A recipe has a key and its value on each line.
std::map<std::string, std::string> settings_of(const std::string& recipe) {
  std::map<std::string, std::string> settings;
  std::map<std::string_view, int> lists;
  std::string section;
  const auto unquoted = [](std::string_view text) {
    return std::string(text.size() > 1 && text.starts_with('"') ? text.substr(1, text.size() - 2) : text);
  };
  for (const std::string_view line : last_lines(recipe)) {
    const std::size_t equals = line.find(" = ");
    if (equals != std::string_view::npos) {
      settings[section + unquoted(line.substr(0, equals))] = unquoted(line.substr(equals + 3));
    } else if (line.starts_with("[[")) {
      section = fmt::format("{} {}.", line.substr(2, line.size() - 4), ++lists[line]);
    } else if (line.starts_with('[')) {
      section = line == "[settings]" ? "" : std::string(line.substr(1, line.size() - 2)) + ".";
    }
  }
  for (const char* key : {"title", "description", "job.code"}) settings.erase(key);
  return settings;
}

void compare_settings(const Runs& runs, Comparison& comparison) {
  std::map<std::string, std::array<std::string, 2>> all;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const auto& [key, value] : settings_of(runs[side]->jobs.front()->info.recipe))
      all.try_emplace(key, std::array<std::string, 2>{"not set", "not set"}).first->second[side] = value;
  }
  const auto is_unknown = [&](const std::string& key) {
    const bool is_simulated = key.starts_with("cluster.") || key == "seed";
    const bool is_hadoops = modelled_name(key).has_value();
    return std::ranges::any_of(runs, [&](const RunView* run) {
      const Recording& job = run->last();
      if (!job.info.is_imported()) return job.info.is_real() && is_simulated;
      return !is_hadoops || job.real.settings.empty();
    });
  };
  for (auto& [key, values] : all) {
    if (values[0] != values[1] && !is_unknown(key)) comparison.settings.push_back({key, std::move(values)});
  }
}

std::vector<std::string> differing_files(const Runs& runs, FileRole role) {
  std::map<std::string_view, std::array<std::optional<FileId>, 2>> files;
  for (std::size_t side = 0; side < 2; ++side) {
    const std::vector<FileUse>& uses = runs[side]->last().file_uses;
    for (FileId file = 0; file < count_of(uses); ++file) {
      if (uses[file].role == role) files[uses[file].name][side] = file;
    }
  }
  std::vector<std::string> differences;
  for (const auto& [name, ids] : files) {
    if (!ids[0] || !ids[1]) {
      differences.push_back(fmt::format("{} is only in {}", name, ids[0] ? "A" : "B"));
    } else if (!is_same_file(*runs[0], *ids[0], *runs[1], *ids[1])) {
      differences.push_back(fmt::format("{} differs ({} and {})", name,
                                        byte_size(runs[0]->last().layout.files[*ids[0]].size),
                                        byte_size(runs[1]->last().layout.files[*ids[1]].size)));
    }
  }
  return differences;
}

void compare_code(const Runs& runs, Comparison& comparison) {
  comparison.code = differing_files(runs, FileRole::side_file);
  if (runs[0]->last().info.is_real() || runs[1]->last().info.is_real()) return;
  for (const auto& [role, source] : {std::pair("mapper", &RunInfo::map_source),
                                     {"combiner", &RunInfo::combine_source},
                                     {"reducer", &RunInfo::reduce_source}}) {
    for (std::size_t job = 0; job < std::min(runs[0]->jobs.size(), runs[1]->jobs.size()); ++job) {
      const std::vector<std::string_view> one = last_lines(runs[0]->jobs[job]->info.*source);
      const std::vector<std::string_view> other = last_lines(runs[1]->jobs[job]->info.*source);
      const auto [in_one, in_other] = std::ranges::mismatch(one, other);
      if (in_one == one.end() && in_other == other.end()) continue;
      const auto text = [](auto line, auto end) {
        return line == end
                   ? "nothing"
                   : in_quotes(line->substr(std::min(line->find_first_not_of(" \t"), line->size())), 60);
      };
      comparison.code.push_back(fmt::format("the {}: A has {} where B has {}", role, text(in_one, one.end()),
                                            text(in_other, other.end())));
      break;
    }
  }
}

void compare_counters(const std::array<RunSummary, 2>& summaries, Comparison& comparison) {
  std::array<Counts, 2> counts;
  std::map<std::string, std::array<std::int64_t, 2>> own;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const auto& [counter, value] : summaries[side].counters) counts[side][counter] = value;
    for (const UserCounter& counter : summaries[side].user_counters) {
      if (summaries[1 - side].info.is_real() || other_counter(counter.name) == nullptr)
        own[counter.group + "." + counter.name][side] = counter.value;
    }
  }
  // Of a real job's counters, only those that count attempts are zero when they are missing.
  const auto is_known = [&](Counter counter) {
    return std::ranges::all_of(summaries, [&](const RunSummary& run) {
      return !run.info.is_real() ||
             (counter >= Counter::failed_maps && counter <= Counter::rack_local_maps) ||
             std::ranges::count(run.counters, counter, &CounterValue::counter) > 0;
    });
  };
  // Those about the data come first.
  for (const bool is_about_data : {true, false}) {
    for (std::size_t index = 0; index < counter_table.size(); ++index) {
      const bool is_wanted = (counter_table[index].group == CounterGroup::framework) == is_about_data;
      if (is_wanted && is_known(static_cast<Counter>(index)) &&
          counts[0].values[index] != counts[1].values[index])
        comparison.counters.push_back(
            {std::string(counter_table[index].name), {counts[0].values[index], counts[1].values[index]}});
    }
  }
  for (const auto& [name, values] : own) {
    if (values[0] != values[1]) comparison.counters.push_back({name, values});
  }
}

// The phase in which a real job's history would count each span. A merge beside the shuffle has none.
std::vector<std::optional<Phase>> phases_as_in_history(const Recording& job) {
  std::vector<std::optional<Phase>> phases(job.timeline.spans.size());
  std::vector<bool> maps_later(job.timeline.attempts.size());
  for (SpanId id = count_of(phases) - 1; id >= 0; --id) {
    const Span& span = job.timeline.spans[id];
    if (span.phase == Phase::map) maps_later[span.attempt] = true;
    if (job.timeline.attempts[span.attempt].kind == TaskKind::map) {
      phases[id] = maps_later[span.attempt] || job.info.reduces == 0 ? Phase::map : Phase::spill;
    } else if (span.phase == Phase::start || span.phase == Phase::commit) {
      phases[id] = span.phase == Phase::start ? Phase::shuffle : Phase::reduce;
    } else if (!span.in_background) {
      phases[id] = span.phase;
    }
  }
  return phases;
}

// What the sentences are made from.
struct Figures {
  Figures(const RunView& run, const RunView& other) {
    for (const Recording* job : run.jobs) {
      origin = job->info.origin;
      combines |= job->info.uses_combiner;
      maps += job->info.maps;
      reduces += job->info.reduces;
      for (const auto& [counter, value] : job->counters) counts[counter] += value;
      for (const Operation& operation : job->work.operations)
        spills += static_cast<int>(operation.kind == OperationKind::spill);
      for (const Attempt& attempt : job->timeline.attempts)
        wasted += static_cast<int>(attempt.outcome == Outcome::failed || attempt.outcome == Outcome::killed);
      const bool is_against_real = other.last().info.is_real();
      const auto coarse = is_against_real ? phases_as_in_history(*job) : std::vector<std::optional<Phase>>();
      for (SpanId id = 0; const Span& span : job->timeline.spans) {
        const Attempt& attempt = job->timeline.attempts[span.attempt];
        const std::optional<Phase> phase = is_against_real ? coarse[id++] : span.phase;
        if (!attempt.task || !phase) continue;
        phases[static_cast<std::size_t>(*phase)] += to_seconds(span.end - span.start);
        if (attempt.kind == TaskKind::map) maps_end = std::max(maps_end, seconds + to_seconds(span.end));
        if (span.phase == Phase::shuffle) shuffle_end = std::max(shuffle_end, seconds + to_seconds(span.end));
      }
      seconds += to_seconds(job->info.duration);
    }
  }

  Origin origin{};
  bool combines = false;
  std::int64_t maps = 0;
  std::int64_t reduces = 0;
  std::int64_t spills = 0;
  std::int64_t wasted = 0;
  Counts counts;
  std::array<double, names_of<Phase>.size()> phases{};
  double maps_end = 0;
  double shuffle_end = 0;
  double seconds = 0;
};

constexpr double least_seconds_worth_saying = 0.05;

// From the times as they are printed, so that the sums that a reader does come out.
std::string timing(double first, double second) {
  first = std::round(first * 10) / 10;
  second = std::round(second * 10) / 10;
  if (std::abs(first - second) < least_seconds_worth_saying) return "at the same time";
  return fmt::format("{:.1f} s {}", std::abs(first - second), second < first ? "sooner" : "later");
}

std::string shuffle_sentence(const Figures& a, const Figures& b) {
  const std::int64_t first = a.counts[Counter::reduce_shuffle_bytes];
  const std::int64_t second = b.counts[Counter::reduce_shuffle_bytes];
  if (first == 0 || second == 0) return "";
  const std::string end = fmt::format("the shuffle ended {}", timing(a.shuffle_end, b.shuffle_end));
  const double cut = 100 * (1 - ratio(std::min(first, second), std::max(first, second)));
  if (cut < 1) return end.ends_with("time") ? "" : capitalized(end) + " in B.";
  // Only then is the difference the combiner's doing.
  const bool is_by_combiner = a.combines != b.combines && b.combines == (second < first) &&
                              a.counts[Counter::map_output_bytes] == b.counts[Counter::map_output_bytes];
  if (is_by_combiner && b.combines)
    return fmt::format("The combiner cut shuffle bytes by {:.0f}%; {}.", cut, end);
  if (is_by_combiner)
    return fmt::format("A's combiner had cut shuffle bytes by {:.0f}%; without it, {}.", cut, end);
  return fmt::format("B shuffled {} where A shuffled {}; {}.", byte_size(second), byte_size(first), end);
}

std::string path_sentence(const Comparison& comparison) {
  std::map<std::string_view, double> gains;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const PathStep& step : comparison.paths[side])
      gains[activity_of(step)] += to_seconds(step.end - step.start) * (side == 0 ? -1 : 1);
  }
  const auto largest =
      std::ranges::max_element(gains, {}, [](const auto& entry) { return std::abs(entry.second); });
  if (largest == gains.end() || std::abs(largest->second) < least_seconds_worth_saying) return "";
  return fmt::format("On the critical path, the largest change is in {}: {:.1f} s {}.", largest->first,
                     std::abs(largest->second), largest->second < 0 ? "less" : "more");
}

void tell(const Figures& a, const Figures& b, Comparison& comparison) {
  std::vector<std::string>& sentences = comparison.sentences;
  sentences.push_back(fmt::format("B took {:.1f} s and A {:.1f} s, so B ended {}.", b.seconds, a.seconds,
                                  timing(a.seconds, b.seconds)));
  if (a.origin == Origin::console_log || b.origin == Origin::console_log) return;
  const bool is_a_real = a.origin != Origin::simulation;
  const bool is_b_real = b.origin != Origin::simulation;
  sentences.push_back(shuffle_sentence(a, b));
  const std::string maps_end = timing(a.maps_end, b.maps_end);
  if (a.maps != b.maps) {
    sentences.push_back(fmt::format("B had {} where A had {}, and the last ended {}.", counted(b.maps, "map"),
                                    with_commas(a.maps), maps_end));
  } else if (!maps_end.ends_with("time")) {
    sentences.push_back(fmt::format("B's last map ended {}.", maps_end));
  }
  if (!is_a_real && !is_b_real && a.spills - a.maps != b.spills - b.maps &&
      std::max(a.spills - a.maps, b.spills - b.maps) > 0)
    sentences.push_back(fmt::format("B's maps made {} where A's made {}.", counted(b.spills, "spill"),
                                    with_commas(a.spills)));
  if (a.reduces != b.reduces)
    sentences.push_back(
        fmt::format("B had {} where A had {}.", counted(b.reduces, "reducer"), with_commas(a.reduces)));
  if (a.wasted != b.wasted)
    sentences.push_back(fmt::format("Attempts that failed or were killed: {} in B, {} in A.",
                                    with_commas(b.wasted), with_commas(a.wasted)));
  sentences.push_back(
      is_a_real == is_b_real
          ? path_sentence(comparison)
          : fmt::format(
                "{} is a real job, so a task's start counts in its first phase, and its commit in its last.",
                is_a_real ? "A" : "B"));
  std::erase(sentences, "");
}

}  // namespace

std::string text_of(const KeyDifference& key) {
  return fmt::format("{}: {} in A, {} in B{}", in_quotes(key.key), values_text(key.values[0]),
                     values_text(key.values[1]),
                     key.stage.empty() ? "" : "; it first differs at the " + key.stage + " stage");
}

std::string change_text(double first, double second) {
  if (first == 0) return "";
  const double percent = 100 * (second - first) / first;
  return std::abs(percent) < 0.5 ? "0%"
                                 : fmt::format("{}{:.0f}%", percent < 0 ? "−" : "+", std::abs(percent));
}

std::string verdict_on(const AnswerComparison& answers) {
  switch (answers.agreement) {
    case Agreement::identical:
      return "The outputs are identical.";
    case Agreement::equivalent:
      return "The outputs have the same lines, apart from their places or the last digits of numbers.";
    case Agreement::different:
      return answers.differing_keys == 0
                 ? "Only one of the runs succeeded."
                 : fmt::format("The outputs differ in {}.", counted(answers.differing_keys, "key"));
    default:
      return "The outputs cannot be compared: a job failed, or its output is not at hand as text.";
  }
}

Comparison compare_runs(const RunView& first, const RunView& second) {
  const Runs runs = {&first, &second};
  Comparison comparison;
  compare_settings(runs, comparison);
  if (first.last().info.is_imported() || second.last().info.is_imported()) {
    comparison.code = comparison.input = {"not known for an imported job"};
  } else {
    compare_code(runs, comparison);
    comparison.input = differing_files(runs, FileRole::input);
  }
  const std::array summaries = {first.summary(), second.summary()};
  compare_counters(summaries, comparison);
  const Figures a(first, second);
  const Figures b(second, first);
  const bool has_phases = a.origin != Origin::console_log && b.origin != Origin::console_log;
  for (std::size_t phase = 0; has_phases && phase < a.phases.size(); ++phase) {
    if (a.phases[phase] + b.phases[phase] > 0)
      comparison.phases.push_back({std::string(names_of<Phase>[phase]), {a.phases[phase], b.phases[phase]}});
  }
  comparison.seconds = {a.seconds, b.seconds};
  comparison.answers = compare_answers(first, second);
  comparison.paths = {critical_path(first), critical_path(second)};
  tell(a, b, comparison);
  for (std::size_t side = 0; side < 2; ++side) {
    if (summaries[side].info.is_estimated())
      comparison.sentences.push_back(
          fmt::format("{}'s figures are estimated from a sample.", side == 0 ? "A" : "B"));
  }
  return comparison;
}

}  // namespace mrlab
