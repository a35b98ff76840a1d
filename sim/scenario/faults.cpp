#include "scenario/faults.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "scenario/scenario.h"

namespace mrlab {
namespace {

std::vector<std::string_view> keys_of(FaultKind kind) {
  switch (kind) {
    case FaultKind::kill:
      return {"kind", "at", "for", "node", "rack", "nodes"};
    case FaultKind::revive:
      return {"kind", "at", "node", "rack"};
    case FaultKind::slow:
    case FaultKind::slow_processor:
    case FaultKind::slow_disk:
      return {"kind", "at", "for", "node", "rack", "nodes", "factor"};
    case FaultKind::cut:
      return {"kind", "at", "for", "rack"};
    case FaultKind::reconnect:
      return {"kind", "at", "rack"};
    case FaultKind::fail:
      return {"kind", "at", "task", "attempts"};
    case FaultKind::corrupt:
      break;
  }
  return {"kind", "at", "file", "block", "node", "replicas"};
}

std::string_view count_key(FaultKind kind) {
  if (kind == FaultKind::fail) return "attempts";
  return kind == FaultKind::corrupt ? "replicas" : "nodes";
}

// "node3" is 2.
std::optional<int> place_in(std::string_view name, std::string_view word) {
  const std::optional<int> number = number_in(name, word);
  return number >= 1 ? std::optional(*number - 1) : std::nullopt;
}

std::optional<int> read_place(const TomlTable& table, std::string_view key) {
  const std::optional<std::string> name = table.text(key);
  if (name && !place_in(*name, key)) {
    fail("{0}{1} must be a name such as \"{1}2\", not {2}", TomlTable::where(*table.find(key)), key,
         in_quotes(*name));
  }
  return name ? place_in(*name, key) : std::nullopt;
}

void check_whole(const Fault& fault, const TomlTable& table) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) fail("{}a {} fault needs {}", fault.origin, in_quotes(name_of(fault.kind)), what);
  };
  const auto has = [&](std::string_view key) { return table.find(key) != nullptr; };
  if (fault.kind == FaultKind::fail) {
    require(fault.task == "master" || number_in(fault.task, "map ") || number_in(fault.task, "reduce "),
            R"(a task, such as "map 0", "reduce 1" or "master")");
    require(!has("at") || !has("attempts"),
            "either at, for the attempt that runs then, or attempts, but not both");
  } else if (fault.kind == FaultKind::corrupt) {
    require(!fault.file.empty(), "the name of a file");
    require(!has("node") || !has("replicas"), "either node or replicas, but not both");
  } else if (fault.kind == FaultKind::cut || fault.kind == FaultKind::reconnect) {
    require(has("rack"), "a rack");
  } else {
    require(std::ranges::count_if(name_list("node", "rack", "nodes"), has) == 1,
            fault.kind == FaultKind::revive ? "either a node or a rack" : "one of node, rack and nodes");
    require(has("factor") || !fault.is_slowdown(), "a factor: how many times slower");
  }
}

std::optional<double> number_within(std::string_view text, double lowest, double highest) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_valid =
      error == std::errc() && end == text.data() + text.size() && number >= lowest && number <= highest;
  return is_valid ? std::optional(number) : std::nullopt;
}

Fault fault_of_option(FaultKind kind, std::string_view place, std::string_view seconds) {
  Fault fault{.kind = kind, .node = place_in(place, "node"), .rack = place_in(place, "rack")};
  fault.origin = fmt::format("--{}: ", name_of(kind));
  if (!fault.node && !fault.rack)
    fail("{}{} is not a name such as node2 or rack1", fault.origin, in_quotes(place));
  const std::optional<double> at = number_within(seconds, 0, latest_fault_seconds);
  if (!at) {
    fail("{}the time must be from 0 to {} seconds, not {}", fault.origin,
         with_commas(static_cast<std::int64_t>(latest_fault_seconds)), in_quotes(seconds));
  }
  fault.at = from_seconds(*at);
  return fault;
}

}  // namespace

Fault read_fault(const toml::table& source) {
  std::vector<std::string_view> any_key;
  for (const FaultKind kind : {FaultKind::slow, FaultKind::fail, FaultKind::corrupt})
    std::ranges::copy(keys_of(kind), std::back_inserter(any_key));
  const std::optional<FaultKind> kind = TomlTable(source, any_key).choice<FaultKind>("kind");
  if (!kind) fail(R"({}a fault needs a kind, such as "kill" or "slow")", TomlTable::where(source));

  const TomlTable table(source, keys_of(*kind));
  Fault fault{.kind = *kind, .node = read_place(table, "node"), .rack = read_place(table, "rack")};
  fault.origin = TomlTable::where(source);
  if (const auto at = table.number("at", 0, latest_fault_seconds)) fault.at = from_seconds(*at);
  if (const auto lasts = table.number("for", 0.001, latest_fault_seconds)) fault.lasts = from_seconds(*lasts);
  fault.count = static_cast<int>(table.whole(count_key(*kind), 1, limits::nodes).value_or(1));
  fault.factor = table.number("factor", 1, largest_slowdown).value_or(1);
  fault.task = table.text("task").value_or("");
  fault.file = table.text("file").value_or("");
  fault.block = static_cast<int>(table.whole("block", 0, limits::blocks).value_or(0));
  check_whole(fault, table);
  for (const char* word : {"map ", "reduce "}) {
    if (const std::optional<int> number = number_in(fault.task, word))
      fault.task = fmt::format("{}{}", word, *number);
  }
  return fault;
}

std::string fault_as_toml(const Fault& fault, std::string (*quoted)(const std::string&)) {
  std::string text = fmt::format("\n[[fault]]\nkind = \"{}\"\n", name_of(fault.kind));
  const auto add = [&text](std::string_view key, const auto& value) {
    text += fmt::format("{} = {}\n", key, value);
  };
  if (fault.node) add("node", quoted(node_name(*fault.node)));
  if (fault.rack) add("rack", quoted(rack_name(*fault.rack)));
  if (fault.kind == FaultKind::fail) add("task", quoted(fault.task));
  if (fault.kind == FaultKind::corrupt) {
    add("file", quoted(fault.file));
    add("block", fault.block);
  }
  if (!fault.node && !fault.rack && (fault.kind != FaultKind::fail || !fault.at))
    add(count_key(fault.kind), fault.count);
  if (fault.is_slowdown()) add("factor", fault.factor);
  if (fault.at) add("at", to_seconds(*fault.at));
  if (fault.lasts) add("for", to_seconds(*fault.lasts));
  return text;
}

Fault parse_kill(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == std::string_view::npos)
    fail("--kill takes NODE@SECONDS, such as node2@10, not {}", in_quotes(text));
  return fault_of_option(FaultKind::kill, text.substr(0, at), text.substr(at + 1));
}

Fault parse_slow(std::string_view text) {
  const std::size_t at = text.find('@');
  const std::string_view change = text.substr(0, at);
  const std::size_t equals = change.find('=');
  if (equals == std::string_view::npos)
    fail("--slow takes NODE=FACTOR, such as node2=5, not {}", in_quotes(text));
  Fault fault = fault_of_option(FaultKind::slow, change.substr(0, equals),
                                at == std::string_view::npos ? "0" : text.substr(at + 1));
  const std::optional<double> factor = number_within(change.substr(equals + 1), 1, largest_slowdown);
  if (!factor) {
    fail("--slow: the factor says how many times slower, and must be from 1 to {}, not {}", largest_slowdown,
         in_quotes(change.substr(equals + 1)));
  }
  fault.factor = *factor;
  return fault;
}

}  // namespace mrlab
