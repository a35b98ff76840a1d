#include "scale/full_hdfs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "mapreduce/splits.h"
#include "scale/estimate.h"

namespace mrlab {
namespace {

std::set<FileId> files_of(const Layout& layout, std::span<const Split> splits) {
  std::set<FileId> files;
  for (const Split& split : splits) {
    files.insert(split.file);
    for (const BlockId block : split.further_blocks) files.insert(layout.blocks[block].file);
  }
  return files;
}

}  // namespace

void FullHdfs::catch_up(const Hdfs& sample, std::span<const Split> sample_splits) {
  const Layout& layout = sample.layout();
  const std::set<FileId> inputs = input_bytes_ > 0 ? files_of(layout, sample_splits) : std::set<FileId>();
  std::int64_t sample_left = 0;
  for (const FileId id : inputs) sample_left += layout.files[id].size;
  if (input_bytes_ > 0 && sample_left == 0)
    fail("the input is empty, so it cannot stand for {}", byte_size(input_bytes_));
  if (input_bytes_ > 0 && sample_left > input_bytes_)
    fail("the input has {}, which is more than the {} that it is to stand for", byte_size(sample_left),
         byte_size(input_bytes_));

  for (FileId id = count_of(hdfs_.layout().files); id < count_of(layout.files); ++id) {
    const HdfsFile& file = layout.files[id];
    std::int64_t size = file.size;
    if (inputs.contains(id) && size > 0) {
      size = std::llround(static_cast<double>(input_bytes_) * ratio(file.size, sample_left));
      input_bytes_ -= size;
      sample_left -= file.size;
    }
    // The sample has let the name be used, so whatever has it here is gone.
    hdfs_.forget(file.path);
    hdfs_.create(file.path, hollow_content(size), file.block_size,
                 file.size > 0 ? count_of(layout.blocks[file.first_block].replicas) : 1);
  }
}

std::vector<Split> FullHdfs::splits_for(const Layout& sample, std::span<const Split> sample_splits,
                                        const JobSettings& settings, Api api) const {
  const std::set<FileId> files = files_of(sample, sample_splits);
  return compute_splits(hdfs_.layout(), std::vector(files.begin(), files.end()), settings, api);
}

void FullHdfs::hand_back(Hdfs& sample, const JobResult& real, const std::string& output_folder,
                         const JobSettings& settings, bool has_succeeded) const {
  std::map<std::string, ContentPtr> written;
  for (const std::vector<PartFile>& of_task : real.files) {
    for (const PartFile& part : of_task) written[Path(output_folder) / part.name] = part.content;
  }
  for (const HdfsFile& file : std::span(hdfs_.layout().files).subspan(sample.layout().files.size())) {
    const auto own = written.extract(file.path);
    sample.create(file.path, own ? own.mapped() : content_of_bytes(""), file.block_size,
                  settings.replication);
  }
  // The sample may have had a map more than the whole has.
  if (!has_succeeded) return;
  for (const auto& [path, content] : written)
    sample.create(path, content, settings.block_size, settings.replication);
}

}  // namespace mrlab
