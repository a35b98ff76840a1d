#include "mapreduce/work.h"

#include <fmt/core.h>

namespace mrlab {

std::string part_name(Api api, const Task& task) {
  if (api == Api::mapred) return fmt::format("part-{:05}", task.number);
  return fmt::format("part-{}-{:05}", task.kind == TaskKind::map ? 'm' : 'r', task.number);
}

}  // namespace mrlab
