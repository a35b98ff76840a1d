#pragma once

#include <functional>
#include <iosfwd>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "shell/item.h"
#include "shell/settings.h"

namespace mrlab::shell {

// An Error fails one path, and the command goes on with the next. A UsageError ends the command.
using UsageError = std::invalid_argument;

// The options that a command takes, without their dash.
struct Syntax {
  int least_arguments = 1;
  int most_arguments = std::numeric_limits<int>::max();
  std::vector<std::string_view> flags = {};
  std::vector<std::string_view> with_value = {};
  std::vector<std::string_view> unsupported = {};  // Hadoop has them, and mrlab does not
};
inline constexpr int any_number = std::numeric_limits<int>::max();

using Options = std::map<std::string, std::string, std::less<>>;
using Visit = std::function<void(const Item&)>;

struct Streams {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
};

// One run of one command.
class Call : public Streams {
 public:
  Call(const Workspace& workspace, const Scenario& scenario, Settings given, std::string name,
       std::vector<std::string> words, Streams streams);

  // Takes the options from the front of `arguments`, and checks how many are left.
  Options take_options(const Syntax& syntax);
  void check_argument_count(const Syntax& syntax) const;
  std::string take_first();
  std::string take_last();

  // HDFS, unless `text` is a file: URI.
  Volume& volume_of(const std::string& text);
  Item local_item(const std::string& text);
  bool is_local(const Item& item) const { return item.volume == local_.get(); }
  // Fails for a local item.
  const std::string& hdfs_path(const Item& item) const;
  ContentPtr read_input() const { return content_of_stream(in, home); }

  // What `arguments` name, existing or not.
  std::vector<Item> expand_arguments();
  // Visits each of those that exists. Without `if_missing`, the others are errors.
  void for_each_argument(const Visit& visit, const Visit& if_missing = {});
  // Parents come first.
  void visit_tree(const Item& top, bool is_recursive, const Visit& visit);

  // Reports a failure of `work`, and returns false for one.
  bool attempt(const std::function<void()>& work);
  void warn(std::string_view message) const;

  const Scenario& site;
  const Path home;
  const Settings settings;
  FileSystem files;
  std::vector<std::string> arguments;
  bool ignores_missing = false;  // paths, and patterns without a match
  int exit_status = 0;

 private:
  std::string name_;
  std::unique_ptr<Volume> hdfs_;
  std::unique_ptr<Volume> local_;
};

}  // namespace mrlab::shell
