#include <fmt/core.h>

#include <tuple>

#include "history/lab.h"
#include "support/runs.h"

namespace mrlab::test {
namespace {

using testing::HasSubstr;

class SiteFiles : public HistoryLab {
 protected:
  void write(const std::string& name, const Settings& properties) const {
    std::string xml =
        "\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n<?xml-stylesheet type=\"text/xsl\" "
        "href=\"configuration.xsl\"?>\r\n<configuration>\r\n";
    for (const auto& [key, value] : properties)
      xml += fmt::format("<property><name> {} </name><value>{}</value></property>\r\n", key, value);
    scratch_.write("conf/" + name, xml + "</configuration>\r\n");
  }
  Scenario load() const { return load_scenario("wordcount", at("conf")); }
  std::string error() const {
    return error_of([this] { load(); });
  }
};

TEST_F(SiteFiles, DescribeACluster) {
  write("core-site.xml", {{"fs.s3a.secret.key", "hunter2"}, {"course.memory", "3072"}});
  write("hdfs-site.xml", {{"dfs.replication", "\r\n 2 "}, {"dfs.block.size", "64<!-- was 128 -->m"}});
  write("yarn-site.xml", {{"yarn.nodemanager.resource.memory-mb", "${course.memory}"},
                          {"yarn.nodemanager.resource.cpu-vcores", "6"}});
  write("mapred-site.xml", {{"mapreduce.framework.name", "yarn"}, {"mapred.job.tracker", "old:9001"}});
  scratch_.write("conf/workers", "\xEF\xBB\xBFone\r\n# spare\r\ntwo # new\r\n\r\nthree\r\none\r\n");
  const Scenario scenario = load();
  EXPECT_EQ(scenario.cluster.scheduler, Scheduler::yarn);
  EXPECT_EQ(std::tuple(scenario.cluster.nodes, scenario.cluster.racks, scenario.cluster.cores),
            std::tuple(3, 1, 6));
  const JobSettings settings = JobSettings::from(scenario.configuration);
  EXPECT_EQ(std::tuple(settings.replication, settings.block_size, settings.node_memory_mb),
            std::tuple(2, 64 << 20, 3072));
  EXPECT_THAT(recipe_of(scenario), testing::Not(HasSubstr("hunter2")));

  const Path file =
      scratch_.write("job.toml", "[cluster]\nbase = 'conf'\nnodes = 5\n[settings]\n'dfs.replication' = 1\n");
  EXPECT_EQ(
      std::tuple(load_scenario(file.string()).cluster.nodes, load_scenario(file.string()).cluster.cores),
      std::tuple(5, 6));
  EXPECT_EQ(JobSettings::from(load_scenario(file.string()).configuration).replication, 1);
  EXPECT_EQ(load_scenario("wordcount", at("conf/core-site.xml")).cluster, scenario.cluster);
  EXPECT_THAT(mrlab({"shell", "--cluster", at("conf/"), "-c", "hdfs getconf -confKey dfs.replication"}).out,
              "2\n");
}

TEST_F(SiteFiles, AJobTrackerMakesItHadoop1) {
  write("mapred-site.xml",
        {{"mapred.job.tracker", "master:9001"}, {"mapred.tasktracker.map.tasks.maximum", "5"}});
  scratch_.write("conf/slaves", "a\nb\n");
  EXPECT_EQ(std::pair(load().cluster.scheduler, load().cluster.nodes), std::pair(Scheduler::slots, 2));
  const JobSettings settings = JobSettings::from(load().configuration);
  EXPECT_EQ(std::pair(settings.map_slots, settings.block_size), std::pair(5, std::int64_t{64} << 20));
}

TEST_F(SiteFiles, IncludesAreFollowed) {
  write("shared.xml", {{"dfs.replication", "7"}});
  scratch_.write("conf/hdfs-site.xml", "<configuration><xi:include href='shared.xml'/></configuration>");
  EXPECT_EQ(JobSettings::from(load().configuration).replication, 7);
  scratch_.write("conf/shared.xml", "<configuration><xi:include href='hdfs-site.xml'/></configuration>");
  EXPECT_THAT(error(), HasSubstr("include each other"));
}

TEST_F(SiteFiles, MistakesAreNamed) {
  scratch_.write("conf/notes.txt", "");
  EXPECT_THAT(error(), HasSubstr("has none of core-site.xml"));
  write("hdfs-site.xml", {{"dfs.replication", "two"}});
  EXPECT_THAT(error(), HasSubstr("hdfs-site.xml: dfs.replication must be a whole number"));
  scratch_.write("conf/hdfs-site.xml", "<configuration>\n<property>\n</configuration>");
  EXPECT_THAT(error(), HasSubstr("hdfs-site.xml:3: this is not well-formed XML"));
  scratch_.write("conf/hdfs-site.xml", "<configuration/>\n<property><name>dfs.replication</name></property>");
  EXPECT_THAT(error(), HasSubstr("hdfs-site.xml:2: <property> must stand within <configuration>"));
}

}  // namespace
}  // namespace mrlab::test
