#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <iomanip>
#include <regex>
#include <sstream>

#include "filesystem/file_system.h"
#include "shell/lab.h"

namespace mrlab::test {
namespace {

constexpr const char* mrlab_address = "localhost:9000";

struct Command {
  std::string line;
  std::string user = login_name();
  std::string input = {};
  Words words = {};
};

std::vector<Command> read_commands(const Path& local) {
  std::vector<Command> commands;
  std::istringstream script(read_file(MRLAB_SOURCE_DIR "/tests/shell/commands.txt"));
  for (std::string line; std::getline(script, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    Command& command = commands.emplace_back(Command{line});
    std::istringstream words(absl::StrReplaceAll(line, {{"$LOCAL", local.string()}}));
    for (std::string word; words >> std::quoted(word);) {
      if (word.starts_with('@')) {
        command.user = word.substr(1);
      } else if (word.starts_with('<')) {
        command.input = word.substr(1) + "\n";
      } else {
        command.words.push_back(word);
      }
    }
  }
  return commands;
}

void lay_out_local_files(const Lab& lab) {
  std::filesystem::remove_all(lab.local());
  std::string long_text;
  for (int line = 0; line < 300; ++line) long_text += fmt::format("line {}\n", line);
  const Variables files = {
      {"a.txt", "Hello Hadoop\n"},  {"b.txt", "词频 统计\nno line break"}, {"empty", ""},
      {"long.txt", long_text},      {"words", "packed words\n"},           {"moved.txt", "moved\n"},
      {"tree/a.txt", "top\n"},      {"tree/sub/c.txt", "below\n"},         {"moved-tree/one", "1\n"},
      {"moved-tree/sub/two", "2\n"}};
  for (const auto& [name, bytes] : files) lab.write_local(name, bytes);
  const Outcome made = Process({"env", "-C", lab.local(), "sh", "-ec",
                                "gzip -n words; touch -d @1600000000 b.txt; chmod 640 b.txt"})
                           .wait();
  ASSERT_EQ(made.status, 0) << made.err;
}

// Without the checksum files that Hadoop leaves beside what it writes.
Variables local_files(const Lab& lab) {
  Variables files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(lab.local())) {
    if (entry.path().extension() != ".crc")
      files[entry.path()] = entry.is_directory() ? "/" : read_file(entry);
  }
  return files;
}

std::vector<Outcome> ask_hadoop(const Lab& lab, const std::vector<Command>& commands) {
  std::string request;
  for (const Command& command : commands) {
    request += absl::StrReplaceAll(
        fmt::format("{}\t{}\t{}", command.user, command.input, absl::StrJoin(command.words, "\t")),
        {{"\n", "\\n"}, {mrlab_address, "$ADDRESS"}});
    request += '\n';
  }
  const Path folder = lab.write("oracle/commands", request).parent_path();
  // With a hosts file of its own, Java asks no name server.
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  const Path hosts = lab.write("oracle/hosts", fmt::format("127.0.0.1 localhost {}\n", host.data()));
  const Outcome java = Process({"env", "-C", lab.local(), MRLAB_JAVA, "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC", "-Djdk.net.hosts.file=" + hosts.string(), "-cp",
                                MRLAB_MINICLUSTER_CLASSPATH, "ShellOracle", folder},
                               {{"LC_ALL", "C.UTF-8"}, {"TZ", "UTC"}, {"HADOOP_USER_NAME", ""}})
                           .wait();
  if (java.status != 0) throw std::runtime_error(java.err);
  const std::string address = read_file(folder / "address");
  std::vector<Outcome> outcomes;
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const auto answer = [&](const char* kind) {
      return absl::StrReplaceAll(read_file(folder / fmt::format("{}.{}", i, kind)),
                                 {{address, mrlab_address}});
    };
    outcomes.push_back({std::stoi(answer("status")), answer("out"), answer("err")});
  }
  return outcomes;
}

Outcome ask_mrlab(const Lab& lab, const Command& command) {
  const Path cluster = lab.write("three.toml", "[cluster]\nnodes = 3\nracks = 1\n");
  Words line = {"env",         "-C",          lab.local(), "sh", "-c", R"(printf %s "$0" | "$@")",
                command.input, MRLAB_PROGRAM, "hdfs"};
  line.insert(line.end(), command.words.begin(), command.words.end());
  return Process(line, {{"MRLAB_HOME", lab.home()},
                        {"MRLAB_CLUSTER", cluster},
                        {"HADOOP_USER_NAME", command.user},
                        {"TZ", "UTC"}})
      .wait();
}

// All that is left out of the comparison.
std::string masked(std::string text, const Command& command) {
  static const std::vector<std::pair<std::regex, std::string>> masks = {
      // Times. Hadoop's log is off in the oracle.
      {std::regex(R"(\d{4}-\d\d-\d\d [\d:,]+ INFO fs.TrashPolicyDefault.*\n)"), ""},
      {std::regex(R"(\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?)"), "TIME"},
      {std::regex(R"(\w{3} \w{3} \d\d [\d:]{8} UTC \d{4}( in \d+ milliseconds)?)"), "TIME"},
      // The overview of all commands, which mrlab words itself and gives only for an unknown one.
      {std::regex(R"(Usage: hadoop fs \[generic options\]\n(\t.*\n)+\nGeneric options go.*\n)"), ""},
      {std::regex(R"(Usage: hadoop fs \[generic options\]\n(.*\n)+?command \[genericOptions\].*\n\n)"), ""},
      // Advice that mrlab adds to Hadoop's message.
      {std::regex("mrlab: add -p .*\n"), ""},
      // Names of blocks and DataNodes, and the NameNode's web address.
      {std::regex(R"(BP-[-\d.]+:blk_\d+_\d+)"), "BLOCK"},
      {std::regex(R"(DatanodeInfoWithStorage\[[\w.]+:\d+,DS-[-\w]+,DISK\])"), "NODE"},
      {std::regex(R"(Connecting to namenode via .*\n)"), ""}};
  for (const auto& [pattern, replacement] : masks) text = std::regex_replace(text, pattern, replacement);
  if (command.line != "dfsadmin -report") return text;
  // Its figures are those of the host's disk, so only the labels count. Hadoop does not name its default
  // rack.
  return std::regex_replace(std::regex_replace(text, std::regex("Rack: .*\n"), ""), std::regex(": .+"), ":");
}

TEST(ShellParity, GivesHadoopsOutputMessagesAndStatus) {
  const Lab lab;
  const std::vector<Command> commands = read_commands(lab.local());
  ASSERT_GE(commands.size(), 150U);
  lay_out_local_files(lab);
  const std::vector<Outcome> expected = ask_hadoop(lab, commands);
  const Variables expected_files = local_files(lab);

  lay_out_local_files(lab);
  for (std::size_t i = 0; i < commands.size(); ++i) {
    const auto text_of = [&](const Outcome& outcome) {
      return fmt::format("status {}\nout:\n{}\nerr:\n{}", outcome.status, masked(outcome.out, commands[i]),
                         masked(outcome.err, commands[i]));
    };
    EXPECT_EQ(text_of(expected[i]), text_of(ask_mrlab(lab, commands[i]))) << "hdfs " << commands[i].line;
  }
  EXPECT_EQ(expected_files, local_files(lab));
}

}  // namespace
}  // namespace mrlab::test
