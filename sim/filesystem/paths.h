#pragma once

#include <string>
#include <string_view>
#include <vector>

// Paths as text, with slashes between names.
namespace mrlab {

// "hdfs://host:9000/a" has the scheme "hdfs", the prefix "hdfs://host:9000" and the path "/a".
struct UriParts {
  std::string scheme;
  std::string prefix;
  std::string path;
};
UriParts split_uri(std::string_view text);

// Absolute, and without ".", ".." or a needless slash. A ".." that would leave the root stays.
std::string resolve_path(std::string_view folder, std::string_view path);

std::vector<std::string> names_in(std::string_view path);
// These take resolved paths. The root is its own parent, and has an empty name.
std::string parent_of(std::string_view path);
std::string last_name(std::string_view path);
std::string child_of(std::string_view folder, std::string_view name);
// The order of the NameNode, which compares signed bytes: names that start outside ASCII come first.
bool is_listed_before(std::string_view a, std::string_view b);
// True for the folder itself too.
bool is_within(std::string_view path, std::string_view folder);

}  // namespace mrlab
