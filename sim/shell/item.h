#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "shell/volume.h"

namespace mrlab::shell {

inline constexpr std::string_view not_found = "No such file or directory";
inline constexpr std::string_view is_a_folder = "Is a directory";
inline constexpr std::string_view not_a_folder = "Is not a directory";
inline constexpr std::string_view already_exists = "File exists";
inline constexpr std::string_view io_error = "Input/output error";

// A path that a command works on.
struct Item {
  Volume* volume = nullptr;
  std::string shown;  // in the form that the user typed
  std::string path;   // absolute
  std::optional<FileStatus> status;

  // Takes `text` as it is, with no pattern in it.
  static Item at(Volume& volume, const std::string& text);
  // The matches of a pattern, or else the one item, whether it exists or not.
  static std::vector<Item> matching(Volume& volume, const std::string& pattern);

  bool is_folder() const { return status && status->is_folder; }
  // True for "a/", "." and "..".
  bool is_spelt_as_folder() const;
  Item child(const std::string& name) const;
  // In the order of their volume, and in that of their names.
  std::vector<Item> children() const;
  std::vector<Item> sorted_children() const;

  [[noreturn]] void fail_with(std::string_view reason) const { fail("`{}': {}", shown, reason); }
  // Fails unless there is a folder to create this in.
  void require_parent() const;
  // Fails for a folder.
  ContentPtr open() const;
};

}  // namespace mrlab::shell
