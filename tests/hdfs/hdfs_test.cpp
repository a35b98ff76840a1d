#include "hdfs/hdfs.h"

#include <gmock/gmock.h>

#include <set>
#include <tuple>

#include "hdfs/placement.h"
#include "support/runs.h"

namespace mrlab {
namespace {

using testing::HasSubstr;

TEST(Topology, RacksHoldConsecutiveNodesAndNeverMoreThanForty) {
  for (const auto& [nodes, asked, racks] : {std::tuple(1, 2, 1), {5, 2, 2}, {7, 3, 3}, {1800, 2, 45}}) {
    const Topology topology(nodes, asked);
    ASSERT_EQ(topology.racks(), racks);
    for (NodeId node = 0; node < nodes; ++node) {
      const RackId rack = topology.rack_of(node);
      ASSERT_TRUE(topology.first_node(rack) <= node && node < topology.first_node(rack + 1));
    }
  }
}

TEST(Placement, WriterThenAnotherRackThenThatRackAgain) {
  const Topology topology(12, 3);
  Random random(1, "test");
  std::set<NodeId> seconds;
  for (int round = 0; round < 300; ++round) {
    const std::vector<NodeId> replicas = place_replicas(topology, 3, 5, random);
    ASSERT_EQ(replicas.size(), 3);
    EXPECT_EQ(replicas[0], 5);
    EXPECT_EQ(topology.locality(replicas[0], replicas[1]), Locality::off_rack);
    EXPECT_EQ(topology.locality(replicas[1], replicas[2]), Locality::rack);
    seconds.insert(replicas[1]);
  }
  EXPECT_EQ(seconds.size(), 8);
}

TEST(Placement, ReplicasAreDistinctAndAsManyAsTheClusterAllows) {
  Random random(1, "test");
  for (int round = 0; round < 2000; ++round) {
    const Topology topology(1 + random.below(15), 1 + random.below(4));
    const int replication = 1 + random.below(8);
    const std::vector<NodeId> replicas = place_replicas(topology, replication, std::nullopt, random);
    ASSERT_EQ(std::set(replicas.begin(), replicas.end()).size(), std::min(replication, topology.nodes()));
    ASSERT_EQ(replicas.size(), std::min(replication, topology.nodes()));
  }
}

TEST(Placement, ReadsTakeTheNearestReplica) {
  const Topology topology(9, 3);
  Random random(1, "test");
  const std::vector<NodeId> replicas = {0, 4, 5};
  EXPECT_EQ(nearest_replica(topology, replicas, 4, random), 4);
  EXPECT_EQ(nearest_replica(topology, replicas, 1, random), 0);
  std::set<NodeId> in_rack;
  for (int round = 0; round < 50; ++round) in_rack.insert(nearest_replica(topology, replicas, 3, random));
  EXPECT_EQ(in_rack, (std::set<NodeId>{4, 5}));
}

TEST(Hdfs, CutsFilesIntoBlocksAndListsByName) {
  Hdfs hdfs({4, 2}, 1);
  hdfs.create("/in/b", content_of_bytes("0123456789"), 4, 2);
  hdfs.create("/in/a/deep", content_of_bytes(""), 4, 2);
  ASSERT_EQ(hdfs.layout().blocks.size(), 3);
  EXPECT_EQ(hdfs.layout().blocks[2].length, 2);
  const std::vector<Hdfs::Entry> listing = hdfs.list("/in");
  ASSERT_EQ(listing.size(), 2);
  EXPECT_EQ(listing[0].path, "/in/a");
  EXPECT_FALSE(listing[0].file);
  EXPECT_THAT(test::error_of([&] { hdfs.create("/in/b", content_of_bytes(""), 4, 1); }),
              HasSubstr("already exists"));
  EXPECT_THAT(test::error_of([&] { hdfs.make_folder("/in/b/c"); }), HasSubstr("is a file"));
}

}  // namespace
}  // namespace mrlab
