#include "shell/call.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "base/numbers.h"
#include "filesystem/paths.h"

namespace mrlab::shell {
namespace {

bool has(const std::vector<std::string_view>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

Call::Call(const Workspace& workspace, const Scenario& scenario, Settings given, std::string name,
           std::vector<std::string> words, Streams streams)
    : Streams(streams),
      site(scenario),
      home(workspace.home()),
      settings(std::move(given)),
      files(workspace, scenario),
      arguments(std::move(words)),
      name_(std::move(name)),
      hdfs_(hdfs_volume(files)),
      local_(local_volume(home)) {
  files.set_umask(settings.umask());
}

Options Call::take_options(const Syntax& syntax) {
  Options options;
  while (!arguments.empty() && arguments.front().starts_with('-') && arguments.front() != "-") {
    const std::string name = take_first().substr(1);
    if (name == "-") break;
    if (has(syntax.unsupported, name))
      throw UsageError(fmt::format("mrlab does not support the option -{}", name));
    if (!has(syntax.flags, name) && !has(syntax.with_value, name))
      throw UsageError("Illegal option -" + name);
    const bool has_value = has(syntax.with_value, name) && count_of(arguments) > syntax.least_arguments &&
                           !arguments.front().starts_with('-');
    options[name] = has_value ? take_first() : "";
  }
  check_argument_count(syntax);
  return options;
}

void Call::check_argument_count(const Syntax& syntax) const {
  const int count = count_of(arguments);
  if (count < syntax.least_arguments)
    throw UsageError(
        fmt::format("Not enough arguments: expected {} but got {}", syntax.least_arguments, count));
  if (count > syntax.most_arguments)
    throw UsageError(fmt::format("Too many arguments: expected {} but got {}", syntax.most_arguments, count));
}

std::string Call::take_first() {
  std::string first = std::move(arguments.front());
  arguments.erase(arguments.begin());
  return first;
}

std::string Call::take_last() {
  std::string last = std::move(arguments.back());
  arguments.pop_back();
  return last;
}

Volume& Call::volume_of(const std::string& text) {
  const std::string scheme = split_uri(text).scheme;
  if (scheme == "file") return *local_;
  if (!scheme.empty() && scheme != "hdfs") fail("No FileSystem for scheme \"{}\"", scheme);
  return *hdfs_;
}

Item Call::local_item(const std::string& text) { return Item::at(*local_, split_uri(text).path); }

const std::string& Call::hdfs_path(const Item& item) const {
  if (is_local(item)) item.fail_with("mrlab does this only in HDFS");
  return item.path;
}

std::vector<Item> Call::expand_arguments() {
  std::vector<Item> items;
  for (const std::string& text : arguments) {
    attempt([&] {
      std::vector<Item> matches = Item::matching(volume_of(text), text);
      if (matches.empty() && !ignores_missing) fail("`{}': {}", text, not_found);
      std::ranges::move(matches, std::back_inserter(items));
    });
  }
  return items;
}

void Call::for_each_argument(const Visit& visit, const Visit& if_missing) {
  for (const Item& item : expand_arguments()) {
    if (!item.status && ignores_missing) continue;
    attempt([&] {
      if (!item.status && !if_missing) item.fail_with(not_found);
      (item.status ? visit : if_missing)(item);
    });
  }
}

void Call::visit_tree(const Item& top, bool is_recursive, const Visit& visit) {
  attempt([&] {
    visit(top);
    if (!is_recursive || !top.is_folder()) return;
    for (const Item& child : top.children()) visit_tree(child, true, visit);
  });
}

bool Call::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::runtime_error& error) {
    warn(error.what());
    exit_status = 1;
    return false;
  }
}

void Call::warn(std::string_view message) const { err << name_ << ": " << message << '\n'; }

}  // namespace mrlab::shell
