#include "shell/fs_shell.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "shell/commands.h"

namespace mrlab::shell {
namespace {

constexpr int wrong_usage = 255;
constexpr std::string_view usage_prefix = "Usage: hadoop fs [generic options]";
constexpr std::string_view put_usage =
    "[-f] [-p] [-l] [-d] [-t <thread count>] [-q <thread pool queue size>] <localsrc> ... <dst>";
constexpr std::string_view get_usage =
    "[-f] [-p] [-crc] [-ignoreCrc] [-t <thread count>] [-q <thread pool queue size>] <src> ... <localdst>";

struct Command {
  std::string_view name;
  void (*run)(Call&);
  std::string_view usage;
  std::string_view help;
  std::string_view implied_option = {};  // of an old spelling, whose `help` is the new one
};

void help(Call& call);
void usage(Call& call);

// The usage lines are Hadoop's, so they show the few options that mrlab refuses too.
constexpr auto commands = std::to_array<Command>({
    {"appendToFile", append_to_file, "[-n] <localsrc> ... <dst>",
     "Adds local files, or standard input for -, to the end of <dst>. Not supported: -n."},
    {"cat", cat, "[-ignoreCrc] <src> ...", "Prints files."},
    {"chgrp", chgrp, "[-R] GROUP PATH...", "Sets the group; with -R, of all below too."},
    {"chmod", chmod, "[-R] <MODE[,MODE]... | OCTALMODE> PATH...",
     "Sets permissions, such as 750 or u+x,go-w; with -R, of all below too."},
    {"chown", chown, "[-R] [OWNER][:[GROUP]] PATH...",
     "Sets the owner, the group or both; with -R, of all below too."},
    {"copyFromLocal", put, put_usage, "Another name for -put."},
    {"copyToLocal", get, get_usage, "Another name for -get."},
    {"count", count, "[-q] [-h] [-v] [-t [<storage type>]] [-u] [-x] [-e] [-s] <path> ...",
     "Prints how many folders, files and bytes a path holds. -q adds quotas, -u gives only\n"
     "those, -h shortens numbers, -v adds headings. Not supported: -t, -e, -s."},
    {"cp", cp, "[-f] [-p | -p[topax]] [-d] [-t <thread count>] [-q <thread pool queue size>] <src> ... <dst>",
     "Copies files and folders. -f replaces files; -p keeps times, owner and permissions."},
    {"df", df, "[-h] [<path> ...]", "Prints the cluster's capacity, and how much of it is used."},
    {"du", du, "[-s] [-h] [-v] [-x] <path> ...",
     "Prints each child's size, then its size with all replicas. -s gives one sum, -h shortens\n"
     "numbers, -v adds headings."},
    {"dus", du, "", "du -s", "-s"},
    {"expunge", expunge, "[-immediate] [-fs <path>]",
     "Deletes trash older than fs.trash.interval minutes, and starts that clock for the rest.\n"
     "-immediate deletes all of it."},
    {"find", find, "<path> ... <expression> ...",
     "Prints the paths below <path> that match. Knows -name, -iname, -print, -print0 and -a."},
    {"get", get, get_usage,
     "Copies from HDFS to this machine. -f replaces files; -p keeps times and permissions.\n"
     "Not supported: -crc."},
    {"getmerge", getmerge, "[-nl] [-skip-empty-file] <src> <localdst>",
     "Joins a folder's files into one local file. -nl ends each with a line break."},
    {"head", head, "<file>", "Prints the first 1024 bytes."},
    {"help", help, "[cmd ...]", "Explains these commands, or all."},
    {"ls", ls, "[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [-e] [<path> ...]",
     "Lists permissions, replicas, owner, group, size, time and path. -R goes into folders,\n"
     "-d shows a folder itself, -C only paths, -h short sizes, -q ? for unprintable characters,\n"
     "-u access times. -t sorts by time, -S by size, -r backwards. Not supported: -e."},
    {"lsr", ls, "", "ls -R", "-R"},
    {"mkdir", mkdir, "[-p] <path> ...",
     "Makes folders. -p makes parents too, and accepts a folder that exists."},
    {"moveFromLocal", move_from_local, "[-f] [-p] [-l] [-d] <localsrc> ... <dst>",
     "As -put, and deletes each local file once HDFS has it."},
    {"mv", mv, "<src> ... <dst>", "Renames, or moves into a folder. No block is copied."},
    {"put", put, put_usage,
     "Copies local files and folders, or standard input for -, into HDFS. -f replaces files,\n"
     "-p keeps times, owner and permissions, -l makes one replica."},
    {"rm", rm, "[-f] [-r|-R] [-skipTrash] [-safely] <src> ...",
     "Deletes, or moves to the trash if fs.trash.interval is above 0. -r takes folders, -f\n"
     "accepts missing paths, -safely asks first when there are many files."},
    {"rmdir", rmdir, "[--ignore-fail-on-non-empty] <dir> ...", "Deletes empty folders."},
    {"rmr", rm, "", "-rm -r", "-r"},
    {"setrep", setrep, "[-R] [-w] <rep> <path> ...",
     "Sets the number of replicas of every file below <path>."},
    {"stat", stat, "[format] <path> ...",
     "Prints the format, at first %y. %n name, %F kind, %b size, %o block size, %r replicas,\n"
     "%u owner, %g group, %a and %A permissions, %y and %Y modified, %x and %X accessed."},
    {"tail", tail, "[-f] [-s <sleep interval>] <file>",
     "Prints the last 1024 bytes. -f goes on to print what is added, every -s milliseconds."},
    {"test", test, "-[defswrz] <path>",
     "Exits with 0 if the path exists (-e), is a folder (-d) or a file (-f), has bytes (-s) or\n"
     "none (-z), may be read (-r) or written (-w)."},
    {"text", text, "[-ignoreCrc] <src> ...", "Prints files, decompressing those that need it."},
    {"touch", touch, "[-a] [-m] [-t TIMESTAMP (yyyyMMdd:HHmmss) ] [-c] <path> ...",
     "Sets the access (-a) and modification (-m) times. Creates a missing file, unless -c."},
    {"touchz", touchz, "<path> ...", "Creates empty files."},
    {"usage", usage, "[cmd ...]", "Prints how these commands, or all, are written."},
});

constexpr auto unsupported_commands = std::to_array<std::string_view>(
    {"-checksum", "-concat", "-createSnapshot", "-deleteSnapshot", "-getfacl", "-getfattr", "-moveToLocal",
     "-renameSnapshot", "-setfacl", "-setfattr", "-truncate"});

const Command* command_named(std::string_view name) {
  const auto* command = std::ranges::find(commands, name, &Command::name);
  return command != commands.end() ? command : nullptr;
}

std::string synopsis(const Command& command) {
  return fmt::format("-{}{}{}", command.name, command.usage.empty() ? "" : " ", command.usage);
}

void print_overview(std::ostream& out) {
  out << usage_prefix << '\n';
  for (const Command& command : commands) {
    if (command.implied_option.empty()) out << "\t[" << synopsis(command) << "]\n";
  }
  out << "\nGeneric options go before the command: -D <key>=<value> and -fs hdfs://<host>:<port>.\n";
}

void print_help(std::ostream& out, const Command& command) {
  out << synopsis(command) << " :\n  ";
  if (!command.implied_option.empty()) out << "An old spelling of ";
  for (const char letter : command.help) out << letter << (letter == '\n' ? "  " : "");
  out << '\n';
}

const Command& command_asked_about(const std::string& name) {
  const Command* command = command_named(name);
  if (command == nullptr) throw UsageError(fmt::format("`{}': Unknown command", name));
  return *command;
}

void help(Call& call) {
  for (const std::string& name : call.arguments) print_help(call.out, command_asked_about(name));
  if (!call.arguments.empty()) return;
  print_overview(call.out);
  for (const Command& command : commands) {
    if (command.implied_option.empty()) print_help(call.out << '\n', command);
  }
}

void usage(Call& call) {
  if (call.arguments.empty()) print_overview(call.out);
  for (const std::string& name : call.arguments) {
    const Command& command = command_asked_about(name);
    call.out << usage_prefix << ' ' << synopsis(command) << '\n';
  }
}

int refuse(const std::string& word, std::ostream& err) {
  if (std::ranges::find(unsupported_commands, word) != unsupported_commands.end()) {
    err << word << ": mrlab does not support this command\n";
    return wrong_usage;
  }
  err << word << ": Unknown command\n";
  if (command_named(word) != nullptr)
    err << "Did you mean -" << word << "?  This command begins with a dash.\n";
  print_overview(err);
  return wrong_usage;
}

int run(const Command& command, Call& call) {
  if (!command.implied_option.empty()) {
    call.warn(fmt::format("DEPRECATED: Please use '{}' instead.", command.help));
    call.arguments.emplace(call.arguments.begin(), command.implied_option);
  }
  try {
    call.attempt([&] { command.run(call); });
    return call.exit_status;
  } catch (const UsageError& error) {
    call.err << fmt::format("-{}: {}\n{} {}\n", command.name, error.what(), usage_prefix, synopsis(command));
    return wrong_usage;
  }
}

}  // namespace
}  // namespace mrlab::shell

namespace mrlab {

int run_fs_shell(const Workspace& workspace, const Scenario& site, std::vector<std::string> arguments,
                 std::istream& in, std::ostream& out, std::ostream& err) {
  int status_of_failure = shell::wrong_usage;
  try {
    shell::Settings settings(site.configuration, arguments);
    if (arguments.empty()) {
      shell::print_overview(err);
      return shell::wrong_usage;
    }
    const std::string word = arguments.front();
    const shell::Command* command = word.starts_with('-') ? shell::command_named(word.substr(1)) : nullptr;
    if (command == nullptr) return shell::refuse(word, err);
    status_of_failure = 1;
    shell::Call call(workspace, site, std::move(settings), word.substr(1),
                     {arguments.begin() + 1, arguments.end()}, {in, out, err});
    return shell::run(*command, call);
  } catch (const std::runtime_error& error) {
    err << "mrlab: " << error.what() << '\n';
    return status_of_failure;
  }
}

}  // namespace mrlab
