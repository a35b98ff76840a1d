#include "scenario/toml_table.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"

namespace mrlab {
namespace {

std::string describe(const toml::node& node) {
  if (node.is_table()) return "a table";
  if (node.is_array()) return "a list";
  if (const auto* text = node.as_string()) return "the text " + in_quotes(text->get());
  std::ostringstream shown;
  node.visit([&](const auto& value) { shown << value; });
  return shown.str();
}

}  // namespace

toml::table TomlTable::parse(std::string_view text, const Path& file) {
  if (!is_utf8(text) || text.find('\0') != std::string_view::npos) {
    fail("{} is not UTF-8 text; save it as UTF-8", file.string());
  }
  // toml++ limits the nesting of values, but not that of dotted keys, which would overflow the stack.
  static const RE2 deep_key(R"((?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){32}[=\]])");
  if (RE2::PartialMatch({text.data(), text.size()}, deep_key))
    fail("{} has a key that nests over 32 tables, which is the limit", file.string());
  try {
    return toml::parse(text, file.string());
  } catch (const toml::parse_error& error) {
    fail("{}:{}: {}", file.string(), error.source().begin.line, printable(error.description()));
  }
}

std::string TomlTable::where(const toml::node& node) {
  return fmt::format("{}:{}: ", *node.source().path, node.source().begin.line);
}

void TomlTable::blame(const toml::node& node, const std::function<void()>& check) {
  try {
    check();
  } catch (const Error& error) {
    fail("{}{}", where(node), error.what());
  }
}

TomlTable::TomlTable(const toml::table& table, const std::vector<std::string_view>& keys) : table_(table) {
  for (const auto& [key, node] : table) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    fail("{}unknown key {}; the nearest valid one here is {}", where(node), in_quotes(key.str()),
         nearest_name(key.str(), keys));
  }
}

void TomlTable::reject(std::string_view key, std::string_view expected) const {
  fail("{}{} must be {}, not {}", where(*find(key)), key, expected, describe(*find(key)));
}

void TomlTable::reject_choice(std::string_view key, std::string_view given,
                              const std::vector<std::string_view>& choices) const {
  fail("{}{} must be \"{}\", not {}; the nearest is {}", where(*find(key)), key,
       fmt::join(choices, "\" or \""), in_quotes(given), nearest_name(given, choices));
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
  if (table_.contains(key) && !table_[key].is_string()) reject(key, "text in quotes");
  return table_[key].value<std::string>();
}

std::optional<bool> TomlTable::flag(std::string_view key) const {
  if (table_.contains(key) && !table_[key].is_boolean()) reject(key, "true or false");
  return table_[key].value<bool>();
}

std::optional<std::int64_t> TomlTable::whole(std::string_view key, std::int64_t lowest,
                                             std::int64_t highest) const {
  const auto value = table_[key].value_exact<std::int64_t>();
  if (table_.contains(key) && !(value && *value >= lowest && *value <= highest)) {
    reject(key, fmt::format("a whole number from {} to {}", with_commas(lowest), with_commas(highest)));
  }
  return value;
}

std::optional<double> TomlTable::number(std::string_view key, double lowest, double highest) const {
  const auto value = table_[key].value<double>();
  if (table_.contains(key) && !(value && *value >= lowest && *value <= highest)) {
    reject(key, fmt::format("a number from {} to {}", lowest, highest));
  }
  return value;
}

std::vector<std::string> TomlTable::texts(std::string_view key) const {
  if (!table_.contains(key)) return {};
  const toml::array* list = table_[key].as_array();
  if (list == nullptr || !(list->empty() || list->is_homogeneous(toml::node_type::string))) {
    reject(key, R"(a list of texts, such as ["a", "b"])");
  }
  std::vector<std::string> values;
  for (const toml::node& item : *list) values.push_back(item.as_string()->get());
  return values;
}

const toml::table* TomlTable::table(std::string_view key) const {
  if (table_.contains(key) && !table_[key].is_table())
    reject(key, fmt::format("a table, begun with [{}]", key));
  return table_[key].as_table();
}

std::vector<const toml::table*> TomlTable::tables(std::string_view key) const {
  if (!table_.contains(key)) return {};
  if (const toml::table* only = table_[key].as_table()) return {only};
  if (!table_[key].is_array_of_tables()) reject(key, fmt::format("tables, each begun with [[{}]]", key));
  std::vector<const toml::table*> found;
  for (const toml::node& item : *table_[key].as_array()) found.push_back(item.as_table());
  return found;
}

}  // namespace mrlab
