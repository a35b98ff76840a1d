#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "recording/workspace.h"
#include "scenario/scenario.h"

// Hadoop's tools that look at HDFS as a whole. Each takes the arguments after its name and returns the exit
// status. An option that is not supported is an Error.
namespace mrlab {

int run_getconf(const Scenario& site, std::vector<std::string> arguments, std::ostream& out,
                std::ostream& err);
int run_fsck(const Workspace& workspace, const Scenario& site, std::vector<std::string> arguments,
             std::ostream& out, std::ostream& err);
int run_dfsadmin(const Workspace& workspace, const Scenario& site, std::vector<std::string> arguments,
                 std::ostream& out);

// "node1:9866", and "/rack1/node1:9866"
std::string datanode_address(NodeId node);
std::string datanode_location(const Topology& topology, NodeId node);

}  // namespace mrlab
