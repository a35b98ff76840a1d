#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <ostream>

#include "base/utf8.h"
#include "filesystem/glob.h"
#include "filesystem/paths.h"
#include "shell/commands.h"
#include "shell/formats.h"

namespace mrlab::shell {
namespace {

std::string with_question_marks(std::string_view name) {
  std::string shown;
  while (!name.empty()) {
    const Utf8Char letter = first_char(name);
    const bool is_control = letter.code < 0x20 || (letter.code >= 0x7F && letter.code < 0xA0);
    shown += letter.valid && !is_control ? name.substr(0, letter.length) : "?";
    name.remove_prefix(letter.length);
  }
  return shown;
}

// As in Hadoop, columns widen as the listing goes on, and never narrow again.
class Listing {
 public:
  Listing(Call& call, Options options) : call_(call), options_(std::move(options)) {}

  void show(const Item& item) {
    item.is_folder() && !has("d") ? show_children(item) : show_group(std::span(&item, 1));
  }

 private:
  bool has(std::string_view option) const { return options_.contains(option); }
  bool is_recursive() const { return has("R") && !has("d"); }
  std::int64_t time_of(const Item& item) const {
    return has("u") ? item.status->accessed_ms : item.status->modified_ms;
  }

  void sort(std::vector<Item>& items) const {
    if (has("t") || has("S")) {
      const int sign = has("r") ? 1 : -1;
      std::ranges::sort(items, {}, [&, by_time = has("t")](const Item& item) {
        return std::pair(sign * (by_time ? time_of(item) : item.status->size), std::string_view(item.path));
      });
    } else if (has("r")) {
      std::ranges::reverse(items);
    }
  }

  void show_children(const Item& folder) {
    const bool is_streamed = is_recursive() && !has("t") && !has("S") && !has("r");
    std::vector<Item> items = is_streamed ? folder.children() : folder.sorted_children();
    if (!is_recursive()) {
      if (!items.empty() && !has("C")) call_.out << "Found " << items.size() << " items\n";
      sort(items);
    }

    const std::size_t group = is_streamed ? 100 : items.size();
    for (std::size_t first = 0; first < items.size(); first += group)
      show_group(std::span(items).subspan(first, std::min(group, items.size() - first)));
  }

  void show_group(std::span<const Item> items) {
    for (const Item& item : items) {
      size_width_ = std::max(size_width_, std::to_string(item.status->size).size());
      owner_width_ = std::max(owner_width_, item.status->owner.size());
      group_width_ = std::max(group_width_, item.status->group.size());
    }
    for (const Item& item : items) {
      call_.out << (has("C") ? item.shown : line_of(item)) << '\n';
      if (is_recursive() && item.is_folder()) call_.attempt([&] { show_children(item); });
    }
  }

  std::string line_of(const Item& item) const {
    const FileStatus& status = *item.status;
    return fmt::format(
        "{}{} {:>3} {:<{}} {:<{}} {:>{}} {} {}", status.is_folder ? 'd' : '-',
        permission_text(status.permissions), status.is_folder ? "-" : std::to_string(status.replication),
        status.owner, owner_width_, status.group, group_width_, size_text(status.size, has("h")), size_width_,
        local_time(time_of(item), "%F %R"), has("q") ? with_question_marks(item.shown) : item.shown);
  }

