#include "shell/admin.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "base/error.h"
#include "base/numbers.h"
#include "filesystem/file_system.h"
#include "hdfs/hdfs.h"
#include "shell/capacity.h"
#include "shell/formats.h"
#include "shell/settings.h"

namespace mrlab {
namespace {

using shell::Capacity;

struct Load {
  std::int64_t bytes = 0;
  std::int64_t blocks = 0;
};

struct Census {
  std::vector<Load> nodes;
  std::int64_t bytes = 0;
  std::int64_t under_replicated_blocks = 0;
};

Census take_census(const Workspace& workspace, const Scenario& site) {
  Census census = {std::vector<Load>(site.cluster.nodes)};
  // The report is open to every user, whatever they may read.
  FileSystem(workspace, site, login_name()).walk("/", [&](const FileStatus& file, const Replicas& replicas) {
    for (int block = 0; block < count_of(replicas); ++block) {
      const std::int64_t size = std::min(file.block_size, file.size - block * file.block_size);
      for (const NodeId node : replicas[block]) {
        census.nodes[node].bytes += size;
        ++census.nodes[node].blocks;
        census.bytes += size;
      }
      if (count_of(replicas[block]) < file.replication) ++census.under_replicated_blocks;
    }
  });
  return census;
}

std::string size_line(std::string_view label, std::int64_t bytes) {
  return fmt::format("{}: {} ({})\n", label, bytes, shell::binary_size(bytes, "B", 2));
}

std::string percent_line(std::string_view label, std::int64_t part, std::int64_t whole) {
  return fmt::format("{}%: {:.2f}%\n", label, 100 * ratio(part, whole));
}

void print_summary(std::ostream& out, const Census& census, const Capacity& capacity) {
  const std::int64_t present = census.bytes + capacity.remaining;
  out << size_line("Configured Capacity", capacity.total) << size_line("Present Capacity", present)
      << size_line("DFS Remaining", capacity.remaining) << size_line("DFS Used", census.bytes)
      << percent_line("DFS Used", census.bytes, present)
      << "Replicated Blocks:\n\tUnder replicated blocks: " << census.under_replicated_blocks
      << "\n\tBlocks with corrupt replicas: 0\n\tMissing blocks: 0\n"
         "\tMissing blocks (with replication factor 1): 0\n"
         "\tLow redundancy blocks with highest priority to recover: 0\n\tPending deletion blocks: 0\n"
         "Erasure Coded Block Groups: \n\tLow redundancy block groups: 0\n"
         "\tBlock groups with corrupt internal blocks: 0\n\tMissing block groups: 0\n"
         "\tLow redundancy blocks with highest priority to recover: 0\n\tPending deletion blocks: 0\n\n"
         "-------------------------------------------------\n";
}

void print_node(std::ostream& out, const Topology& topology, NodeId node, const Load& load,
                const Capacity& capacity) {
  const std::string now = shell::java_date(now_ms());
  out << fmt::format("Name: {0} ({1})\nHostname: {1}\nRack: /{2}\nDecommission Status : Normal\n",
                     datanode_address(node), node_name(node), rack_name(topology.rack_of(node)))
      << size_line("Configured Capacity", capacity.total) << size_line("DFS Used", load.bytes)
      << size_line("Non DFS Used",
                   std::max<std::int64_t>(capacity.total - capacity.remaining - load.bytes, 0))
      << size_line("DFS Remaining", capacity.remaining)
      << percent_line("DFS Used", load.bytes, capacity.total)
      << percent_line("DFS Remaining", capacity.remaining, capacity.total)
      << size_line("Configured Cache Capacity", 0) << size_line("Cache Used", 0)
      << size_line("Cache Remaining", 0)
      << fmt::format(
             "Cache Used%: 100.00%\nCache Remaining%: 0.00%\nXceivers: 0\nLast contact: {0}\n"
             "Last Block Report: {0}\nNum of Blocks: {1}\n\n\n",
             now, load.blocks);
}

void report(const Workspace& workspace, const Scenario& site, std::span<const std::string> filters,
            std::ostream& out) {
  for (const std::string& filter : filters) {
    if (filter != "-live" && filter != "-dead") fail("dfsadmin -report does not support {}", filter);
  }
  const Census census = take_census(workspace, site);
  const Topology topology = site.cluster.topology();
  print_summary(out, census, Capacity::of(topology.nodes(), workspace.home()));
  if (filters.empty() || std::ranges::count(filters, "-live") > 0) {
    out << "Live datanodes (" << topology.nodes() << "):\n\n";
    const Capacity capacity = Capacity::of(1, workspace.home());
    for (NodeId node = 0; node < topology.nodes(); ++node)
      print_node(out, topology, node, census.nodes[node], capacity);
  }
  if (std::ranges::count(filters, "-dead") > 0) out << "Dead datanodes (0):\n\n";
}

void print_topology(const Topology& topology, std::ostream& out) {
  for (RackId rack = 0; rack < topology.racks(); ++rack) {
    out << "Rack: /" << rack_name(rack) << '\n';
    for (NodeId node = topology.first_node(rack); node < topology.first_node(rack + 1); ++node)
      out << fmt::format("   {} ({}) In Service\n", datanode_address(node), node_name(node));
    out << '\n';
  }
}

}  // namespace

std::string datanode_address(NodeId node) { return node_name(node) + ":9866"; }

std::string datanode_location(const Topology& topology, NodeId node) {
  return fmt::format("/{}/{}", rack_name(topology.rack_of(node)), datanode_address(node));
}

int run_getconf(const Scenario& site, std::vector<std::string> arguments, std::ostream& out,
                std::ostream& err) {
  const shell::Settings settings(site.configuration, arguments);
  const std::string address = hdfs_uri("").substr(std::string_view("hdfs://").size());
  const std::string option = arguments.empty() ? "" : arguments.front();
  if (arguments.size() == 1 && (option == "-namenodes" || option == "-nnRpcAddresses")) {
    out << (option == "-namenodes" ? address.substr(0, address.find(':')) : address) << '\n';
    return 0;
  }
  if (arguments.size() != 2 || option != "-confKey") {
    if (!option.empty() && option != "-confKey") err << "getconf: mrlab does not support " << option << '\n';
    err << "Usage: hdfs getconf -confKey <key> | -namenodes | -nnRpcAddresses\n";
    return 255;
  }
  const std::optional<std::string> value = settings.find(arguments[1]);
  if (!value) {
    err << "Configuration " << arguments[1] << " is missing.\n";
    return 255;
  }
  out << *value << '\n';
  return 0;
}

int run_dfsadmin(const Workspace& workspace, const Scenario& site, std::vector<std::string> arguments,
                 std::ostream& out) {
  const shell::Settings settings(site.configuration, arguments);
  const std::string option = arguments.empty() ? "" : arguments.front();
  if (option == "-report") {
    report(workspace, site, std::span(arguments).subspan(1), out);
  } else if (option == "-printTopology" && arguments.size() == 1) {
    print_topology(site.cluster.topology(), out);
  } else if (option == "-safemode" && arguments.size() == 2 &&
             (arguments[1] == "get" || arguments[1] == "leave" || arguments[1] == "wait")) {
    out << "Safe mode is OFF\n";
  } else {
    fail("dfsadmin supports -report, -printTopology and -safemode get|leave|wait{}",
         option.empty() ? "" : fmt::format(", but not {}", fmt::join(arguments, " ")));
  }
  return 0;
}

}  // namespace mrlab
