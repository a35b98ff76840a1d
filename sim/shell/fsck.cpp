#include <fmt/core.h>

#include <ostream>
#include <set>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/numbers.h"
#include "filesystem/file_system.h"
#include "shell/admin.h"
#include "shell/formats.h"
#include "shell/settings.h"

namespace mrlab {
namespace {

// Java's text for a float.
std::string float_text(double value) {
  const std::string text = fmt::format("{}", static_cast<float>(value));
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string with_share(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? std::to_string(part)
                    : fmt::format("{} ({} %)", part, float_text(ratio(100 * part, whole)));
}

// Hadoop's numbers start at 2^30. A file has fewer than 2^20 blocks, so no two blocks share one.
std::string block_name(const FileStatus& file, int block) {
  return fmt::format("BP-1-127.0.0.1-0:blk_{}_{}", (1 << 30) + (file.id << 20) + block, 1000 + file.id);
}

class Check {
 public:
  Check(const Topology& topology, std::set<std::string> options, std::ostream& out)
      : topology_(topology), options_(std::move(options)), out_(out) {}

  void visit(const FileStatus& status, const Replicas& replicas) {
    if (status.is_folder) {
      ++folders_;
      if (has("-files")) out_ << status.path << " <dir>\n";
      return;
    }
    ++files_;
    bytes_ += status.size;
    if (has("-files")) {
      out_ << fmt::format("{} {} bytes, replicated: replication={}, {} block(s): ", status.path, status.size,
                          status.replication, replicas.size());
    }
    const std::int64_t under_replicated_before = under_replicated_;
    for (int block = 0; block < count_of(replicas); ++block)
      check_block(status, block, count_of(replicas[block]));
    if (!has("-files")) return;
    if (under_replicated_ == under_replicated_before) out_ << " OK\n";
    if (has("-blocks")) print_blocks(status, replicas);
  }

  void print_totals(int default_replication) const {
    out_ << fmt::format(
        "\nStatus: HEALTHY\n Number of data-nodes:\t{}\n Number of racks:\t\t{}\n Total dirs:\t\t\t{}\n"
        " Total symlinks:\t\t0\n\nReplicated Blocks:\n Total size:\t{} B\n Total files:\t{}\n"
        " Total blocks (validated):\t{}",
        topology_.nodes(), topology_.racks(), folders_, bytes_, files_, blocks_);
    if (blocks_ > 0) out_ << " (avg. block size " << bytes_ / blocks_ << " B)";
    out_ << fmt::format(
        "\n Minimally replicated blocks:\t{0}\n Over-replicated blocks:\t{1}\n Under-replicated "
        "blocks:\t{2}\n"
        " Mis-replicated blocks:\t\t{1}\n Default replication factor:\t{3}\n Average block "
        "replication:\t{4}\n"
        " Missing blocks:\t\t0\n Corrupt blocks:\t\t0\n Missing replicas:\t\t{5}\n"
        " Blocks queued for replication:\t0\n",
        with_share(blocks_, blocks_), with_share(0, blocks_), with_share(under_replicated_, blocks_),
        default_replication, float_text(ratio(replicas_, blocks_)),
        with_share(wanted_replicas_ - replicas_, wanted_replicas_));
    out_ << "\nErasure Coded Block Groups:\n Total size:\t0 B\n Total files:\t0\n"
            " Total block groups (validated):\t0\n Minimally erasure-coded block groups:\t0\n"
            " Over-erasure-coded block groups:\t0\n Under-erasure-coded block groups:\t0\n"
            " Unsatisfactory placement block groups:\t0\n Average block group size:\t0.0\n"
            " Missing block groups:\t\t0\n Corrupt block groups:\t\t0\n Missing internal blocks:\t0\n"
            " Blocks queued for replication:\t0\n";
  }

 private:
  bool has(const std::string& option) const { return options_.contains(option); }

  void check_block(const FileStatus& file, int block, int live) {
    ++blocks_;
    replicas_ += live;
    wanted_replicas_ += file.replication;
    if (live >= file.replication) return;
    ++under_replicated_;
    if (!has("-files")) out_ << '\n' << file.path << ": ";
    out_ << fmt::format(
        " Under replicated {}. Target Replicas is {} but found {} live replica(s), 0 decommissioned "
        "replica(s), "
        "0 decommissioning replica(s).\n",
        block_name(file, block), file.replication, live);
  }

  std::string location_of(NodeId node) const {
    if (has("-racks")) return datanode_location(topology_, node);
    return fmt::format("DatanodeInfoWithStorage[{},DS-{},DISK]", datanode_address(node), node_name(node));
  }

  void print_blocks(const FileStatus& file, const Replicas& replicas) const {
    for (int block = 0; block < count_of(replicas); ++block) {
      out_ << fmt::format("{}. {} len={} Live_repl={}", block, block_name(file, block),
                          std::min(file.block_size, file.size - block * file.block_size),
                          replicas[block].size());
      if (has("-locations") || has("-racks")) {
        for (const char* before = "  ["; const NodeId node : replicas[block])
          out_ << std::exchange(before, ", ") << location_of(node);
        out_ << ']';
      }
      out_ << '\n';
    }
    out_ << '\n';
  }

  Topology topology_;
  std::set<std::string> options_;
  std::ostream& out_;
  std::int64_t folders_ = 0;
  std::int64_t files_ = 0;
  std::int64_t bytes_ = 0;
  std::int64_t blocks_ = 0;
  std::int64_t replicas_ = 0;
  std::int64_t wanted_replicas_ = 0;
  std::int64_t under_replicated_ = 0;
};

}  // namespace

int run_fsck(const Workspace& workspace, const Scenario& site, std::vector<std::string> arguments,
             std::ostream& out, std::ostream& err) {
  const shell::Settings settings(site.configuration, arguments);
  const FileSystem files(workspace, site);
  std::set<std::string> options;
  std::optional<std::string> given_path;
  for (const std::string& word : arguments) {
    if (word == "-files" || word == "-blocks" || word == "-locations" || word == "-racks") {
      options.insert(word);
    } else if (word.starts_with('-')) {
      fail("fsck supports -files, -blocks, -locations and -racks, but not {}", word);
    } else if (std::exchange(given_path, files.absolute(word))) {
      fail("fsck can only operate on one path at a time");
    }
  }
  const std::string path = given_path.value_or("/");
  const std::int64_t start = now_ms();
  if (!files.status(path)) {
    err << "FileSystem is inaccessible due to:\njava.io.FileNotFoundException: File does not exist: " << path
        << "\nDFSck exiting.\n";
    return 0;  // as in Hadoop
  }
  out << fmt::format("FSCK started by {} (auth:SIMPLE) from /127.0.0.1 for path {} at {}\n\n", files.user(),
                     path, shell::java_date(start));
  // A slow reader of `out`, such as a pager, must not keep the walk's transaction open.
  std::ostringstream report;
  Check check(site.cluster.topology(), std::move(options), report);
  files.walk(path,
             [&](const FileStatus& status, const Replicas& replicas) { check.visit(status, replicas); });
  check.print_totals(settings.job().replication);
  out << report.view()
      << fmt::format("FSCK ended at {} in {} milliseconds\n\n\nThe filesystem under path '{}' is HEALTHY\n",
                     shell::java_date(now_ms()), now_ms() - start, path);
  return 0;
}

}  // namespace mrlab