  Call& call_;
  Options options_;
  std::size_t size_width_ = 10;
  std::size_t owner_width_ = 1;
  std::size_t group_width_ = 1;
};

std::string stat_field(char letter, const FileStatus& status) {
  switch (letter) {
    case 'a':
      return fmt::format("{:o}", status.permissions);
    case 'A':
      return permission_text(status.permissions);
    case 'b':
      return std::to_string(status.size);
    case 'F':
      return status.is_folder ? "directory" : "regular file";
    case 'g':
      return status.group;
    case 'n':
      return last_name(status.path);
    case 'o':
      return std::to_string(status.block_size);
    case 'r':
      return std::to_string(status.replication);
    case 'u':
      return status.owner;
    case 'x':
      return utc_time(status.accessed_ms, "%F %T");
    case 'X':
      return std::to_string(status.accessed_ms);
    case 'y':
      return utc_time(status.modified_ms, "%F %T");
    case 'Y':
      return std::to_string(status.modified_ms);
    default:
      return {letter};
  }
}

bool passes(const Call& call, char flag, const Item& item) {
  switch (flag) {
    case 'd':
      return item.is_folder();
    case 'f':
      return !item.is_folder();
    case 's':
      return item.status->size > 0;
    case 'z':
      return item.status->size == 0;
    case 'r':
      return call.files.may_access(call.hdfs_path(item), may_read);
    case 'w':
      return call.files.may_access(call.hdfs_path(item), may_write);
    default:
      return true;
  }
}

// A part of find's expression. The parts run in order until one is false.
using Term = std::function<bool(const Item&)>;

Term name_term(const std::string& pattern, bool ignores_case) {
  const auto folded = [=](const std::string& name) {
    return ignores_case ? absl::AsciiStrToLower(name) : name;
  };
  glob_matches(pattern, "");  // A malformed pattern should fail once, and not for each path.
  return [=](const Item& item) { return glob_matches(folded(pattern), folded(last_name(item.path))); };
}

std::vector<Term> parse_terms(const std::vector<std::string>& words, std::ostream& out) {
  const auto print_term = [&out](char end) {
    return [&out, end](const Item& item) { return !(out << item.shown << end).fail(); };
  };
  std::vector<Term> terms;
  bool prints = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "-name" || *word == "-iname") {
      const std::string& option = *word;
      if (++word == words.end()) throw UsageError(option + " needs a pattern");
      terms.push_back(name_term(*word, option == "-iname"));
    } else if (*word == "-print" || *word == "-print0") {
      terms.emplace_back(print_term(*word == "-print" ? '\n' : '\0'));
      prints = true;
    } else if (*word != "-a" && *word != "-and") {
      fail("Unexpected argument: {}", *word);
    }
  }
  if (!prints) terms.emplace_back(print_term('\n'));
  return terms;
}

}  // namespace

void ls(Call& call) {
  Listing listing(
      call, call.take_options({0, any_number, {"C", "d", "h", "q", "R", "r", "t", "S", "u"}, {}, {"e"}}));
  if (call.arguments.empty()) call.arguments = {"."};
  call.for_each_argument([&](const Item& item) { listing.show(item); });
}

void stat(Call& call) {
  const bool is_recursive = call.take_options({1, any_number, {"R"}}).contains("R");
  const std::string format = call.arguments.front().find('%') != std::string::npos ? call.take_first() : "%y";
  call.check_argument_count({});
  const auto print = [&](const Item& item) {
    for (std::size_t at = 0; at < format.size(); ++at) {
      if (format[at] != '%') {
        call.out << format[at];
      } else if (++at < format.size()) {
        call.out << stat_field(format[at], *item.status);
      }
    }
    call.out << '\n';
  };
  call.for_each_argument([&](const Item& item) { call.visit_tree(item, is_recursive, print); });
}

void test(Call& call) {
  const Options options = call.take_options({1, 1, {"e", "d", "f", "s", "z", "w", "r"}});
  if (options.size() != 1)
    throw UsageError(options.empty() ? "No test flag given" : "Only one test flag is allowed");
  const auto check = [&](const Item& item) {
    if (!item.status || !passes(call, options.begin()->first.front(), item)) call.exit_status = 1;
  };
  call.for_each_argument(check, check);
}

void find(Call& call) {
  call.check_argument_count({});
  const auto expression =
      std::ranges::find_if(call.arguments, [](const std::string& word) { return word.starts_with('-'); });
  const std::vector<Term> terms = parse_terms({expression, call.arguments.end()}, call.out);
  call.arguments.erase(expression, call.arguments.end());
  if (call.arguments.empty()) call.arguments = {"."};
  const auto apply = [&](const Item& item) {
    for (const Term& term : terms) {
      if (!term(item)) return;
    }
  };
  call.for_each_argument([&](const Item& item) { call.visit_tree(item, true, apply); });
}

}  // namespace mrlab::shell
