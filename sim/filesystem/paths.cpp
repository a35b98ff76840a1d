#include "filesystem/paths.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "hdfs/layout.h"

namespace mrlab {

UriParts split_uri(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == 0 || colon == std::string_view::npos || text.find('/') != colon + 1)
    return {{}, {}, std::string(text)};
  std::size_t start = colon + 1;
  if (text.substr(start).starts_with("//")) start = std::min(text.find('/', start + 2), text.size());
  return {std::string(text.substr(0, colon)), std::string(text.substr(0, start)),
          std::string(text.substr(start))};
}

std::vector<std::string> names_in(std::string_view path) {
  return absl::StrSplit(std::string(path), '/', absl::SkipEmpty());
}

std::string resolve_path(std::string_view folder, std::string_view path) {
  std::vector<std::string> kept = names_in(path.starts_with('/') ? "" : folder);
  for (std::string& name : names_in(path)) {
    if (name == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (name != ".") {
      kept.push_back(std::move(name));
    }
  }
  return "/" + absl::StrJoin(kept, "/");
}

std::string parent_of(std::string_view path) {
  return std::string(path.substr(0, std::max<std::size_t>(path.rfind('/'), 1)));
}

std::string last_name(std::string_view path) { return std::string(base_name(path)); }

std::string child_of(std::string_view folder, std::string_view name) {
  return fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", name);
}

bool is_listed_before(std::string_view a, std::string_view b) {
  const auto as_signed = [](char byte) { return static_cast<signed char>(byte); };
  return std::ranges::lexicographical_compare(a, b, {}, as_signed, as_signed);
}

bool is_within(std::string_view path, std::string_view folder) {
  return path == folder || path.starts_with(child_of(folder, ""));
}

}  // namespace mrlab
