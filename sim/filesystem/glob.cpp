#include "filesystem/glob.h"

#include <fnmatch.h>

#include <algorithm>
#include <clocale>
#include <map>

#include "base/error.h"
#include "filesystem/paths.h"

namespace mrlab {
namespace {

constexpr std::size_t most_alternatives = 100'000;
constexpr std::size_t most_bytes_written_out = 64 << 20;

// While this lives, fnmatch() on this thread takes a UTF-8 sequence for one character.
class Utf8Locale {
 public:
  Utf8Locale() : locale_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), previous_(::uselocale(locale_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    ::uselocale(previous_);
    if (locale_ != nullptr) ::freelocale(locale_);
  }

 private:
  locale_t locale_;
  locale_t previous_;
};

// The first of `letters`, at or after `from`, that has no backslash before it.
std::size_t find_unescaped(const std::string& text, std::string_view letters, std::size_t from = 0) {
  for (std::size_t at = from; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (letters.find(text[at]) != std::string_view::npos) return at;
  }
  return std::string::npos;
}

[[noreturn]] void fail_unclosed(std::string_view what, const std::string& pattern) {
  const std::string name = last_name(pattern);
  fail("Illegal file pattern: error parsing regexp: Unclosed {} at pos {}: `{}`", what, name.size(), name);
}

// Where the group that opens at `open` has its own commas and its end.
std::vector<std::size_t> group_cuts(const std::string& pattern, std::size_t open) {
  std::vector<std::size_t> cuts;
  for (std::size_t at = open, depth = 1; depth > 0;) {
    at = find_unescaped(pattern, "{,}", at + 1);
    if (at == std::string::npos) fail_unclosed("group", pattern);
    if (pattern[at] == '{') ++depth;
    if (depth == 1) cuts.push_back(at);
    if (pattern[at] == '}') --depth;
  }
  return cuts;
}

std::vector<std::string> without_groups(const std::string& whole) {
  std::vector<std::string> done;
  std::size_t bytes = 0;
  for (std::vector<std::string> waiting = {whole}; !waiting.empty();) {
    const std::string pattern = std::move(waiting.back());
    waiting.pop_back();
    const std::size_t open = find_unescaped(pattern, "{");
    if (open == std::string::npos) {
      const std::size_t bracket = find_unescaped(pattern, "[");
      if (bracket != std::string::npos && find_unescaped(pattern, "]", bracket) == std::string::npos)
        fail_unclosed("character class", pattern);
      done.push_back(pattern);

      continue;
    }
    const std::vector<std::size_t> cuts = group_cuts(pattern, open);
    for (std::size_t start = open + 1; const std::size_t cut : cuts) {
      waiting.push_back(pattern.substr(0, open) + pattern.substr(start, cut - start) +
                        pattern.substr(cuts.back() + 1));
      start = cut + 1;
      bytes += waiting.back().size();
      if (done.size() + waiting.size() > most_alternatives || bytes > most_bytes_written_out)
        fail("Illegal file pattern: it has too many alternatives");
    }
  }
  return done;
}

std::vector<FileStatus> matching_children(const std::string& folder, const std::string& pattern,
                                          const GlobSource& source) {
  if (!has_wildcard(pattern)) {
    const std::optional<FileStatus> child = source.status(child_of(folder, without_escapes(pattern)));
    return child ? std::vector{*child} : std::vector<FileStatus>{};
  }
  std::vector<FileStatus> children = source.list(folder, pattern.substr(0, pattern.find_first_of("*?[\\")));
  const Utf8Locale utf8;
  std::erase_if(children, [&](const FileStatus& child) {
    return ::fnmatch(pattern.c_str(), last_name(child.path).c_str(), 0) != 0;
  });
  return children;
}

}  // namespace

bool has_wildcard(const std::string& pattern) { return find_unescaped(pattern, "*?[{") != std::string::npos; }

std::string without_escapes(const std::string& pattern) {
  std::string plain;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '\\' && at + 1 < pattern.size()) ++at;
    plain += pattern[at];
  }
  return plain;
}

bool glob_matches(const std::string& pattern, const std::string& name) {
  const Utf8Locale utf8;
  return std::ranges::any_of(without_groups(pattern), [&](const std::string& simple) {
    return ::fnmatch(simple.c_str(), name.c_str(), 0) == 0;
  });
}

std::vector<FileStatus> expand_glob(const std::string& pattern, const GlobSource& source) {
  if (!has_wildcard(pattern)) return matching_children("/", pattern.substr(1), source);
  std::map<std::string, FileStatus> found;
  for (const std::string& simple : without_groups(pattern)) {
    std::vector<FileStatus> level = {source.status("/").value()};
    for (const std::string& name : names_in(simple)) {
      std::vector<FileStatus> next;
      for (const FileStatus& parent : level) {
        if (parent.is_folder)
          std::ranges::move(matching_children(parent.path, name, source), std::back_inserter(next));
      }
      level = std::move(next);
    }
    for (const FileStatus& match : level) found.emplace(match.path, match);
  }
  std::vector<FileStatus> matches;
  matches.reserve(found.size());
  for (auto& [path, match] : found) matches.push_back(std::move(match));
  return matches;
}

}  // namespace mrlab
