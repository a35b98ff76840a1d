#include <algorithm>
#include <functional>

#include "filesystem/paths.h"
#include "shell/commands.h"
#include "shell/copier.h"

namespace mrlab::shell {
namespace {

using Transfer = std::function<void(const Item& source, const Item& target)>;

// The last argument, or the home folder when there is only a source.
Item take_destination(Call& call) {
  const std::string text = call.arguments.size() < 2 ? "." : call.take_last();
  const std::vector<Item> matches = Item::matching(call.volume_of(text), text);
  if (matches.size() != 1) fail("`{}': {}", text, matches.empty() ? not_found : "Too many matches");
  return matches.front();
}

std::vector<Item> local_sources(Call& call) {
  std::vector<Item> sources;
  for (const std::string& text : call.arguments)
    call.attempt([&] { sources.push_back(call.local_item(text)); });
  return sources;
}

void check_destination(const Item& destination, std::size_t sources, bool replaces) {
  if (sources > 1) {
    if (!destination.is_folder()) destination.fail_with(destination.status ? not_a_folder : not_found);
  } else if (!destination.status) {
    destination.require_parent();
  } else if (!destination.is_folder() && !replaces) {
    destination.fail_with(already_exists);
  }
}

Item target_for(const std::string& source_name, const Item& destination) {
  if (!destination.status && destination.is_spelt_as_folder()) destination.fail_with(not_found);
  if (!destination.is_folder() || source_name.empty()) return destination;
  return destination.child(source_name);
}

void check_not_into_itself(const Item& source, const Item& target) {
  if (!source.is_folder() || source.volume != target.volume) return;
  if (target.path == source.path)
    fail("`{}' to `{}': are identical", source.shown, target.volume->uri_of(target.path));
  if (is_within(target.path, source.path))
    fail("`{}' to `{}': is a subdirectory of itself", source.shown, target.shown);
}

void transfer_each(Call& call, const std::vector<Item>& sources, const Item& destination, bool replaces,
                   const Transfer& transfer) {
  check_destination(destination, sources.size(), replaces);
  for (const Item& source : sources) {
    call.attempt([&] {
      if (!source.status) source.fail_with(not_found);
      const Item target = target_for(last_name(source.path), destination);
      check_not_into_itself(source, target);
      transfer(source, target);
    });
  }
}

void copy_each(Call& call, const std::vector<Item>& sources, const Item& destination,
               const CopyRules& rules) {
  Copier copier(call, rules);
  transfer_each(call, sources, destination, rules.replaces,
                [&](const Item& source, const Item& target) { copier.copy(source, target); });
  copier.flush();
}

// -d, -t and -q choose how Hadoop copies, and change no result.
CopyRules rules_from(const Options& options) {
  const bool preserves = options.contains("p");
  return {options.contains("f"), {preserves, preserves, preserves}, options.contains("l")};
}

void upload(Call& call, const CopyRules& rules) {
  const Item destination = take_destination(call);
  if (rules.removes_sources) call.hdfs_path(destination);
  if (call.arguments == std::vector<std::string>{"-"}) {
    const Item target = target_for("-", destination);
    Copier(call, rules).write(call.read_input(), target);
  } else {
    copy_each(call, local_sources(call), destination, rules);
  }
}

// Takes -p, or -p with letters for what to keep. No file here has ACLs (a) or extended attributes (x).
Preserved take_preserved(Call& call) {
  const auto end = std::ranges::find(call.arguments, "--");
  const auto option = std::find_if(call.arguments.begin(), end,
                                   [](const std::string& word) { return word.starts_with("-p"); });
  if (option == end) return {};
  const std::string letters = *option == "-p" ? "top" : option->substr(2);
  if (letters.find_first_not_of("topax") != std::string::npos) throw UsageError("Illegal option " + *option);
  call.arguments.erase(option);
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  return {has("t"), has("o"), has("pa")};
}

// Another command may be creating the same file.
void create_if_missing(Call& call, const std::string& path) {
  const JobSettings layout = call.settings.job();
  try {
    call.files.create_files(
        parent_of(path), {{last_name(path), content_of_bytes(""), layout.block_size, layout.replication, {}}},
        FileSystem::IfExists::fail);
  } catch (const Error&) {
    if (!call.files.status(path)) throw;
  }
}

}  // namespace

void put(Call& call) {
  upload(call, rules_from(call.take_options({1, any_number, {"f", "p", "l", "d"}, {"t", "q"}})));
}

void move_from_local(Call& call) {
  CopyRules rules = rules_from(call.take_options({1, any_number, {"f", "p", "l", "d"}, {"q"}}));
  rules.removes_sources = true;
  upload(call, rules);
}

void get(Call& call) {
  const Options options = call.take_options({1, any_number, {"f", "p", "ignoreCrc"}, {"t", "q"}, {"crc"}});
  const Item destination = call.local_item(call.arguments.size() < 2 ? "." : call.take_last());
  copy_each(call, call.expand_arguments(), destination, rules_from(options));
}

void cp(Call& call) {
  const Preserved preserved = take_preserved(call);
  const Options options = call.take_options({2, any_number, {"f", "d"}, {"t", "q"}});
  const Item destination = take_destination(call);
  copy_each(call, call.expand_arguments(), destination, {options.contains("f"), preserved});
}

void mv(Call& call) {
  call.take_options({2, any_number});
  const Item destination = take_destination(call);
  transfer_each(call, call.expand_arguments(), destination, false,
                [&](const Item& source, const Item& target) {
                  if (source.volume != target.volume) source.fail_with("Does not match target filesystem");
                  if (target.status) target.fail_with(already_exists);
                  if (!call.files.rename(call.hdfs_path(source), target.path)) source.fail_with(io_error);
                });
}

void append_to_file(Call& call) {
  if (call.arguments.size() < 2) fail("missing destination argument");
  call.take_options({2, any_number, {}, {}, {"n"}});
  const Item target = take_destination(call);
  const std::string& path = call.hdfs_path(target);
  if (target.is_folder()) fail("Cannot append to directory {}; already exists as a directory.", path);
  if (!target.status) create_if_missing(call, path);
  if (std::ranges::count(call.arguments, "-") > 0) {
    if (call.arguments.size() > 1) fail("stdin (-) must be the sole input argument when present");
    call.files.append(path, call.read_input());
    return;
  }
  for (const Item& source : local_sources(call)) call.files.append(path, source.open());
}

}  // namespace mrlab::shell
