#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "base/file.h"

namespace mrlab {

// Reads a user's TOML table. Every complaint starts with the file and the line.
class TomlTable {
 public:
  static toml::table parse(std::string_view text, const Path& file);
  static std::string where(const toml::node& node);
  // Runs `check`, and puts the node's place before the message of any Error from it.
  static void blame(const toml::node& node, const std::function<void()>& check);

  // Fails on any key that is not among `keys`, giving the nearest.
  TomlTable(const toml::table& table, const std::vector<std::string_view>& keys);

  const toml::node* find(std::string_view key) const { return table_.get(key); }
  std::optional<std::string> text(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<std::int64_t> whole(std::string_view key, std::int64_t lowest, std::int64_t highest) const;
  std::optional<double> number(std::string_view key, double lowest, double highest) const;
  std::vector<std::string> texts(std::string_view key) const;
  const toml::table* table(std::string_view key) const;
  // One table, or an array of them.
  std::vector<const toml::table*> tables(std::string_view key) const;

  template <class E>
  std::optional<E> choice(std::string_view key) const {
    const std::optional<std::string> name = text(key);
    if (name && !from_name<E>(*name)) reject_choice(key, *name, {names_of<E>.begin(), names_of<E>.end()});
    return name ? from_name<E>(*name) : std::nullopt;
  }

 private:
  [[noreturn]] void reject(std::string_view key, std::string_view expected) const;
  [[noreturn]] void reject_choice(std::string_view key, std::string_view given,
                                  const std::vector<std::string_view>& choices) const;

  const toml::table& table_;
};

}  // namespace mrlab
