#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <ostream>

#include "base/numbers.h"
#include "hdfs/hdfs.h"
#include "shell/capacity.h"
#include "shell/commands.h"
#include "shell/formats.h"

namespace mrlab::shell {
namespace {

using Row = std::vector<std::string>;

// The first column is always aligned left.
void print_table(std::ostream& out, const std::vector<Row>& rows, bool aligns_right) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      const bool is_last = i + 1 == row.size();
      if (aligns_right && i > 0) {
        out << padding << row[i];
      } else {
        out << row[i] << (is_last ? "" : padding);
      }
      out << (is_last ? "\n" : "  ");
    }
  }
}

std::string quota_columns(const Row& row) {
  return fmt::format("{:>12} {:>15} {:>15} {:>15} ", row[0], row[1], row[2], row[3]);
}

std::string count_columns(const Row& row) {
  return fmt::format("{:>12} {:>12} {:>18} ", row[0], row[1], row[2]);
}

// Only the root has a quota, on names, and it is the largest that there can be.
Row quotas_of(const std::string& path, const Usage& usage, bool for_humans) {
  if (path != "/") return {"none", "inf", "none", "inf"};
  constexpr std::int64_t quota = std::numeric_limits<std::int64_t>::max();
  return {size_text(quota, for_humans), size_text(quota - usage.folders - usage.files, for_humans), "none",
          "inf"};
}

}  // namespace

void du(Call& call) {
  const Options options = call.take_options({0, any_number, {"h", "s", "v", "x"}});
  if (call.arguments.empty()) call.arguments = {"."};
  std::vector<Row> rows;
  const auto add_row = [&, for_humans = options.contains("h")](const Item& item) {
    const std::string& path = call.hdfs_path(item);
    const FileStatus& status = *item.status;
    const Usage usage = item.is_folder() ? call.files.usage(path)
                                         : Usage{0, 1, status.size, status.size * status.replication};
    rows.push_back(
        {size_text(usage.bytes, for_humans), size_text(usage.replicated_bytes, for_humans), item.shown});
  };
  call.for_each_argument([&](const Item& item) {
    for (const Item& part : item.is_folder() && !options.contains("s") ? item.children() : std::vector{item})
      call.attempt([&] { add_row(part); });
  });
  if (rows.empty()) return;
  if (options.contains("v"))
    rows.insert(rows.begin(), Row{"SIZE", "DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS", "FULL_PATH_NAME"});
  print_table(call.out, rows, false);
}

void count(Call& call) {
  const Options options = call.take_options({1, any_number, {"q", "h", "v", "u", "x"}, {}, {"t", "e", "s"}});
  const bool for_humans = options.contains("h");
  const auto print = [&](const Row& quotas, const Row& counts, std::string_view name) {
    if (options.contains("q") || options.contains("u")) call.out << quota_columns(quotas);
    if (!options.contains("u")) call.out << count_columns(counts);
    call.out << name << '\n';
  };
  if (options.contains("v")) {
    print({"QUOTA", "REM_QUOTA", "SPACE_QUOTA", "REM_SPACE_QUOTA"},
          {"DIR_COUNT", "FILE_COUNT", "CONTENT_SIZE"}, "PATHNAME");
  }
  call.for_each_argument([&](const Item& item) {
    const Usage usage = call.files.usage(call.hdfs_path(item));
    print(quotas_of(item.path, usage, for_humans),
          {size_text(usage.folders, for_humans), size_text(usage.files, for_humans),
           size_text(usage.bytes, for_humans)},
          item.shown);
  });
}

void df(Call& call) {
  const bool for_humans = call.take_options({0, any_number, {"h"}}).contains("h");
  if (call.arguments.empty()) call.arguments = {"/"};
  const Capacity capacity = Capacity::of(call.site.cluster.nodes, call.home);
  const std::int64_t used = call.files.used_bytes();
  std::vector<Row> rows = {{"Filesystem", "Size", "Used", "Available", "Use%"}};
  call.for_each_argument([&](const Item& item) {
    call.hdfs_path(item);
    rows.push_back({hdfs_uri(""), size_text(capacity.total, for_humans), size_text(used, for_humans),
                    size_text(capacity.remaining, for_humans),
                    fmt::format("{:.0f}%", 100 * ratio(used, capacity.total))});
  });
  if (rows.size() > 1) print_table(call.out, rows, true);
}

}  // namespace mrlab::shell
