#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <regex>

#include "shell/commands.h"

namespace mrlab::shell {
namespace {

// A mode as chmod takes it. As in Hadoop, only the last clause for each class of users counts.
class ModeChange {
 public:
  explicit ModeChange(const std::string& text) {
    const std::regex octal(R"(\s*\+?([01]?[0-7]{3})\s*)");
    const std::regex clause(R"(\s*([ugoa]*)[-+=]*([-+=])([rwxXt]+)\s*)");
    const auto refuse = [&] {
      throw UsageError(fmt::format("chmod : mode '{}' does not match the expected pattern.", text));
    };
    std::smatch parts;
    if (text.size() > 200 || text.empty() || text.front() == ',') refuse();
    if (std::regex_match(text, parts, octal)) {
      whole_ = std::stoi(parts[1], nullptr, 8);
      return;
    }
    const std::vector<std::string> pieces = absl::StrSplit(text, ',', absl::SkipEmpty());
    for (const std::string& piece : pieces) {
      if (!std::regex_match(piece, parts, clause)) refuse();
      add_clause(parts[1], parts.str(2).front(), parts[3]);
    }
  }

  int applied_to(const FileStatus& status) const {
    if (whole_) return *whole_;
    const bool takes_x = status.is_folder || (status.permissions & 0111) != 0;
    int permissions = status.permissions;
    for (const Clause& clause : clauses_) {
      const auto has = [&](char letter) { return clause.letters.find(letter) != std::string::npos; };
      const int bits = ((has('r') ? 0444 : 0) | (has('w') ? 0222 : 0) | (has('t') ? sticky_bit : 0) |
                        (has('x') || (has('X') && takes_x) ? 0111 : 0)) &
                       clause.mask;
      if (clause.operation == '=') permissions &= ~clause.mask;
      permissions = clause.operation == '-' ? permissions & ~bits : permissions | bits;
    }
    return permissions;
  }

 private:
  struct Clause {
    char users;
    int mask;
    char operation = '+';
    std::string letters = {};
  };

  void add_clause(const std::string& users, char operation, const std::string& letters) {
    const bool is_for_all = users.find_first_of("ugo") == std::string::npos;
    for (Clause& clause : clauses_) {
      if (is_for_all || users.find(clause.users) != std::string::npos)
        clause = {clause.users, clause.mask, operation, letters};
    }
  }

  std::optional<int> whole_;
  std::array<Clause, 3> clauses_ = {{{'u', 0700}, {'g', 0070}, {'o', sticky_bit | 0007}}};
};

bool has_only_name_letters(const std::string& name) {
  return std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("-+_./@").find(letter) != std::string_view::npos;
  });
}

void change_each(Call& call, bool is_recursive, std::string_view what, const Visit& change) {
  call.for_each_argument([&](const Item& top) {
    call.hdfs_path(top);
    call.visit_tree(top, is_recursive, [&](const Item& item) {
      try {
        change(item);
      } catch (const Error& error) {
        fail("changing {} of '{}': {}", what, item.shown, error.what());
      }
    });
  });
}

void change_owners(Call& call, bool is_recursive, const std::string& owner, const std::string& group) {
  change_each(call, is_recursive, "ownership", [&](const Item& item) {
    const std::string new_owner = owner == item.status->owner ? "" : owner;
    const std::string new_group = group == item.status->group ? "" : group;
    if (!new_owner.empty() || !new_group.empty()) call.files.set_owner(item.path, new_owner, new_group);
  });
}

int take_replication(Call& call) {
  const std::string text = call.take_first();
  int replication = 0;
  if (!absl::SimpleAtoi(text, &replication)) {
    call.warn("Illegal replication, a positive integer expected");
    throw UsageError(fmt::format("For input string: \"{}\"", text));
  }
  if (replication < 1) throw UsageError("replication must be >= 1");
  return replication;
}

}  // namespace

void chmod(Call& call) {
  // A mode such as -w looks like an option, so -R is the only one, before the mode or after it.
  const auto options_end =
      std::ranges::find_if(call.arguments, [](const std::string& word) { return !word.starts_with('-'); });
  const auto kept_end = std::remove(call.arguments.begin(), options_end, "-R");
  const bool is_recursive = kept_end != options_end;
  call.arguments.erase(std::remove(call.arguments.begin(), kept_end, "--"), options_end);
  call.check_argument_count({2});
  const ModeChange change(call.take_first());
  change_each(call, is_recursive, "permissions", [&](const Item& item) {
    const int permissions = change.applied_to(*item.status);
    if (permissions != item.status->permissions) call.files.set_permissions(item.path, permissions);
  });
}

void chown(Call& call) {
  const bool is_recursive = call.take_options({2, any_number, {"R"}}).contains("R");
  const std::string text = call.take_first();
  const std::pair<std::string, std::string> names = absl::StrSplit(text, absl::MaxSplits(':', 1));
  if (!has_only_name_letters(names.first + names.second))
    throw UsageError(fmt::format("'{}' does not match expected pattern for [owner][:group].", text));
  if (names.first.empty() && names.second.empty())
    throw UsageError(fmt::format("'{}' does not specify owner or group.", text));
  change_owners(call, is_recursive, names.first, names.second);
}

void chgrp(Call& call) {
  const bool is_recursive = call.take_options({2, any_number, {"R"}}).contains("R");
  const std::string group = call.take_first();
  if (group.empty() || !has_only_name_letters(group))
    throw UsageError(fmt::format("'{}' does not match expected pattern for group", group));
  change_owners(call, is_recursive, "", group);
}

void setrep(Call& call) {
  const bool waits = call.take_options({2, any_number, {"R", "w"}}).contains("w");
  const int replication = take_replication(call);
  std::vector<Item> changed;
  call.for_each_argument([&](const Item& top) {
    call.hdfs_path(top);
    call.visit_tree(top, true, [&](const Item& item) {
      if (item.is_folder()) return;
      call.files.set_replication(item.path, replication);
      call.out << "Replication " << replication << " set: " << item.shown << '\n';
      if (waits) changed.push_back(item);
    });
  });
  for (const Item& item : changed) {
    // Hadoop would wait for ever.
    if (const int nodes = call.site.cluster.nodes; replication > nodes && item.status->size > 0)
      item.fail_with(fmt::format("cannot have {} replicas on {} nodes", replication, nodes));
    call.out << "Waiting for " << item.shown << " ... done\n";
  }
}

}  // namespace mrlab::shell
