#pragma once

#include <memory>
#include <vector>

#include "mapreduce/key_rules.h"
#include "mapreduce/record_stream.h"

namespace mrlab {

// Merges sorted streams. Equal keys come out in the order that Hadoop's binary heap gives them, which depends
// on the order of `streams`.
std::unique_ptr<RecordStream> merge_streams(std::vector<std::unique_ptr<RecordStream>> streams,
                                            const KeyRules& keys);

}  // namespace mrlab
