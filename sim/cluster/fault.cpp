#include "cluster/fault.h"

#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace mrlab {

std::optional<int> number_in(std::string_view name, std::string_view word) {
  if (!name.starts_with(word)) return std::nullopt;
  name.remove_prefix(word.size());
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  if (error != std::errc() || end != name.data() + name.size() || number < 0) return std::nullopt;
  return number;
}

void check_fault(const Fault& fault, const Topology& topology) {
  const std::string nodes = counted(topology.nodes(), "node");
  if (fault.node >= topology.nodes())
    fail("{}there is no {}; the cluster has {}", fault.origin, node_name(*fault.node), nodes);
  if (fault.rack >= topology.racks()) {
    fail("{}there is no {}; the cluster has {}", fault.origin, rack_name(*fault.rack),
         counted(topology.racks(), "rack"));
  }
  if (fault.kind != FaultKind::fail && fault.kind != FaultKind::corrupt && fault.count > topology.nodes())
    fail("{}it asks for {} nodes, but the cluster has {}", fault.origin, with_commas(fault.count), nodes);
}

}  // namespace mrlab
