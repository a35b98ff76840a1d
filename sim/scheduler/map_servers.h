#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "scheduler/world.h"

namespace mrlab {

// The sending side of a grouped shuffle. What all reducers ask of a node within one short round leaves it as
// one flow, so the cost follows the nodes and not the pairs of maps and reducers.
class MapServers {
 public:
  explicit MapServers(World& world) : world_(world), servers_(world.cluster.nodes) {}

  void ask(NodeId source, std::int64_t bytes, bool is_remote, bool is_off_rack) {
    Bytes& asked = servers_[source].asked;
    asked.all += bytes;
    if (is_remote) asked.remote += bytes;
    if (is_off_rack) asked.off_rack += bytes;
  }
  // Acts once all that has been asked so far has been sent.
  void when_sent(AttemptId attempt, Action action);
  // What a node that is lost has not sent holds up no one.
  void forget(NodeId node);
  void health_changed();

 private:
  struct Bytes {
    std::int64_t all = 0;
    std::int64_t remote = 0;
    std::int64_t off_rack = 0;
  };
  struct Server {
    Bytes asked;
    std::deque<std::pair<int, Bytes>> queue;  // by round; the first is being sent
    FairShare::Handle flow;
  };
  struct Round {
    int senders = 0;
    std::vector<std::pair<AttemptId, Action>> waiting;
  };

  void close_round();
  void send(NodeId node);
  void sent(int round);

  World& world_;
  std::vector<Server> servers_;
  std::map<int, Round> rounds_;
  int open_round_ = 0;
};

// Adds a device to the demand, for `part` of its amount, unless that is nothing.
void add_use(Demand& demand, DeviceId device, double part);

}  // namespace mrlab
