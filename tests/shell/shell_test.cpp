#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <set>
#include <sstream>

#include "filesystem/file_system.h"
#include "shell/fs_shell.h"
#include "shell/lab.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::int64_t megabyte = 1 << 20;

Scenario site_of(const std::string& cluster = "hadoop3") { return parse_scenario("", "", cluster); }

std::string random_bytes(std::int64_t size, int seed) {
  Random random(seed, "bytes");
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.next());
  return bytes;
}

std::int64_t bytes_below(const Path& folder) {
  std::int64_t bytes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    bytes +=
        entry.is_regular_file() && !entry.is_symlink() ? static_cast<std::int64_t>(entry.file_size()) : 0;
  return bytes;
}

FileSystem::NewFile new_file(const std::string& name, std::string bytes, Replicas replicas = {}) {
  return {name, content_of_bytes(std::move(bytes)), 4, 3, std::move(replicas)};
}

TEST(LastingHdfs, KeepsGivenReplicasAndPlacesOthersOnTwoRacks) {
  const Lab lab;
  const Replicas given = {{3, 0, 1}, {0, 2, 3}};
  FileSystem(Workspace(lab.home()), site_of())
      .create_folder_with("/out/job", {new_file("given", "12345", given), new_file("placed", "123456789")});

  FileSystem files(Workspace(lab.home()), site_of());
  EXPECT_EQ(files.replicas("/out/job/given"), given);
  const Replicas placed = files.replicas("/out/job/placed");
  ASSERT_EQ(placed.size(), 3U);
  const Topology topology = site_of().cluster.topology();
  for (const std::vector<NodeId>& nodes : placed) {
    ASSERT_EQ(std::set(nodes.begin(), nodes.end()).size(), 3U);
    EXPECT_NE(topology.rack_of(nodes[0]), topology.rack_of(nodes[1]));
  }
  files.set_replication("/out/job/given", 1);
  EXPECT_EQ(files.replicas("/out/job/given"), (Replicas{{3}, {0}}));
  files.set_replication("/out/job/given", 9);
  EXPECT_THAT(files.replicas("/out/job/given")[0], testing::UnorderedElementsAre(0, 1, 2, 3));
}

TEST(LastingHdfs, CreatesAFolderWholeOrNotAtAll) {
  const Lab lab;
  FileSystem files(Workspace(lab.home()), site_of());
  EXPECT_THAT(
      error_of([&] { files.create_folder_with("/a/b", {new_file("ok", "1"), new_file("a:b", "2")}); }),
      HasSubstr("not a valid DFS filename"));
  EXPECT_FALSE(files.status("/a"));
  files.create_folder_with("/a/b", {new_file("it's; --", "1")});
  EXPECT_EQ(files.open(files.absolute("hdfs://anywhere:1/a/./b/it's; --"))->read_all(), "1");
  EXPECT_THAT(error_of([&] { files.create_folder_with("/a/b", {}); }), HasSubstr("already exists"));
}

TEST(LastingHdfs, EnforcesPermissionsForOtherUsers) {
  const Lab lab;
  FileSystem superuser(Workspace(lab.home()), site_of(), login_name());
  superuser.create_folder_with("/data", {new_file("secret", "1")});
  superuser.set_permissions("/data/secret", 0600);
  FileSystem guest(Workspace(lab.home()), site_of(), "a-guest");
  EXPECT_THAT(error_of([&] { guest.open("/data/secret"); }), HasSubstr("user=a-guest, access=READ"));
  EXPECT_THAT(error_of([&] { guest.check_may_create("/data/x/y"); }), HasSubstr("access=WRITE"));
  EXPECT_THAT(error_of([&] { guest.create_folder_with("/out", {}); }), HasSubstr("access=WRITE"));
  superuser.set_owner("/data", "a-guest", "");
  guest.create_folder_with("/data/x/y", {});
  EXPECT_EQ(superuser.status("/data/x/y")->owner, "a-guest");
}

