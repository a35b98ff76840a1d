#include "viz/model/knobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace mrlab::viz {
namespace {

template <class Value>
Knob setting(std::string_view label, std::string_view meaning, std::string_view key,
             Value JobSettings::* field, bool is_size, std::int64_t lowest, std::int64_t highest) {
  return {label,
          meaning,
          is_size,
          lowest,
          highest,
          [field](const Scenario& scenario) { return JobSettings::from(scenario.configuration).*field; },
          [=](Scenario& scenario, std::int64_t value) {
            scenario.configuration.set(key, fmt::format("{}{}", value, is_size ? "b" : ""));
          }};
}

}  // namespace

std::string Knob::text(const Scenario& scenario) const {
  return is_size ? byte_size(get(scenario)) : std::to_string(get(scenario));
}

void Knob::turn(Scenario& scenario, int direction) const {
  const std::int64_t value = get(scenario);
  std::int64_t next = std::min(value, highest) + direction;
  if (is_size) {
    const auto bits = static_cast<std::uint64_t>(std::min(value, highest));
    next = static_cast<std::int64_t>(direction > 0 ? std::bit_ceil(bits + 1) : std::bit_floor(bits - 1));
  }
  set(scenario, std::clamp(next, lowest, highest));
}

void Knob::type(Scenario& scenario, std::string_view typed) const {
  const bool is_number = typed.find_first_not_of("0123456789 ") == std::string_view::npos;
  const std::optional<std::int64_t> value = is_size || is_number ? parse_byte_size(typed) : std::nullopt;
  if (!value || *value < lowest || *value > highest) {
    const auto show = is_size ? byte_size : with_commas;
    fail("{} must be from {} to {}, not {}", label, show(lowest), show(highest), in_quotes(typed));
  }
  set(scenario, *value);
}

std::span<const Knob> knobs() {
  using S = JobSettings;
  static const std::vector<Knob> table = {
      setting("Reducers",
              "How many reduce tasks there are, and so how many part files. With none, the maps write the "
              "output.",
              "mapreduce.job.reduces", &S::reduces, false, 0, limits::reduces),
      {"Nodes", "How many machines the cluster has.", false, 1, limits::nodes,
       [](const Scenario& scenario) { return scenario.cluster.nodes; },
       [](Scenario& scenario, std::int64_t value) { scenario.cluster.nodes = static_cast<int>(value); }},
      setting("Block size",
              "HDFS cuts files into blocks of this size, and each block usually gets its own map.",
              "dfs.blocksize", &S::block_size, true, 1, std::int64_t{1} << 40),
      setting("Replication", "How many nodes hold a copy of each block.", "dfs.replication", &S::replication,
              false, 1, 512),
      setting("Sort buffer", "A map’s memory for pairs. When it is nearly full, the map spills to disk.",
              "mapreduce.task.io.sort.mb", &S::sort_buffer_size, true, 64, std::int64_t{2047} << 20),
      {"Seed", "Decides where replicas go and when heartbeats come. It never changes the output.", false, 0,
       1'000'000'000, [](const Scenario& scenario) { return scenario.seed; },
       [](Scenario& scenario, std::int64_t value) { scenario.seed = value; }},
  };
  return table;
}

const Knob& reducers_knob() { return knobs().front(); }

}  // namespace mrlab::viz