TEST(LastingHdfs, RefusesANewerFormatAndADamagedFile) {
  const Lab lab;
  ASSERT_EQ(lab.dfs({"-ls"}).status, 0);
  const Path file = Workspace(lab.home()).hdfs_file("hadoop3");
  SQLite::Database(file.string(), SQLite::OPEN_READWRITE).exec("PRAGMA user_version = 99");
  EXPECT_THAT(lab.dfs({"-ls"}).err, HasSubstr("has format 99"));
  replace_file(file, random_bytes(8192, 1));
  const Outcome damaged = lab.dfs({"-ls"});
  EXPECT_EQ(damaged.status, 1);
  EXPECT_THAT(damaged.err, HasSubstr(file.string()));
}

TEST(LastingHdfs, GivesSpaceBackOnceNothingHasTheBytes) {
  const Lab lab;
  lab.write_local("big", random_bytes(2 * megabyte, 1));
  for (int i = 0; i < 20; ++i) lab.write_local(fmt::format("small/{}", i), random_bytes(100'000, 2 + i));
  ASSERT_EQ(lab.shell("hdfs dfs -put big small / && hdfs dfs -cp /big /twin").status, 0);
  ASSERT_EQ(lab.dfs({"-put", "big"}, {{"MRLAB_CLUSTER", "hadoop1"}}).status, 0);
  EXPECT_LT(bytes_below(lab.home()), 5 * megabyte);

  ASSERT_EQ(lab.dfs({"-rm", "-r", "/small", "/big"}).status, 0);
  EXPECT_LT(bytes_below(lab.home()), 3 * megabyte);
  ASSERT_EQ(lab.dfs({"-rm", "/twin"}).status, 0);
  EXPECT_TRUE(lab.dfs({"-cat", "big"}, {{"MRLAB_CLUSTER", "hadoop1"}}).out == read_file(lab.local() / "big"));
  ASSERT_EQ(lab.dfs({"-rm", "big"}, {{"MRLAB_CLUSTER", "hadoop1"}}).status, 0);
  EXPECT_LT(bytes_below(lab.home()), megabyte / 4);
}

TEST(LastingHdfs, SharesBytesWithRunsAndNeitherLosesThem) {
  const Lab lab;
  std::string text;
  while (std::ssize(text) < megabyte / 2) text += "some words to count\n";
  lab.write_local("text", text);
  lab.write_local("small", "only in HDFS");
  ASSERT_EQ(lab.shell("hdfs dfs -put text small . && mrlab run wordcount --input text && mrlab runs rm last")
                .status,
            0);
  EXPECT_TRUE(lab.dfs({"-cat", "text", "small"}).out == text + "only in HDFS");

  ASSERT_EQ(lab.shell("mrlab run wordcount --input text && hdfs dfs -rm text").status, 0);
  EXPECT_GT(bytes_below(lab.home() / "store"), megabyte / 2);
  ASSERT_EQ(lab.mrlab({"runs", "rm", "last"}).status, 0);
  EXPECT_LT(bytes_below(lab.home() / "store"), megabyte / 4);
}

TEST(LastingHdfs, KeepsAnOpenFileReadableAfterItIsDeleted) {
  const Lab lab;
  const std::string bytes = random_bytes(megabyte, 1);
  lab.write_local("big", bytes);
  ASSERT_EQ(lab.dfs({"-put", "big", "/"}).status, 0);
  ContentPtr content = FileSystem(Workspace(lab.home()), site_of()).open("/big");
  ASSERT_EQ(lab.dfs({"-rm", "/big"}).status, 0);
  EXPECT_TRUE(content->read_all() == bytes);
  content.reset();
  ASSERT_EQ(lab.dfs({"-mkdir", "/next"}).status, 0);
  EXPECT_LT(bytes_below(lab.home()), megabyte / 4);
}

TEST(LastingHdfs, ServesManyCommandsAtOnceFromItsFirstMoment) {
  const Lab lab;
  const Outcome outcome = lab.shell(R"(
    for i in 1 2 3 4 5 6 7 8; do
      ( hdfs dfs -mkdir -p /all/$i
        echo $i | hdfs dfs -put - /all/contested 2>/dev/null && echo won
        for j in 1 2 3 4 5; do
          echo $i$j | hdfs dfs -appendToFile - /all/log
          head -c 300000 /dev/zero | hdfs dfs -put - /all/$i/same
          [ $(hdfs dfs -cat /all/$i/same | wc -c) = 300000 ] || echo lost
          hdfs dfs -rm /all/$i/same >/dev/null
        done ) &
    done
    wait
    hdfs dfs -cat /all/log | sort -u | wc -l
    echo $(hdfs dfs -count /all))");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.out, "won\n40\n9 2 122 /all\n");
}

// The delays sweep past the command's whole life, however fast the host is.
TEST(LastingHdfs, LeavesEachFileWholeOrAbsentWhenKilled) {
  const Lab lab;
  Random random(1, "kills");
  int killed = 0;
  for (int round = 0, finished = 0; finished < 5; ++round) {
    const Variables sources = {{fmt::format("big{}", round), random_bytes(megabyte, round)},
                               {fmt::format("small{}", round), random_bytes(1000, round)}};
    for (const auto& [name, bytes] : sources) lab.write_local(name, bytes);
    const int delay_us = 1 + round * round * 20 + random.below(2000);
    const Outcome outcome =
        lab.shell(fmt::format("exec timeout --foreground --preserve-status -s KILL {0}e-6 hdfs dfs "
                              "-moveFromLocal big{1} small{1} /",
                              delay_us, round));
    ASSERT_THAT(outcome.status, testing::AnyOf(0, 128 + SIGKILL)) << outcome.err;
    ++(outcome.status == 0 ? finished : killed);

    const FileSystem files(Workspace(lab.home()), site_of());
    for (const auto& [name, bytes] : sources) {
      const Path source = lab.local() / name;
      EXPECT_TRUE((files.status("/" + name) ? files.open("/" + name)->read_all() : read_file(source)) ==
                  bytes);
      std::filesystem::remove(source);
    }
    EXPECT_EQ(files.usage("/").files, std::ssize(files.glob("/{big,small}*")));
  }
  EXPECT_GT(killed, 0);
  ASSERT_EQ(lab.shell("hdfs dfs -touchz /last && hdfs dfs -rm -r '/*'").status, 0);
  EXPECT_LT(bytes_below(lab.home()), megabyte / 4);
}

TEST(FsShell, RunsOnStreamsWithinAProcess) {
  const Lab lab;
  std::istringstream in("typed");
  std::ostringstream out;
  std::ostringstream err;
  const auto run = [&](const Words& words) {
    return run_fs_shell(Workspace(lab.home()), site_of(), words, in, out, err);
  };
  EXPECT_EQ(run({"-put", "-", "hdfs://any-host:8020/f"}), 0);
  EXPECT_EQ(run({"-cat", "/f", "/g"}), 1);
  EXPECT_EQ(out.str(), "typed");
  EXPECT_EQ(err.str(), "cat: `/g': No such file or directory\n");
}

TEST(FsShell, RefusesByNameWhatItDoesNotSupport) {
  const Lab lab;
  const std::vector<std::pair<Words, std::string>> cases = {
      {{"dfs", "-ls", "-e", "/"}, "option -e"},
      {{"dfs", "-setfacl", "/"}, "-setfacl: mrlab does not support"},
      {{"dfs", "-conf", "site.xml", "-ls"}, "-conf"},
      {{"dfs", "-D", "dfs.replicaton=2", "-ls"}, "dfs.replication"},
      {{"dfs", "-D", "fs.trash.interval=soon", "-ls"}, "fs.trash.interval must be"},
      {{"dfs", "-rm", "-r", "file://" + lab.local().string()}, "only in HDFS"},
      {{"dfs", "-mkdir", "/.."}, "not a valid DFS filename"},
      {{"fsck", "/", "-delete"}, "-delete"},
      {{"dfsadmin", "-safemode", "enter"}, "-safemode enter"},
      {{"balancer"}, "balancer"}};
  for (auto [words, message] : cases) {
    words.insert(words.begin(), "hdfs");
    const Outcome outcome = lab.mrlab(words);
    EXPECT_NE(outcome.status, 0) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(FsShell, KeepsTrashUntilItsIntervalHasPassed) {
  const Lab lab;
  const auto with_trash = [&](Words words) {
    words.insert(words.begin(), "-Dfs.trash.interval=60");
    return lab.dfs(words);
  };
  for (int twice = 0; twice < 2; ++twice) {
    ASSERT_EQ(lab.dfs({"-touchz", "/f"}).status, 0);
    EXPECT_THAT(with_trash({"-rm", "/f"}).err,
                ContainsRegex("Moved: 'hdfs://localhost:9000/f' to trash at: hdfs://.*/.Trash/Current/f"));
  }
  ASSERT_EQ(lab.dfs({"-mkdir", ".Trash/200101120000"}).status, 0);
  EXPECT_THAT(with_trash({"-expunge"}).err, ContainsRegex("Deleted trash checkpoint: .*/200101120000"));
  EXPECT_EQ(with_trash({"-expunge"}).err, "");
  EXPECT_THAT(lab.dfs({"-ls", "-C", ".Trash/*"}).out,
              testing::MatchesRegex(".Trash/[0-9]{12}/f\n.Trash/[0-9]{12}/f[0-9]+\n"));
}

TEST(FsShell, MovesALinkWithoutEmptyingTheFolderItLeadsTo) {
  const Lab lab;
  lab.write_local("real/file", "kept");
  std::filesystem::create_directory_symlink("real", lab.local() / "link");
  EXPECT_EQ(lab.shell("hdfs dfs -moveFromLocal link / && hdfs dfs -cat /link/file && ls . real").out,
            "kept.:\nreal\n\nreal:\nfile\n");
}

TEST(FsShell, FollowsAGrowingFile) {
  const Lab lab;
  EXPECT_EQ(lab.shell(R"(
    echo one | hdfs dfs -put - /log
    mkfifo pipe
    hdfs dfs -tail -f -s 10 /log >pipe &
    { read a; echo two | hdfs dfs -appendToFile - /log; read b; kill $!; echo $a $b; } <pipe)")
                .out,
            "one two\n");
}

TEST(FsShell, ReportsTheReplicasThatEachNodeHolds) {
  const Lab lab;
  lab.write_local("f", std::string(1000, 'x'));
  ASSERT_EQ(lab.dfs({"-Ddfs.blocksize=400", "-Ddfs.replication=4", "-put", "f", "/"}).status, 0);
  EXPECT_EQ(
      lab.shell("hdfs dfsadmin -report | grep -E '^(DFS Used|Num of Blocks):' | sort | uniq -c | xargs").out,
      "4 DFS Used: 1000 (1000 B) 1 DFS Used: 4000 (3.91 KB) 4 Num of Blocks: 3\n");
  EXPECT_THAT(lab.dfs({"-df"}).out, ContainsRegex("Use%\nhdfs://localhost:9000 +[0-9]+ +4000 "));
  EXPECT_THAT(lab.mrlab({"hdfs", "fsck", "/f", "-files", "-blocks", "-racks"}).out,
              HasSubstr("/rack2/node4:9866"));
}

TEST(MrlabShell, HasHadoopsProgramsAndGivesTheCommandsStatus) {
  const Lab lab;
  const Outcome outcome = lab.shell(
      "start-all.sh && $HADOOP_HOME/sbin/stop-dfs.sh && cd / && $HADOOP_HOME/bin/hadoop fs -mkdir /a && "
      "hadoop dfs -ls -C / && yarn version && mapred version >/dev/null && exit 7");
  EXPECT_EQ(outcome.status, 7) << outcome.err;
  EXPECT_THAT(outcome.out, StartsWith("/a\n/user\nHadoop 3.4.2\n"));
  EXPECT_THAT(outcome.err, HasSubstr("Use of this script to execute dfs is deprecated"));
  EXPECT_EQ(lab.mrlab({"shell", "--cluster", "none", "-c", "true"}).status, 1);
}

TEST(MrlabShell, GivesEachClusterItsOwnHdfsAndHadoop1MakesParents) {
  const Lab lab;
  const Outcome old =
      lab.mrlab({"shell", "--cluster", "hadoop1", "-c",
                 "hadoop fs -mkdir /a/b && hadoop fs -touchz /a/b/c && hadoop dfs -stat %o /a/b/c"});
  EXPECT_EQ(old.out + old.err, "67108864\n");
  EXPECT_THAT(
      lab.dfs({"-mkdir", "/a/b"}).err,
      testing::StartsWith("mkdir: `hdfs://localhost:9000/a': No such file or directory\nmrlab: add -p"));

  lab.write_local("own.toml", "[cluster]\nnodes = 7\n");
  EXPECT_THAT(lab.mrlab({"shell", "--cluster", "own.toml", "-c", "cd / && hdfs dfsadmin -report"}).out,
              HasSubstr("Live datanodes (7)"));
}

}  // namespace
}  // namespace mrlab::test
